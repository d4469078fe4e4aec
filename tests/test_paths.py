"""Shares, other scripts and wildcards. On Linux a share is a path that begins with two slashes."""

import os
import shutil
import uuid
from pathlib import Path, PureWindowsPath

import pytest

from apeqe_core.paths import sqlite_address
from apeqe_core.windows import extended
from editor_clients.terminal.wildcards import expanded
from tests.platforms import WINDOWS
from tests.terminal.command import po, report, run, write

BROKEN = po(("Save {name}", "Speichern {Name}"), ("Save", "Sparen"), ("Saves", "Sparten"))


@pytest.fixture
def share(tmp_path):
    if not WINDOWS:
        yield Path(f"/{tmp_path}")
        return
    folder = Path(os.environ.get("APEQE_TEST_SHARE", r"\\localhost\C$"), uuid.uuid4().hex)
    yield folder
    shutil.rmtree(extended(folder))


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"\\server\share\Kunde #1\m.sqlite", "file:////server/share/Kunde%20%231/m.sqlite"),
        (r"C:\100%\é.sqlite", "file:///C:/100%25/%C3%A9.sqlite"),
    ],
)
def test_sqlite_is_given_no_host(path, address):
    assert sqlite_address(PureWindowsPath(path)) == f"{address}?mode=rw"


def test_a_job_its_dictionary_the_memory_and_the_cache_may_be_on_a_share(share):
    home = share / "Клиент 株 #1 100%"
    job = write(home / "job" / "Größe.po", BROKEN)
    past = write(home / "past.csv", "source,mt,target\nAll saves,Alle Sparten,Alle Stände\n")
    write(home / "de_DE.aff", "SET UTF-8\n")
    write(home / "de_DE.dic", "3\nSpeichern\nSparen\nName\n")
    variables = {"APEQE_USER_DIR": str(home / "user"), "DICPATH": str(home)}
    languages = "--source-lang", "en", "--target-lang", "de"
    assert run("learn", past, *languages, "--memory", "m", **variables).returncode == 0
    status, [file] = report(job.parent, "--memory", "m", **variables)
    kinds = {f["kind"] for segment in file["segments"] for f in segment["findings"]}
    assert (status, file["memory"]) == (1, "m")
    assert kinds >= {"placeholder", "word", "spelling"}
    assert (home / "user" / "cache" / "answers-2.sqlite").stat().st_size
    assert run("fix", job, **variables).returncode == 0
    assert "Speichern {name}" in job.read_text("utf-8")


def test_only_stars_and_question_marks_are_wildcards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLIENT", "job1")
    for name in ("job1.po", "job[1].po"):
        Path(name).touch()
    names = ["job[1].po", "%CLIENT%.po", "$CLIENT.po", "~$job.xlsx", "Why?"]
    assert list(expanded(names)) == names
    assert list(expanded(["*.po", "job[1]*"])) == ["job1.po", "job[1].po", "job[1].po"]
