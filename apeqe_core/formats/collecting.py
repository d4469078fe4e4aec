"""Reads every unit of a file, and keeps both what could be read and what could not."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace

from apeqe_core.formats import limits
from apeqe_core.formats.segments import Segment, make_segments
from apeqe_core.formats.units import Entry, Malformed, ParsedFile, Problem, UnitReader


@dataclass(slots=True)
class Collection:
    segments: list[Segment] = field(default_factory=list)
    indexes: dict[str, int] = field(default_factory=dict)
    """Each segment's place in the list, by id."""
    problems: list[Problem] = field(default_factory=list)
    open_ended: bool = False
    has_fault_between_units: bool = False
    _repeats: Counter[str] = field(default_factory=Counter)

    def claim(self, wanted: str) -> str:
        """A free id for the next segment."""
        chosen = wanted
        while chosen in self.indexes:
            self._repeats[wanted] += 1
            chosen = f"{wanted}~{self._repeats[wanted] + 1}"
        self.indexes[chosen] = len(self.indexes)
        return chosen


def read_unit(read: UnitReader, text: str) -> list[Entry]:
    entries = read(text)
    for entry in entries:
        if max(len(entry.source.text), len(entry.target.text)) > limits.MAX_SEGMENT_LENGTH:
            limit = f"the limit of {limits.MAX_SEGMENT_LENGTH:,} characters"
            raise Malformed(entry.extent.start, entry.extent.end, f"a segment exceeds {limit}")
    return entries


def collect(text: str, parsed: ParsedFile) -> Collection:
    found = Collection()
    first_broken = len(text) + 1
    for start, end, label, read, scope in parsed.units:
        try:
            entries = read_unit(read, text[start:end])
        except Malformed as error:
            first_broken = min(first_broken, start)
            if len(found.problems) == limits.MAX_PROBLEMS:
                found.problems.append(Problem(start, end, "too many errors; the rest is not read"))
                break
            found.problems.append(error.problem.moved(start))
            continue
        names = [(found.claim(label + entry.name), _identity(scope, entry)) for entry in entries]
        found.segments += make_segments(entries, names, start, end - start, read)
        found.open_ended |= any(entry.open_ended for entry in entries)
        limits.check_count(len(found.segments))
    if parsed.first_fault and parsed.first_fault.start < first_broken:
        found.problems.insert(0, parsed.first_fault)
        found.has_fault_between_units = True
    _count_twins(found.segments)
    return found


def _identity(scope: str, entry: Entry) -> str:
    name = "\0".join((scope, *(entry.key or ("", entry.source.text))))
    return hashlib.blake2b(name.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def _count_twins(segments: list[Segment]) -> None:
    totals = Counter(segment.identity for segment in segments)
    seen: Counter[str] = Counter()
    for index, segment in enumerate(segments):
        if totals[shared := segment.identity] > 1:
            seen[shared] += 1
            segments[index] = replace(segment, identity=f"{shared}~{seen[shared]}/{totals[shared]}")
