"""Answers by question, in one SQLite file of bounded size. Failing is the same as forgetting.

No connection is kept open, so any process may delete the file at any time. The format's version
is in the file's name, so two versions of apeqe never touch each other's.
"""

import contextlib
import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from apeqe_core.cache.sealing import Seal
from apeqe_core.errors import ApeqeError
from apeqe_core.paths import sqlite_address, user_dir
from apeqe_core.windows import patiently

FORMAT_VERSION = 2
MAX_BYTES = 50_000_000
_PATIENCE_SECONDS = 0.5
_REST_SECONDS = 30.0
"""How long a file that was locked is left alone, so that not every keystroke waits for it."""

_TABLE = """
CREATE TABLE IF NOT EXISTS answers (
    turn INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE, sealed BLOB NOT NULL
)"""
_OLDEST_QUARTER = """
DELETE FROM answers WHERE turn IN (
    SELECT turn FROM answers ORDER BY turn LIMIT (SELECT count(*) / 4 + 1 FROM answers)
)"""


def cache_folder() -> Path:
    return user_dir() / "cache"


def clear_cache() -> int:
    """Deletes the files of all versions, and returns how many bytes they had."""
    freed = 0
    try:
        for path in list(cache_folder().iterdir()) if cache_folder().is_dir() else ():
            if path.match("answers-*.sqlite*"):
                with contextlib.suppress(FileNotFoundError):
                    freed += path.stat().st_size
                    patiently(path.unlink)
    except OSError as error:
        raise ApeqeError(f"the cache {error.filename} was not cleared: {error.strerror}") from None
    return freed


class Store:
    """For any number of threads and processes. No method raises. Answers are JSON values."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self.path = cache_folder() / f"answers-{FORMAT_VERSION}.sqlite"
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._rests_until = 0.0

    def get(self, questions: Sequence[bytes]) -> list[Any]:
        """None for each that is not there."""
        seals = [Seal(question) for question in questions]
        rows: dict[bytes, bytes] = {}

        def read(connection: sqlite3.Connection) -> None:
            for seal in seals:
                query = "SELECT name, CAST(sealed AS BLOB) FROM answers WHERE name = ?"
                rows.update(connection.execute(query, [seal.name]))
            # Far from the limit, the order of use is not worth a write.
            if rows and _used_bytes(connection) > self._max_bytes / 2:
                self._insert(connection, rows)

        self._attempt(read)
        opened = (seal.open(rows.get(seal.name) or b"") for seal in seals)
        return [None if answer is None else json.loads(answer) for answer in opened]

    def put(self, answers: Mapping[bytes, object]) -> None:
        rows = {
            (seal := Seal(question)).name: seal.close(json.dumps(answer).encode())
            for question, answer in answers.items()
        }
        if rows:
            self._attempt(lambda connection: self._insert(connection, rows), is_writing=True)

    def _insert(self, connection: sqlite3.Connection, rows: Mapping[bytes, bytes]) -> None:
        # Waiting for the disk would delay underlines, and what a power cut damages is noticed.
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            connection.execute(_TABLE)
            connection.executemany(
                "REPLACE INTO answers (name, sealed) VALUES (?, ?)", rows.items()
            )
            while _used_bytes(connection) > self._max_bytes:
                if not connection.execute(_OLDEST_QUARTER).rowcount:
                    break

    def _attempt(
        self, work: Callable[[sqlite3.Connection], None], is_writing: bool = False
    ) -> None:
        with self._lock, contextlib.suppress(OSError):
            if time.monotonic() < self._rests_until:
                return
            if is_writing and not self.path.exists():
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            try:
                with contextlib.closing(self._connect()) as connection:
                    work(connection)
            except sqlite3.Error as error:
                self._recover(getattr(error, "sqlite_errorcode", 0) & 0xFF, is_writing)

    def _connect(self) -> sqlite3.Connection:
        address = sqlite_address(self.path.absolute())
        return sqlite3.connect(address, timeout=_PATIENCE_SECONDS, isolation_level=None, uri=True)

    def _recover(self, code: int, is_writing: bool) -> None:
        # A reader may miss the table merely because another process has just created the file.
        has_wrong_table = is_writing and code == sqlite3.SQLITE_ERROR
        if code == sqlite3.SQLITE_BUSY:
            self._rests_until = time.monotonic() + _REST_SECONDS
        elif has_wrong_table or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            self.path.unlink()


def _used_bytes(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)
