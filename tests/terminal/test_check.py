import json
import sys

import pytest

from tests.memory.teaching import memory_of
from tests.terminal.command import APEQE, errors, po, report, run, unit, write, xliff

WRONG, RIGHT = ("Save the file.", "Sparen Sie die Datei."), ("Open", "Öffnen")


def test_the_json_report(tmp_path):
    locked = unit(*WRONG, name="7").replace('id="7"', 'id="7" translate="no"')
    path = write(
        tmp_path / "a.xlf", xliff(unit(*WRONG) + unit("Open", '<x id="1"/>Auf', "2") + locked)
    )
    status, (file,) = report(path)
    assert status == 1
    first, second = file.pop("segments")
    assert file == {
        "path": str(path),
        "source_lang": "en",
        "target_lang": "de",
        "model": "scripted",
        "memory": memory_of(path).name,
        "in_baseline": 0,
        "skipped": [{"id": "7", "reason": "untranslatable"}],
    }
    assert first == {
        "id": "1",
        "number": 1,
        "line": 3,
        "source": "Save the file.",
        "target": "Sparen Sie die Datei.",
        "score": 0.25,
        "risk": 0.36,
        "post_edit": "Speichern Sie die Datei.",
        "findings": [
            {
                "kind": "word",
                "rule": "doubtful-word",
                "severity": "warning",
                "start": 0,
                "end": 6,
                "confidence": 0.9,
                "message": "Wrong.",
                "suggestions": [
                    {"start": 0, "end": 6, "text": "Speichern", "preferred": True, "safe": False}
                ],
                "source_spans": [],
            }
        ],
    }
    assert second["target"] == "\ufffcAuf"


def test_the_text_report_reads_without_colour(tmp_path):
    path = write(tmp_path / "de.po", po(("Save %s.", "Sparen Sie."), RIGHT, ("Close", "")))
    done = run("check", path, "--ignore", "target-empty")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines() == [
        f"{path}:7  segment 1, score 0.50, risk 98%",
        "  source  Save %s.",
        "  target  [[Sparen]] Sie.[[^]]",
        "       !  Wrong. (doubtful-word, 90%)",
        "          fix: Sparen -> Speichern",
        "   error  The translation lacks the placeholder %s. (placeholder-missing, 100%)",
        "  fixed   Speichern Sie.",
        "",
        "Checked 2 segments in 1 file: 1 flagged, with 2 findings (1 word, 1 placeholder).",
        "Certainly broken: 1 finding.",
        "Skipped 1 segment: 1 empty.",
        "Switched off: target-empty.",
        f"Memory: {memory_of(path).name}.",
        "apeqe fix --interactive would ask about 1 guess.",
    ]


def test_a_clean_file_exits_with_0_and_each_plural_form_has_its_own_source(tmp_path):
    plural = 'msgid "One file"\nmsgid_plural "%d files"\n'
    plural += 'msgstr[0] "Eine Datei"\nmsgstr[1] "%d Dateien"\n'
    status, (file,) = report(write(tmp_path / "de.po", po("#, c-format\n" + plural)))
    assert status == 0
    assert [(s["source"], s["findings"]) for s in file["segments"]] == [
        ("One file", []),
        ("%d files", []),
    ]


def test_nothing_checked_does_not_look_like_no_findings(tmp_path):
    path = write(tmp_path / "a.xlf", xliff(unit(*WRONG, state=' state="signed-off"')))
    done = run("check", path)
    assert done.returncode == 2
    assert "every segment is signed-off (--all" in done.stderr
    assert "no findings" not in done.stdout
    assert run("check", path, "--all").returncode == 1


def test_a_pair_without_a_model_gets_the_rules_and_a_warning(tmp_path):
    path = write(tmp_path / "fi.po", po(("5 files", "6 tiedostoa"), language="fi"))
    done = run("check", path, "--format", "json", program=APEQE)
    (file,) = json.loads(done.stdout)["files"]
    assert (done.returncode, file["model"]) == (1, None)
    assert file["segments"][0]["post_edit"] == "5 tiedostoa"
    assert "warning: there is no model for en to fi" in done.stderr


def test_languages_can_be_given(tmp_path):
    path = write(tmp_path / "a.tsv", "\t".join(WRONG) + "\n")
    assert "(use --source-lang and --target-lang)" in run("check", path).stderr
    assert report(path, "--source-lang", "en", "--target-lang", "de")[0] == 1


def test_plain_files_line_by_line_in_a_named_encoding(tmp_path):
    source = write(tmp_path / "en.txt", "Open\nSave\n")
    target = write(tmp_path / "de.txt", "Öffnen\nSparen\n", "cp850")
    _, (file,) = report(target, "--source", source, "--model", "en-de", "--encoding", "cp850")
    assert [segment["post_edit"] for segment in file["segments"]] == ["Öffnen", "Speichern"]


def test_bad_files_get_a_line_each_and_do_not_stop_the_rest(tmp_path):
    half = write(tmp_path / "half.xlf", xliff(unit(*WRONG) + "<trans-unit id='2'><source>a</sou"))
    noise = write(tmp_path / "noise.po", "\x00\x01\x02\xff" * 9, "latin-1")
    good = write(tmp_path / "good.po", po(("Size", "Größe Fahrt"), charset="ISO-8859-1"), "latin-1")
    done = run("check", tmp_path / "gone.po", half, noise, good)
    assert done.returncode == 2
    named = {
        name for name in ("gone.po", "half.xlf", "noise.po") for e in errors(done) if name in e
    }
    assert len(named) == 3
    assert "[[Sparen]]" in done.stdout
    assert "Größe [[Fahrt]]" in done.stdout
    assert "The check is incomplete" in done.stdout


def test_a_folder_gives_its_bilingual_files_once(tmp_path):
    first = write(tmp_path / "a.po", po(RIGHT))
    second = write(tmp_path / "sub" / "b.XLF", xliff(unit(*WRONG)))
    write(tmp_path / "code.ts", "export const a = 1;\n")
    write(tmp_path / ".git" / "c.po", po(WRONG))
    status, files = report(tmp_path, first)
    assert (status, [file["path"] for file in files]) == (1, [str(first), str(second)])


def test_every_report_names_the_files_that_were_not_read(tmp_path):
    write(tmp_path / "a.po", po(RIGHT, language="fi"))
    names = ["b.docx", "de.json", "film.SRT", "job.sdlppx", "logo.png", "notes.csv", "x.odd"]
    for name in [*names, "a.po.bak", "apeqe.toml"]:
        write(tmp_path / name, "")
    text = run("check", tmp_path).stdout
    assert "That does not show that the translation is right" in text
    assert "No model saw 1 segment" in text
    unread = json.loads(run("check", tmp_path, "--format", "json").stdout)["unread"]
    assert [file["path"] for file in unread] == [str(tmp_path / name) for name in names]
    for told in (text, run("check", tmp_path, "--format", "html").stdout):
        assert all(name in told for name in names)


def test_a_file_of_two_pairs_says_what_no_model_saw(tmp_path):
    text = xliff(unit(*RIGHT), unit("Open", "Avaa", "2"))
    head, _, tail = text.rpartition('target-language="de"')
    path = write(tmp_path / "a.xlf", f'{head}target-language="fi"{tail}')
    assert "No model saw 1 segment" in run("check", path).stdout


def test_an_empty_folder_is_an_error(tmp_path):
    done = run("check", tmp_path)
    assert done.returncode == 2
    assert errors(done) == ["error: nothing was checked: no bilingual files were found"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--sensitivity", "max"], "'low', 'normal', 'high'"),
        (["--target-lang", "?"], "target-lang must be a language code"),
        (["--model", "nope"], "there is no model 'nope'"),
        (["--encoding", "nope"], "nope"),
        (["other.txt", "--source", "en.txt"], "--source goes with exactly one file"),
    ],
)
def test_a_bad_option_is_named(tmp_path, arguments, says):
    done = run("check", write(tmp_path / "de.po", po(RIGHT)), *arguments)
    assert done.returncode == 2
    assert says in done.stderr


@pytest.mark.parametrize("arguments", [["--help"], ["check", "--help"], ["models", "list"]])
def test_torch_is_not_imported_without_need(arguments):
    done = run(*arguments, program=[sys.executable, "-X", "importtime", *APEQE])
    assert done.returncode == 0
    assert "click" in done.stderr
    assert "torch" not in done.stderr
