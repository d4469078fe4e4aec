import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from apeqe_core.cache import Store, cache_folder, clear_cache


def question(number):
    return b"question %d" % number


def test_an_answer_is_found_by_its_question_and_shows_no_text():
    Store().put({b"Zaunkoenig?": ["Zaunkönig \ud800", "Zaunkoenig", 0.1]})
    assert Store().get([b"other", b"Zaunkoenig?"]) == [
        None,
        ["Zaunkönig \ud800", "Zaunkoenig", 0.1],
    ]
    (path,) = cache_folder().iterdir()
    assert b"aunk" not in path.read_bytes()
    if os.name == "posix":
        assert [stat.S_IMODE(p.stat().st_mode) for p in (path.parent, path)] == [0o700, 0o600]


def test_looking_creates_nothing(user_dir):
    assert Store().get([b"question"]) == [None]
    assert (clear_cache(), list(user_dir.iterdir())) == (0, [])


def test_it_stays_within_its_limit_and_keeps_what_is_in_use():
    store = Store(max_bytes=100_000)
    for number in range(500):
        store.put({question(number): "x" * 1000})
        assert store.get([question(0)]) != [None]
    assert store.path.stat().st_size < 110_000
    assert store.get([question(1), question(499)]) == [None, "x" * 1000]


def overwrite(path):
    path.write_bytes(b"not a database" * 100)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:5000])


def change(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(statement)

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        overwrite,
        cut_short,
        change("UPDATE answers SET sealed = substr(sealed, 1, length(sealed) - 1)"),
        change("UPDATE answers SET sealed = 7"),
        change("DROP TABLE answers; CREATE TABLE answers (other)"),
    ],
)
def test_damage_costs_only_the_answers(damage):
    store = Store()
    store.put({b"question": 12})
    damage(store.path)
    assert store.get([b"question"]) == [None]
    for _ in range(2):
        store.put({b"question": 34})
    assert store.get([b"question"]) == [34]


def test_without_a_place_for_it_nothing_is_kept(user_dir):
    (user_dir / "cache").write_text("in the way")
    Store().put({b"question": 1})
    assert (Store().get([b"question"]), clear_cache()) == ([None], 0)


def test_a_read_only_cache_is_read():
    store = Store()
    store.put({b"old": 1})
    # Permissions do not bind root, but SQLite writes to no file with a later write version.
    with store.path.open("r+b") as file:
        file.seek(18)
        file.write(b"\x03")
    store.path.chmod(0o400)
    store.put({b"new": 2})
    assert store.get([b"old", b"new"]) == [1, None]


def test_a_locked_cache_is_passed_over_and_left_whole():
    store = Store()
    store.put({b"question": 1})
    with closing(sqlite3.connect(store.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        store.put({b"question": 2})
        assert store.get([b"question"]) == [None]
    assert Store().get([b"question"]) == [1]


def test_writers_and_clearing_at_once_never_give_a_wrong_answer():
    def work(first):
        store = Store()
        for number in range(first, first + 60):
            store.put({question(number): number})
            assert store.get([question(number)]) in ([number], [None])
            if number % 25 == 0:
                clear_cache()

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [0, 30, 60]))
    Store().put({b"question": 1})
    assert Store().get([b"question"]) == [1]


def test_another_versions_file_is_left_until_the_cache_is_cleared():
    cache_folder().mkdir()
    (newer := cache_folder() / "answers-999.sqlite").write_text("newer")
    Store().put({b"question": 1})
    assert newer.read_text() == "newer"
    assert clear_cache() > len("newer")
    assert list(cache_folder().iterdir()) == []
