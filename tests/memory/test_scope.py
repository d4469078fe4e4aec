"""Which files share a memory when none is named."""

import hashlib
import os
import tempfile
from pathlib import Path

import pytest

from apeqe_core.memory import open_memory
from apeqe_core.project import project_settings
from apeqe_core.settings import Settings
from tests.memory.teaching import DRIVE, memory_of, teach
from tests.platforms import WINDOWS
from tests.terminal.command import write

GLOSSARY_ONLY = 'glossary = "terms.csv"'
MARKERS = [".git/HEAD", ".git", ".hg/store", ".svn/wc.db", "omegat.project", "A.sdlproj"]
GENERAL = [
    *("", "Desktop", "Documents", "Downloads", "Téléchargements", "AppData/Local/Temp"),
    *("OneDrive - Acme Ltd", "OneDrive/Dokumente", "Dropbox (Personal)", "Google Drive/My Drive"),
    *("Library/CloudStorage/Box-Box", "Library/Mobile Documents/com~apple~CloudDocs", ".."),
]


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "people" / "kim").mkdir(parents=True)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    return home


def name(path, **flags):
    return project_settings(path, flags).memory


def test_a_folders_files_share_a_memory_that_no_other_folder_has(home):
    job = write(home / "a" / "job" / "de.po", "")
    assert name(job) == name(job.with_name("new.xlf")) == name(job.parent)
    others = [home / "b" / "job" / "de.po", home / "a" / "de.po", job.parent / "sub" / "de.po"]
    assert len({name(job), *map(name, others), "default"}) == 5


def test_every_way_to_a_file_leads_to_the_same_memory(home, monkeypatch):
    job = write(home / "a" / "de.po", "")
    if not WINDOWS:
        (home / "link").symlink_to(job.parent)
    monkeypatch.chdir(job.parent)
    other = Path(str(job).swapcase()) if WINDOWS else home / "link" / "de.po"
    ways = [Path("de.po"), Path(), Path("../a/de.po"), other]
    assert set(map(name, ways)) == {name(job)}


@pytest.mark.parametrize("marker", [*MARKERS, "apeqe.toml"])
def test_a_repository_or_project_is_one_job(home, marker):
    for client in "ab":
        write(home / client / marker, "")
    inside = {name(home / "a" / path) for path in ("de.po", "po/de.po", "desktop/de.po")}
    assert inside == {name(home / "a")} != {name(home / "b" / "po" / "de.po")}


@pytest.mark.parametrize("marker", [".git/HEAD", "apeqe.toml"])
@pytest.mark.parametrize("place", GENERAL)
def test_nothing_widens_it_to_a_folder_where_any_clients_files_land(home, place, marker):
    write(home / place / marker, "")
    files = [home / place / path for path in ("a.po", "b.po", "a/de.po", "b/de.po")]
    assert len(set(map(name, files)) - {None}) == 4
    assert name(home / place) is None


@pytest.mark.parametrize("place", [tempfile.gettempdir(), os.sep, "/home/someone-else"])
def test_nor_to_the_systems_own_folders(place):
    assert name(Path(place, "a.po")) != name(Path(place, "b.po"))


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ([], "all/a/po/apeqe.toml"),
        ([], "all/apeqe.toml"),
        ([], "apeqe.toml"),
        ([], "all/a/.git"),
        (["all/a/.git"], "all/a/apeqe.toml"),
        (["all/a/.git"], "all/a/po/apeqe.toml"),
        (["all/a/.git"], "all/apeqe.toml"),
        (["all/a/apeqe.toml"], "all/a/po/apeqe.toml"),
    ],
)
def test_what_was_learnt_outlasts_a_new_project_file_and_stays_apart(home, before, added):
    for marker in before:
        write(home / marker, "")
    ours, theirs, new = (home / "all" / client / "po" / "de.po" for client in "abc")
    teach(memory_of(ours), DRIVE)
    teach(memory_of(theirs), ("Acme", "Gipfel", "Acme"))
    write(home / added, GLOSSARY_ONLY)
    assert [lesson.written for lesson in memory_of(ours).lessons()] == [DRIVE]
    assert [lesson.written.mt for lesson in memory_of(theirs).lessons()] == ["Gipfel"]
    assert memory_of(new).lessons() == []


def test_a_named_memory_outlasts_a_project_file_further_down(home):
    write(home / "a" / "apeqe.toml", 'memory = "acme"')
    teach(memory_of(job := home / "a" / "po" / "de.po"), DRIVE)
    write(job.with_name("apeqe.toml"), GLOSSARY_ONLY)
    assert name(job) == "acme"


def test_a_projects_memory_keeps_its_name_on_disk(home):
    folder = write(home / "Acme Ltd" / "apeqe.toml", "").parent
    stored = f"acme-ltd-{hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:8]}"
    teach(open_memory(Settings(memory=stored)), DRIVE)
    write(folder / "app" / ".git", "")
    assert {name(folder / path) for path in ("de.po", "po/de.po", "app/de.po")} == {stored}


@pytest.mark.parametrize(
    "value", ["false", "False", "no", "None", "OFF", " off ", "0", 0, "null", "disabled", False]
)
def test_a_word_for_no_switches_it_off(home, value):
    assert name(home / "a" / "de.po", memory=value) is None
    write(home / "a" / "apeqe.toml", f"memory = {'false' if value is False else repr(value)}")
    assert name(home / "a" / "de.po") is None


@pytest.mark.parametrize("value", ["true", "Yes", "on", "1", 1, "auto", True])
def test_a_word_for_yes_is_the_usual_memory_and_no_name_that_clients_share(home, value):
    usual = name(job := home / "a" / "de.po")
    in_project = "true" if value is True else repr(value)
    for text, flag, expected in [
        (in_project, None, usual),
        ("false", value, usual),
        ("'acme'", value, "acme"),
    ]:
        write(job.with_name("apeqe.toml"), f"memory = {text}")
        assert name(job, memory=flag) == expected
