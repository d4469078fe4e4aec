"""One SQLite file: opening it, its version, transactions, and its failures in plain words.

It uses a rollback journal. A write-ahead log would need a writable folder for mere reading, fail
on network drives, and hold on to text that was forgotten.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.paths import sqlite_address

SCHEMA_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"APQE")
_PATIENCE = 60.0
"""Seconds to wait for another process."""
_CACHE_KILOBYTES = 64_000

_VERSION_1 = """
CREATE TABLE state (revision INTEGER NOT NULL);
INSERT INTO state VALUES (0);
CREATE TABLE languages (
    source TEXT, target TEXT, lessons INTEGER NOT NULL, PRIMARY KEY (source, target)
) WITHOUT ROWID;
CREATE TABLE lessons (id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, json TEXT NOT NULL);
CREATE TABLE contexts (key INTEGER PRIMARY KEY, in_mt INTEGER NOT NULL, in_final INTEGER NOT NULL);
CREATE TABLE corrections (
    key INTEGER, json TEXT, uses INTEGER NOT NULL, PRIMARY KEY (key, json)
) WITHOUT ROWID;
CREATE TABLE edits (
    context INTEGER, margin INTEGER, correction INTEGER, made INTEGER NOT NULL,
    PRIMARY KEY (context, margin, correction)
) WITHOUT ROWID;
CREATE INDEX repeated_edits ON edits (context, made) WHERE made > 1;
CREATE TABLE examples (
    correction INTEGER, lesson INTEGER, message INTEGER, start INTEGER,
    PRIMARY KEY (correction, lesson, message, start)
) WITHOUT ROWID;
CREATE TABLE offers (key INTEGER PRIMARY KEY, offered INTEGER NOT NULL, taken INTEGER NOT NULL);
CREATE TABLE dismissals (key INTEGER PRIMARY KEY, json TEXT NOT NULL)
"""
_VERSION_2 = """
CREATE TABLE confirmations (key INTEGER, lesson INTEGER, PRIMARY KEY (key, lesson)) WITHOUT ROWID
"""
_STEPS = (_VERSION_1, _VERSION_2)
"""What each version adds. An older file is read as it is, and brought up to date by a write."""


class StoreError(ApeqeError):
    """A memory cannot be read or written. Its file is as it was."""


class Database:
    """For any number of threads. One that waits to write does not hold up those that read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._reader = _Line(path)
        self._writer = _Line(path)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection | None]:
        """One unchanging view. None if nothing was ever written."""
        with self._explained("read"), self._reader.lock:
            connection = self._reader.connection()
            if connection is None:
                yield None
                return
            with _transaction(connection, "BEGIN"):
                yield connection if self._has_tables(connection) else None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of it is written, or nothing."""
        with self._explained("written"), self._writer.lock:
            if not self.path.exists():
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._writer.create()
            connection = self._writer.connection()
            if connection is None:
                raise FileNotFoundError("it was removed meanwhile")
            with _transaction(connection, "BEGIN IMMEDIATE"):
                _upgrade(connection, version_of(connection) if self._has_tables(connection) else 0)
                changes = connection.total_changes
                yield connection
                if connection.total_changes != changes:
                    connection.execute("UPDATE state SET revision = random()")

    def compact(self) -> None:
        """Writes the file anew, so that nothing deleted lingers in it."""
        with self._explained("written"), self._writer.lock:
            if connection := self._writer.connection():
                connection.execute("VACUUM")

    def close(self) -> None:
        for line in (self._reader, self._writer):
            with line.lock:
                line.close()

    def _has_tables(self, connection: sqlite3.Connection) -> bool:
        (owner,) = connection.execute("PRAGMA application_id").fetchone()
        version = version_of(connection)
        if owner != _APPLICATION_ID:
            if owner or version or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise StoreError(f"{self.path} is not a memory of apeqe's; move it away")
            return False
        if version > SCHEMA_VERSION:
            raise StoreError(
                f"the memory {self.path} has version {version}, and this apeqe reads up to "
                f"{SCHEMA_VERSION}: upgrade apeqe"
            )
        return True

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise StoreError(f"the memory {self.path} cannot be {verb}: {cause}") from None
        except (sqlite3.Error, Damaged) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                raise StoreError(
                    f"the memory {self.path} is damaged, and was left as it is: "
                    "restore it from a backup, or move it away to start anew"
                ) from error
            raise StoreError(f"the memory {self.path} cannot be {verb}: {error}") from None


class Damaged(Exception):
    """A row holds what was never written there."""


class _Line:
    """A connection that follows the path, if the file there is removed or replaced."""

    def __init__(self, path: Path) -> None:
        self.lock = threading.Lock()
        self._path = path
        self._file: tuple[int, int] | None = None
        self._connection: sqlite3.Connection | None = None

    def create(self) -> None:
        # By SQLite itself: closing a handle of our own would drop this process's locks.
        sqlite3.connect(self._path).close()

    def connection(self) -> sqlite3.Connection | None:
        try:
            status = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            self.close()
            return None
        if self._file != (status.st_dev, status.st_ino):
            self.close()
            self._connection = _connect(self._path)
            self._file = status.st_dev, status.st_ino
        return self._connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = self._file = None


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        sqlite_address(path.absolute()),
        timeout=_PATIENCE,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )
    try:
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def _transaction(connection: sqlite3.Connection, begin: str) -> Iterator[None]:
    connection.execute(begin)
    with connection:
        yield


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _upgrade(connection: sqlite3.Connection, version: int) -> None:
    if version == SCHEMA_VERSION:
        return
    for statement in ";".join(_STEPS[version:]).split(";"):
        connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
