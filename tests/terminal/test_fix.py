import subprocess

import pytest

from tests.terminal.command import errors, po, report, run, unit, write, xliff

STATE = ' state="needs-review-translation" state-qualifier="mt-suggestion"'
PH = '<ph id="1">{file}</ph>'


def fix(*arguments):
    """Accepts every guess, and so changes no status."""
    return run("fix", "--interactive", *arguments, answers="y\n" * 9)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('Auf <g id="1">Sparen</g><x id="2"/>.', 'Auf <g id="1">Speichern</g><x id="2"/>.'),
        ('Spa<x id="3"/>ren', 'Spe<x id="3"/>ichern'),
        (f"Kopieren Sie {PH} auf die Fahrt.", f"Kopieren Sie {PH} auf die R&amp;D-Laufwerk."),
        ("&quot;A &amp; B&quot; f&#252;r Fahrt", "&quot;A &amp; B&quot; f&#252;r R&amp;D-Laufwerk"),
        ("<![CDATA[<b>A & B</b> Fahrt]]>", "<![CDATA[<b>A & B</b> R&D-Laufwerk]]>"),
    ],
)
def test_only_the_word_changes_and_the_status_stays(tmp_path, before, after):
    original = xliff(unit(before, before, state=STATE))
    path = write(tmp_path / "a.xlf", original)
    assert fix(path).returncode == 0
    assert path.read_bytes() == xliff(unit(before, after, state=STATE)).encode()
    assert (tmp_path / "a.xlf.bak").read_bytes() == original.encode()


def test_a_word_wrapped_across_lines_is_one_finding(tmp_path):
    entry = 'msgid "Insert the drive.\\n"\nmsgstr ""\n'
    entry += '"Legen Sie die \\"Sicherungs\\"-Fa"\n"hrt ein.\\n"\n'
    original = po(entry, ("Open", "Öffnen"))
    path = write(tmp_path / "de.po", original)
    assert len(report(path)[1][0]["segments"][0]["findings"]) == 1
    fix(path)
    lines = zip(original.splitlines(), path.read_text("utf-8").splitlines(), strict=True)
    assert all("Fa" in old or "hrt" in old for old, new in lines if old != new)
    assert report(path)[1][0]["segments"][0]["target"].endswith('"-R&D-Laufwerk ein.\n')
    subprocess.run(["msgfmt", "-c", "-o", tmp_path / "de.mo", path], check=True)


def test_a_byte_order_mark_and_mixed_line_ends_stay(tmp_path):
    original = "\ufeff" + po(("Save", "Sparen"), ("Save it", "Sparen!")).replace("\n", "\r\n", 7)
    path = write(tmp_path / "de.po", original)
    assert "2 fixes in 2 segments" in fix(path).stdout
    assert path.read_bytes() == original.replace("Sparen", "Speichern").encode()


def test_a_fix_that_the_charset_cannot_hold_is_refused_by_name(tmp_path):
    original = po(("Quote", "Zitat"), ("Save size", "Größe Sparen"), charset="ISO-8859-1")
    path = write(tmp_path / "de.po", original, "latin-1")
    done = fix(path)
    (error,) = errors(done)
    assert done.returncode == 2
    assert all(part in error for part in ("segment 1", "„"))
    assert path.read_bytes() == original.replace("Sparen", "Speichern").encode("latin-1")


def test_units_with_one_id_in_two_files_are_kept_apart(tmp_path):
    original = xliff(unit("Open", "Öffnen"), unit("Save", "Sparen"))
    path = write(tmp_path / "a.xlf", original)
    segments = report(path)[1][0]["segments"]
    assert len({segment["id"] for segment in segments}) == 2
    assert [len(segment["findings"]) for segment in segments] == [0, 1]
    fix(path)
    assert path.read_text("utf-8") == original.replace("Sparen", "Speichern")


def test_diff_and_output_leave_the_file_alone(tmp_path):
    original = po(("Save {name}", "{Name} Sparen"))
    path = write(tmp_path / "de.po", original)
    assert fix(path, "--diff").stdout.splitlines() == [
        f"@@ {path}:7 segment 1 @@",
        "  Save {name}",
        "- {Name} Sparen",
        "+ {name} Speichern",
    ]
    assert fix(path, "--output", tmp_path / "out.po").returncode == 0
    assert {each.name: each.read_text("utf-8") for each in tmp_path.iterdir()} == {
        "de.po": original,
        "out.po": po(("Save {name}", "{name} Speichern")),
    }


@pytest.mark.parametrize(
    ("text", "arguments", "status", "says"),
    [
        (po(("Open", "Öffnen")), [], 0, "Nothing was written"),
        (po(("Open", "")), [], 2, "nothing was checked"),
        (po(("Save", "Sparen"), 'msgid "a\n'), [], 2, "nothing was fixed"),
        (po(("Save", "Sparen")), ["--output", "no/such/folder/de.po"], 2, "not written"),
        (po(("5", "6")), ["--model", "nope"], 2, "there is no model"),
    ],
    ids=["clean", "empty", "malformed", "no folder", "no such model"],
)
def test_when_nothing_is_written(tmp_path, text, arguments, status, says):
    path = write(tmp_path / "de.po", text)
    done = fix(path, *arguments)
    assert done.returncode == status
    assert says in done.stdout + done.stderr
    assert [each.read_text("utf-8") for each in tmp_path.iterdir()] == [text]


def test_the_source_text_is_not_overwritten(tmp_path):
    source, target = write(tmp_path / "en.txt", "Save\n"), write(tmp_path / "de.txt", "Sparen\n")
    assert fix(target, "--source", source, "--output", source).returncode == 2
    assert source.read_text() == "Save\n"
