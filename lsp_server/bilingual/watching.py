"""Tells when another program has finished saving a file, without opening it."""

from pathlib import Path

from apeqe_core.windows import reachable

_Stamp = tuple[int, int, int] | None


class Saves:
    def __init__(self) -> None:
        self.count = 0
        """Of those that were shown."""
        self._taken: dict[Path, _Stamp] = {}
        self._seen: dict[Path, _Stamp] = {}

    def watch(self, path: Path) -> None:
        """Before the file is first read."""
        self._taken[path] = self._seen[path] = _stamp(path)

    def finished(self) -> list[Path]:
        """The files that have changed, but not since the last look."""
        before, self._seen = self._seen, {path: _stamp(path) for path in self._seen}
        return [p for p, stamp in self._seen.items() if self._taken[p] != stamp == before[p]]

    def take(self, path: Path, is_shown: bool) -> None:
        self._taken[path] = self._seen[path]
        self.count += is_shown


def _stamp(path: Path) -> _Stamp:
    try:
        status = reachable(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
