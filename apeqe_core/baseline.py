"""Findings that are known, and no longer reported. Each is known by its words, not by its place.

The file holds digests and no text, so it can be committed beside confidential work.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.findings import Finding, Review
from apeqe_core.formats import FormatError
from apeqe_core.formats.opening import read_bytes
from apeqe_core.pairs import Pair
from apeqe_core.records import parse_record
from apeqe_core.risk import with_findings
from apeqe_core.rules.registry import rule_of
from apeqe_core.writing import write_whole

FORMAT_VERSION = 1


@dataclass(frozen=True)
class _Stored:
    apeqe_baseline: int
    files: dict[str, tuple[str, ...]]
    """By path from the baseline's folder, a fingerprint for each finding."""


def fingerprint(pair: Pair, finding: Finding) -> str:
    """Holds while the source and the marked words do."""
    about = [span.of(pair.source) for span in finding.source_spans]
    texts = [pair.target_lang or "", pair.source, finding.of(pair.target), *about]
    identity = "\0".join(texts).replace("\r\n", "\n").encode("utf-8", "surrogatepass")
    return f"{rule_of(finding).name}:{hashlib.sha256(identity).hexdigest()[:16]}"


class Baseline:
    """For one run: an entry is used up by the finding that it hides."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known = {name: Counter(marks) for name, marks in _read(path).files.items()}
        self._orphans: Counter[str] = Counter()
        """Those of files that are gone, and may have been renamed."""
        for name, marks in self._known.items():
            if not os.path.lexists(path.parent / name):
                self._orphans.update(marks)

    def new_in(self, file: Path, pair: Pair, review: Review) -> Review:
        if not review.findings:
            return review
        known = self._known.get(_name(file, self._path), self._orphans)
        new = []
        for finding in review.findings:
            if known[mark := fingerprint(pair, finding)]:
                known[mark] -= 1
            else:
                new.append(finding)
        return with_findings(review, new)


def write_baseline(path: Path, found: Mapping[Path, Iterable[tuple[Pair, Finding]]]) -> None:
    """Sorted and with an entry a line, so that it merges and diffs well."""
    if path.is_file() and path.stat().st_size:
        try:
            _read(path)
        except ApeqeError as error:
            raise ApeqeError(f"{error}; it is not overwritten") from None
    files = {
        _name(file, path): sorted(fingerprint(*each) for each in found[file]) for file in found
    }
    stored = {"apeqe_baseline": FORMAT_VERSION, "files": files}
    write_whole(path, (json.dumps(stored, indent=2, sort_keys=True) + "\n").encode())


def _name(file: Path, baseline: Path) -> str:
    real, folder = os.path.realpath(file), os.path.realpath(baseline.parent)
    try:
        return Path(os.path.relpath(real, folder)).as_posix()
    except ValueError:  # On another drive.
        return Path(real).as_posix()


def _read(path: Path) -> _Stored:
    try:
        values = json.loads(read_bytes(path))
        version = values.get("apeqe_baseline") if isinstance(values, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise FormatError(f"has version {version}: upgrade apeqe")
        return parse_record(_Stored, values)
    except FormatError as error:
        raise ApeqeError(f"the baseline {path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise ApeqeError(f"{path}: is no baseline that --write-baseline wrote ({error})") from None
