"""Packages and Office files go through every command."""

import json

from tests.formats.office.files import (
    excel_cells,
    stored,
    trados_table,
    unzipped,
    word,
    word_cells,
    word_row,
    xlsx,
    zipped,
)
from tests.terminal.command import run, unit, xliff

SOURCE, MT, FIXED = "Wait 5 minutes.", "Warten Sie 7 Minuten.", "Warten Sie 5 Minuten."
GERMAN = "--source-lang", "en", "--target-lang", "de"


def jobs(folder, target):
    folder.mkdir(exist_ok=True)
    sheet = [["Release 4"], ["English", "German"], [SOURCE, target]]
    return [
        stored(folder, "a.docx", trados_table((SOURCE, target))),
        stored(folder, "a.sdlppx", zipped({"de/a.sdlxliff": xliff(unit(SOURCE, target))})),
        stored(folder, "a.xlsx", xlsx({"Menu": sheet})),
    ]


def test_a_folder_is_checked_without_the_office_files_that_are_no_jobs(tmp_path):
    jobs(tmp_path, MT)
    stored(tmp_path, "letter.docx", word([word_row("Dear", "Kim")]))
    stored(tmp_path, "~$a.xlsx", b"")
    done = run("check", tmp_path, "--no-model", "--format", "json")
    files = json.loads(done.stdout)["files"]
    assert done.returncode == 1 and "letter.docx (not a bilingual file)" in done.stderr
    assert [(s["id"], s["line"]) for file in files for s in file["segments"]] == [
        ("1", 2),
        ("de/a.sdlxliff:1", 3),
        ("Menu!B3", 3),
    ]


def test_each_is_fixed_and_then_teaches_its_correction(tmp_path):
    document, package, workbook = paths = jobs(tmp_path / "job", MT)
    for path in paths:
        assert run("fix", path, "--unsafe-fixes", *GERMAN).returncode == 0
        done = run("learn", path, "--from", f"{path}.bak", "--memory", "client", *GERMAN)
        assert "1 corrected" in done.stdout + done.stderr
    assert word_cells(document)[1][3] == excel_cells(workbook)["Menu!B3"][0] == FIXED
    assert FIXED in unzipped(package)["de/a.sdlxliff"].decode()
