import csv
from pathlib import Path

import pytest

from apeqe_core.memory import open_memory
from apeqe_core.settings import Settings
from tests.memory.teaching import DRIVE, DRIVES, memory_of, offered
from tests.models.hub import write_bundle
from tests.terminal.command import APEQE, errors, po, report, run, unit, write, xliff

LANGUAGES = ("--source-lang", "en", "--target-lang", "de")
AGAIN = ("No drive", "Ohne Fahrt")


@pytest.fixture(autouse=True)
def name(tmp_path, monkeypatch):
    """Of the memory of the job's folder, in which the commands run."""
    monkeypatch.chdir(tmp_path)
    return memory_of(tmp_path).name


def table(*rows, delimiter="\t"):
    return "".join(delimiter.join(row) + "\n" for row in rows)


def learn(tmp_path, rows, *options):
    done = run("learn", write(tmp_path / "job.tsv", table(*rows)), *LANGUAGES, *options)
    assert (done.returncode, done.stderr) == (0, "")
    return done


def learnt(name=None):
    memory = open_memory(Settings(memory=name)) if name else memory_of(Path())
    return [tuple(each.written) for each in memory.lessons()]


def test_what_is_learnt_is_checked_and_fixed_with_no_model(tmp_path, name):
    job = write(tmp_path / "a.tsv", table(*DRIVES, ("Open", "Öffnen", "Öffnen")))
    done = run("learn", job, "--source-lang", "en", "--target-lang", "gsw")
    assert done.stdout == f"Learnt 4 segments into the memory {name}: 3 corrected, 1 confirmed.\n"
    path = write(tmp_path / "gsw.po", po(AGAIN, ("No ride", "Ohne Fahrt"), language="gsw"))
    shown = run("check", path).stdout
    assert "where the source had “drive”. (earlier-correction, " in shown
    assert "fix: Fahrt -> Laufwerk" in shown
    assert "<strong>earlier-correction</strong>" in run("check", path, "--format", "html").stdout
    assert run("check", path, "--no-memory").returncode == 0
    assert run("fix", path, "--interactive", answers="y\ny\n").returncode == 0
    fixed = po(("No drive", "Ohne Laufwerk"), ("No ride", "Ohne Fahrt"), language="gsw")
    assert path.read_text() == fixed


def test_a_remembered_fix_and_a_rule_s_are_applied_in_one_segment(tmp_path):
    run("learn", write(tmp_path / "a.tsv", table(*DRIVES)), *LANGUAGES)
    source = "No drive for 30 days"
    path = write(tmp_path / "de.po", po((source, "Ohne Fahrt für 13 Tage")))
    assert run("fix", path, "--interactive", answers="y\ny\n").returncode == 0
    assert path.read_text("utf-8") == po((source, "Ohne Laufwerk für 30 Tage"))


def test_what_is_learnt_without_languages_is_not_offered_in_a_known_one(tmp_path):
    done = run("learn", write(tmp_path / "a.tsv", table(*DRIVES)))
    assert "does not name its languages" in done.stderr
    path = write(tmp_path / "nl.po", po(AGAIN, language="nl"))
    assert "Laufwerk" not in run("check", path).stdout


def test_a_learnt_translation_is_clean(tmp_path):
    path = write(tmp_path / "de.po", po(("Save", "Sparen")))
    assert run("check", path).returncode == 1
    learn(tmp_path, [("Save", "Sichern", "Sparen")])
    assert run("check", path).returncode == 0


def test_a_header_names_the_columns_and_their_languages(tmp_path):
    text = (
        'id;Target (de);MT;Source (en)\r\n7;"Als ""Laufwerk""";"Als ""Fahrt""";As drive\r\n8;;x;y'
    )
    done = run("learn", write(tmp_path / "a.csv", text, "utf-16"))
    assert (done.stderr, done.stdout.splitlines()[1]) == ("", "Passed over 1 segment: 1 empty.")
    assert learnt() == [("As drive", 'Als "Fahrt"', 'Als "Laufwerk"')]


def test_a_post_edited_file_is_matched_with_its_mt_though_entries_were_added(tmp_path):
    mt = write(tmp_path / "mt.po", po(DRIVE[:2], ("Open", "Auf"), ("Quit", "Aus")))
    untouched = '#, fuzzy\nmsgid "Quit"\nmsgstr "Aus"\n'
    final = write(tmp_path / "de.po", po(("New", "Neu"), DRIVE[::2], ("Open", "Auf"), untouched))
    done = run("learn", final, "--from", mt)
    assert learnt() == [DRIVE, ("Open", "Auf", "Auf")]
    assert "1 without MT, 1 neither changed nor confirmed" in done.stdout


def test_units_are_matched_by_id_and_source(tmp_path):
    tagged = [f'{text[:-1]}<x id="1"/>' for text in DRIVE]
    mt = xliff(unit(*tagged[:2]) + unit("Old", "Alt", "2"), unit(*tagged[:2]))
    final = xliff(unit(*tagged[:2]) + unit("New", "Neu", "2"), unit(*tagged[::2]))
    run("learn", write(tmp_path / "b.xlf", final), "--from", write(tmp_path / "a.xlf", mt))
    assert learnt() == [tuple(f"{text[:-1]}\ufffc" for text in DRIVE)]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", [], "is not a table with the columns source, mt and target"),
        (po(AGAIN), [], "name its MT with --from"),
        ("source,target\na,b\n", [], "names no mt column"),
        (table(DRIVE, DRIVE, DRIVE[:2]), [], "line 3: the row has 2 cells, not 3"),
        ('a,b,c\n"d,e,f\n', [], "line 2: the row lacks a closing quote"),
        ("source,mt,target\n", [], "nothing was learnt"),
        (table(DRIVE), ["--memory", "off"], "switched off"),
        (table(DRIVE), ["--memory", "../up"], "memory must be"),
    ],
    ids=range(8),
)
def test_bad_input_gets_one_line_and_teaches_nothing(tmp_path, user_dir, text, options, cause):
    done = run("learn", write(tmp_path / "a.csv", text), *options)
    (error,) = errors(done)
    assert (done.returncode, list(user_dir.iterdir())) == (2, [])
    assert cause in error


def test_list_shows_every_memory_and_the_commonest_corrections(tmp_path, name):
    assert run("memory", "list").stdout == f"The memory here, {name}, has learnt nothing yet.\n"
    learn(tmp_path, [DRIVE, *DRIVES, ("Red", "Rot", "Rot\x1b Acme")], "--memory", "acme")
    lines = run("memory", "list", "--memory", "acme").stdout.splitlines()
    assert lines[0] == "acme: 5 segments en-de"
    assert [line.strip() for line in lines[3:]] == [
        "4  en-de  Fahrt -> Laufwerk",
        '1  en-de  insert "\\x1b Acme"',
        "1  en-de  die Fahrt -> das Laufwerk",
    ]


def test_an_export_is_text_to_a_spreadsheet_and_can_be_learnt_again(tmp_path):
    risky = [("=1+1", "+A1", "@SUM(A1)"), ("'s", "-2", " =A1"), ("007", "1/2", 'a\n"b", c')]
    memory = memory_of(tmp_path)
    quoted = [['"' + cell.replace('"', '""') + '"' for cell in row] for row in risky]
    learn(tmp_path, [DRIVE, *quoted])
    export = tmp_path / "export.csv"
    assert run("memory", "export", export).returncode == 0
    with export.open(encoding="utf-8-sig", newline="") as file:
        assert all(cell[0].isalpha() or cell[0] == "'" for row in csv.reader(file) for cell in row)
    assert run("learn", export, "--memory", "copy").stderr == ""
    assert learnt("copy") == [DRIVE, *risky]
    assert open_memory(Settings(memory="copy")).lessons() == memory.lessons()
    assert "is not overwritten" in run("memory", "export", export).stderr


def test_forgetting_erases_the_text_from_the_file(tmp_path, user_dir, name):
    def stored():
        return b"".join(path.read_bytes() for path in user_dir.rglob("*") if path.is_file()).lower()

    secrets = [(f"Project {n}", f"Projekt {n}", f"Zaunkönig {n}") for n in range(150)]
    learn(tmp_path, [*secrets[:75], DRIVES[0], *secrets[75:]])
    assert "aunkönig".encode() in stored()
    assert run("memory", "forget").returncode == 2
    done = run("memory", "forget", "ZAUNKÖNIG")
    assert done.stdout == f"Erased 150 segments from the memory {name}.\n"
    assert b"aunk" not in stored()
    assert b"proje" not in stored()
    assert offered(memory_of(tmp_path), *AGAIN) == ["Ohne Laufwerk"]
    assert run("memory", "forget", "--all").returncode == 0
    assert b"aufwerk" not in stored()


def test_a_correction_outlasts_removing_and_installing_the_model(hub, tmp_path):
    bundle = write_bundle(tmp_path / "new")
    assert run("models", "install", bundle, program=APEQE).returncode == 0
    learn(tmp_path, DRIVES)
    for arguments in (("remove", "tiny"), ("remove", "en-de"), ("install", bundle)):
        assert run("models", *arguments, program=APEQE).returncode == 0
    _, (file,) = report(write(tmp_path / "de.po", po(AGAIN)), "--model", "tiny")
    (segment,) = file["segments"]
    assert (segment["post_edit"], segment["findings"][0]["kind"]) == ("Ohne Laufwerk", "memory")
