"""The model's answers outlast the process."""

import pytest

from tests.terminal.command import APEQE, po, report, run, write

SAVE = ("Save 5 files", "Sparen Sie 6 Dateien")


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "de.po", po(SAVE))


def test_a_job_is_reopened_without_torch_until_the_cache_is_cleared(path, user_dir):
    _, (first,) = report(path)
    traced = run("check", path, program=APEQE, PYTHONPROFILEIMPORTTIME="1")
    assert "click" in traced.stderr
    assert "torch" not in traced.stderr
    assert report(path, program=APEQE) == (1, [first | {"model": "en-de"}])
    assert "Cleared the cache" in run("cache", "clear").stdout
    assert list((user_dir / "cache").iterdir()) == []


def test_it_is_switched_off_by_a_flag_or_by_the_project(path, user_dir):
    run("check", path, "--no-cache")
    write(path.with_name("apeqe.toml"), "cache = false")
    run("check", path)
    assert list(user_dir.iterdir()) == []
    run("check", path, "--cache")
    assert list((user_dir / "cache").iterdir())


def test_forgetting_text_clears_it(path, tmp_path, user_dir):
    table = write(tmp_path / "job.csv", "source,mt,target\nA drive,Eine Fahrt,Ein Laufwerk\n")
    run("learn", table, "--source-lang", "en", "--target-lang", "de", "--memory", "a")
    run("check", path, "--no-memory")
    assert "Cleared the cache" in run("memory", "forget", "drive", "--memory", "a").stdout
    assert list((user_dir / "cache").iterdir()) == []
