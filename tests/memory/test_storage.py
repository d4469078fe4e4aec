import hashlib
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from apeqe_core.memory import Memory, StoreError, open_memory
from apeqe_core.memory.database import SCHEMA_VERSION
from apeqe_core.settings import Settings
from tests.memory.teaching import DRIVE, DRIVES, counts, offered, teach
from tests.memory.writer import lesson
from tests.terminal.command import TIMEOUT, environment


@contextmanager
def writer(*arguments):
    command = [sys.executable, "-m", "tests.memory.writer", *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(), **pipes) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield process
        finally:
            process.kill()


def start(*processes):
    for process in processes:
        process.stdin.close()


def counts_of(tmp_path, lessons):
    expected = Memory(tmp_path / "expected.sqlite")
    expected.learn_all(lessons)
    return counts(expected)


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def test_it_can_be_switched_off_and_each_name_is_apart(memory):
    teach(memory, DRIVE)
    assert open_memory(Settings(memory=None)) is None
    assert offered(open_memory(Settings(memory="acme")), *DRIVE[:2]) == []


def test_advice_creates_nothing_and_writes_nothing(memory, user_dir):
    assert (offered(memory, *DRIVE[:2]), memory.revision(), memory.lessons()) == ([], 0, [])
    assert list(user_dir.iterdir()) == []
    teach(memory, DRIVE)
    before = memory.path.read_bytes(), memory.path.parent.stat().st_mtime_ns
    assert offered(open_memory(Settings(memory="job")), *DRIVE[:2]) == [f"!{DRIVE[2]}"]
    assert (memory.path.read_bytes(), memory.path.parent.stat().st_mtime_ns) == before


def test_two_processes_at_once_lose_nothing(memory, tmp_path):
    with writer("a", 40) as one, writer("b", 40) as other:
        start(one, other)
        revisions = {memory.revision()}
        for _ in one.stdout:
            revisions.add(memory.revision())
        assert (one.wait(TIMEOUT), other.wait(TIMEOUT)) == (0, 0)
    assert len({*revisions, memory.revision()}) > 1
    assert counts(memory) == counts_of(tmp_path, [lesson(c, n) for c in "ab" for n in range(40)])


def test_a_kill_in_the_middle_of_a_write_loses_nothing(memory, tmp_path):
    with writer("a", 5, "hang") as process:
        start(process)
        assert "hanging\n" in process.stdout
    assert memory.path.stat().st_size > 1_000_000
    assert len(memory.lessons()) == 5
    memory.learn(*lesson("a", 5))
    assert counts(memory) == counts_of(tmp_path, [lesson("a", n) for n in range(6)])


def test_a_kill_at_any_moment_keeps_every_finished_lesson_and_no_half_one(memory, tmp_path):
    finished = set()
    for name, wanted in [("a", 1), ("b", 7), ("c", 20)]:
        with writer(name, 100_000) as process:
            start(process)
            finished |= {f"Drive {name} {int(process.stdout.readline())}" for _ in range(wanted)}
    kept = [each.written.source for each in memory.lessons()]
    assert finished <= set(kept)
    assert counts(memory) == counts_of(tmp_path, [lesson(*each.split()[1:]) for each in kept])


def test_threads_share_one_memory(memory, tmp_path):
    def work(number):
        memory.learn(*lesson("a", number))
        return offered(memory, "No drive", "Ohne Fahrt")

    with ThreadPoolExecutor(4) as pool:
        assert {text.lstrip("!") for (text,) in pool.map(work, range(24))} == {"Ohne Laufwerk"}
    assert counts(memory) == counts_of(tmp_path, [lesson("a", n) for n in range(24)])


def test_a_file_that_is_deleted_while_open_is_started_anew(memory):
    teach(memory, DRIVE)
    assert memory.lessons()
    memory.path.unlink()
    assert memory.lessons() == []
    teach(memory, DRIVES[0])
    assert len(open_memory(Settings(memory="job")).lessons()) == 1


FAULTS = {
    "upgrade apeqe": lambda path: execute(path, f"PRAGMA user_version = {SCHEMA_VERSION + 1}"),
    "not a memory": lambda path: execute(path, "PRAGMA application_id = 7"),
    "damaged": lambda path: path.write_bytes(b"Einkaufsliste" * 500),
    "is damaged": lambda path: path.write_bytes(path.read_bytes()[:10_000]),
    "left as it is": lambda path: execute(path, "DROP TABLE state"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_an_unusable_file_is_refused_by_name_and_left_alone(memory, cause):
    teach(memory, DRIVE)
    memory.close()
    FAULTS[cause](memory.path)
    before = memory.path.read_bytes()
    for attempt in (lambda: open_memory(Settings(memory="job")), lambda: teach(memory, *DRIVES)):
        with pytest.raises(StoreError, match=cause) as raised:
            attempt()
        assert str(memory.path) in str(raised.value)
    assert memory.path.read_bytes() == before


def test_a_damaged_row_is_told_as_such(memory):
    teach(memory, DRIVE)
    execute(memory.path, "UPDATE lessons SET json = '[1'")
    with pytest.raises(StoreError, match="is damaged"):
        offered(memory, "No drive", "Ohne Fahrt")


def test_a_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("APEQE_USER_DIR", str(tmp_path / "file"))
    memory = open_memory(Settings(memory="job"))
    assert offered(memory, *DRIVE[:2]) == []
    with pytest.raises(StoreError, match=r"cannot be written: (Not a directory|.*exists)"):
        teach(memory, DRIVE)


def test_what_is_counted_is_part_of_the_schema(memory):
    """A stored lesson is taken back by counting it anew. If this fails, raise the version."""
    moved = ("You can print %s, too", "Sie können drucken %s, auch", "Sie können auch %s drucken")
    teach(memory, DRIVE, moved, ("The layer's type", "Der Typ der Ebene", "Der „Ebenentyp“"))
    digest = hashlib.sha256(ascii(counts(memory)).encode()).hexdigest()
    assert (SCHEMA_VERSION, digest[:16]) == (2, "af21dfd38bccc1b1")
