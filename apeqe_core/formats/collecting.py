"""Reads every unit of a file, and keeps both what could be read and what could not."""

from collections import Counter
from dataclasses import dataclass, field

from apeqe_core.formats import limits
from apeqe_core.formats.segments import Segment, make_segments
from apeqe_core.formats.units import Entry, Malformed, Problem, Reading, UnitReader


@dataclass(slots=True)
class Collection:
    segments: list[Segment] = field(default_factory=list)
    indexes: dict[str, int] = field(default_factory=dict)
    """Each segment's place in the list, by id."""
    problems: list[Problem] = field(default_factory=list)
    open_ended: bool = False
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


def collect(text: str, reading: Reading) -> Collection:
    found = Collection()
    first_broken = len(text) + 1
    for start, end, label, read in reading.units:
        try:
            entries = read_unit(read, text[start:end])
        except Malformed as error:
            first_broken = min(first_broken, start)
            if len(found.problems) == limits.MAX_PROBLEMS:
                found.problems.append(Problem(start, end, "too many errors; the rest is not read"))
                break
            fault = error.problem
            found.problems.append(Problem(start + fault.start, start + fault.end, fault.message))
            continue
        ids = [found.claim(label + entry.name) for entry in entries]
        found.segments += make_segments(entries, ids, start, end - start, read)
        found.open_ended |= any(entry.open_ended for entry in entries)
        limits.check_count(len(found.segments))
    if reading.first_fault and reading.first_fault.start < first_broken:
        found.problems.insert(0, reading.first_fault)
    return found
