"""Unsaved changes on disk, so that they outlive a closed tab or a killed server.

Each client appends to a file of JSON lines: the format's version, then one segment's changes a
line, of which the last for a segment counts. It holds a lock meanwhile. A file without one is left
over, and goes to the next client that opens the same document.
"""

import contextlib
import json
import os
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import attrs
import cattrs
from filelock import BaseFileLock, FileLock, Timeout

from apeqe_core.paths import user_dir
from lsp_server.bilingual.messages import Change, ChangeV1

_HEADER = {"format_version": 2}
_HEADER_V1 = {"format_version": 1}
_SUFFIX = ".jsonl"
_MAX_APPENDED = 1000

_T = TypeVar("_T")


@attrs.frozen
class Entry:
    id: str
    source: str
    changes: list[Change]
    """Empty once the segment has none left."""


class Journal:
    """Its methods raise `OSError`."""

    def __init__(self, file_id: str) -> None:
        self._folder = user_dir() / "unsaved"
        self._file_id = file_id
        self._path = self._folder / f"{file_id}-{uuid.uuid4().hex}{_SUFFIX}"
        self._lock = _lock_of(self._path)
        self._adopted: dict[Path, BaseFileLock] = {}
        self._appended = 0

    def adopt(self) -> list[Change | ChangeV1]:
        """The changes of clients that are gone, oldest first. `rewrite` removes their files."""
        changes: list[Change | ChangeV1] = []
        paths = self._folder.glob(f"{self._file_id}-*{_SUFFIX}")
        for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns):
            lock = _lock_of(path)
            with contextlib.suppress(Timeout):
                lock.acquire()
                header, *lines = path.read_bytes().splitlines() or [b""]
                if header == _line(_HEADER).strip():
                    changes += _latest(_read(lines, Entry))
                elif header == _line(_HEADER_V1).strip():
                    changes += {(c.id, c.source): c for c in _read(lines, ChangeV1)}.values()
                else:
                    lock.release()
                    continue
                self._adopted[path] = lock
        return changes

    def append(self, entries: Iterable[Entry]) -> bool:
        """Does nothing, and says so, if it is time to `rewrite`."""
        if self._appended >= _MAX_APPENDED or not self._path.exists():
            return False
        appended, self._appended = self._appended, _MAX_APPENDED  # In case half a line is written.
        with self._path.open("ab") as file:
            file.writelines(_line(attrs.asdict(entry)) for entry in entries)
        self._appended = appended + 1
        return True

    def rewrite(self, changes: list[Change]) -> None:
        """Makes these the only changes."""
        if changes:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
            fresh = self._path.with_suffix(".new")
            with fresh.open("wb") as file:
                file.writelines(map(_line, [_HEADER, *map(attrs.asdict, _entries(changes))]))
                file.flush()
                os.fsync(file.fileno())
            fresh.replace(self._path)
        elif self._lock.is_locked:
            _remove(self._path, self._lock)
        self._appended = 0
        while self._adopted:
            _remove(*self._adopted.popitem())

    def close(self) -> None:
        """Leaves the changes to the next client."""
        for lock in (self._lock, *self._adopted.values()):
            lock.release()


def _lock_of(path: Path) -> BaseFileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0)


def _remove(path: Path, lock: BaseFileLock) -> None:
    path.unlink(missing_ok=True)
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)


def _line(record: object) -> bytes:
    return json.dumps(record).encode() + b"\n"


def _entries(changes: list[Change]) -> Iterable[Entry]:
    entries: dict[tuple[str, str], Entry] = {}
    for change in changes:
        key = change.id, change.source
        entries.setdefault(key, Entry(*key, [])).changes.append(change)
    return entries.values()


def _latest(entries: Iterable[Entry]) -> list[Change]:
    latest: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        latest.pop((entry.id, entry.source), None)
        latest[entry.id, entry.source] = entry
    return [change for entry in latest.values() for change in entry.changes]


def _read(lines: list[bytes], kind: type[_T]) -> Iterator[_T]:
    for line in lines:
        # A kill can cut the last line short.
        with contextlib.suppress(ValueError, TypeError, cattrs.BaseValidationError):
            yield cattrs.structure(json.loads(line), kind)
