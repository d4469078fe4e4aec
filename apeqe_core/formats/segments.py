"""The segments of a document, and why some are not checked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import overload

from apeqe_core.formats.mapped import MappedText
from apeqe_core.formats.units import Entry, Progress, SkipReason, UnitReader
from apeqe_core.pairs import Pair
from apeqe_core.spans import OBJECT, Span


@dataclass(frozen=True, slots=True)
class Layout:
    """How a segment lies in its unit. Only this package looks at it."""

    name: str
    key: tuple[str, ...]
    index: int
    siblings: int
    """The number of segments in the unit."""
    unit_length: int
    extent: Span
    target: MappedText
    read: UnitReader = field(compare=False)


@dataclass(frozen=True, slots=True)
class Segment:
    id: str
    """Unique in the file, and the same after any edit of a target or a status."""
    identity: str
    """Unique in the file, and the same after other entries are inserted, removed or moved.

    Segments that the file does not tell apart share the part before a `~`. The rest counts them,
    so it changes for all of them when one comes or goes.
    """
    pair: Pair
    skip_reason: SkipReason | None
    progress: Progress | None
    """None if the format has no status."""
    marks: str
    """The status in the file's own words, to be compared with that of another version."""
    locked: bool
    """Whether the file asks that it be left as it is."""
    unit_start: int = field(repr=False)
    layout: Layout = field(repr=False)
    note: str = ""
    context: str = ""
    sense: str = ""
    is_placed: bool = False
    origin: str = ""

    @property
    def confirmed(self) -> bool | None:
        return None if self.progress is None else self.progress >= Progress.CONFIRMED

    @property
    def extent(self) -> Span:
        """Where it lies in the file."""
        return self.in_file(self.layout.extent)

    def is_checked(self, include_all: bool) -> bool:
        optional = (SkipReason.LOCKED, SkipReason.SIGNED_OFF)
        return self.skip_reason is None or (include_all and self.skip_reason in optional)

    def in_file(self, span: Span) -> Span:
        """Where a span of its unit lies in the file."""
        return Span(self.unit_start + span.start, self.unit_start + span.end)


def make_segments(
    entries: list[Entry], names: list[tuple[str, str]], start: int, length: int, read: UnitReader
) -> list[Segment]:
    """The segments of the unit that starts at `start`, given the id and identity of each."""
    return [
        Segment(
            *name,
            _pair(entry),
            _skip_reason(entry),
            entry.status.progress if entry.status else None,
            entry.status.marks if entry.status else "",
            entry.locked or not entry.translatable,
            start,
            Layout(
                entry.name, entry.key, index, len(entries), length, entry.extent, entry.target, read
            ),
            entry.note,
            entry.context,
            entry.sense,
            entry.is_placed,
            entry.origin,
        )
        for index, (entry, name) in enumerate(zip(entries, names, strict=True))
    ]


def has_text(plain: str) -> bool:
    return bool(plain.replace(OBJECT, "").strip())


def _pair(entry: Entry) -> Pair:
    source, target = entry.source, entry.target
    return Pair(
        source.text,
        target.text,
        *entry.languages,
        source.tags,
        target.tags,
        entry.other_sources,
        entry.flags,
        entry.plural,
        entry.limit,
        entry.timing,
    )


def _skip_reason(entry: Entry) -> SkipReason | None:
    if entry.skip_reason:
        return entry.skip_reason
    if not entry.translatable:
        return SkipReason.UNTRANSLATABLE
    if not has_text(entry.source.text) or not has_text(entry.target.text):
        return SkipReason.EMPTY
    if entry.locked:
        return SkipReason.LOCKED
    if entry.status and entry.status.progress is Progress.SIGNED_OFF:
        return SkipReason.SIGNED_OFF
    return None


class SegmentList(Sequence[Segment]):
    """Segments in file order. Those after an edit are moved only when they are asked for."""

    def __init__(
        self, stored: list[Segment], marks: Sequence[int] = (0,), shifts: Sequence[int] = (0,)
    ) -> None:
        # From index marks[k] on, segments lie shifts[k] further on than they are stored.
        self._stored = stored
        self._marks = list(marks)
        self._shifts = list(shifts)

    def __len__(self) -> int:
        return len(self._stored)

    def __iter__(self) -> Iterator[Segment]:
        if not any(self._shifts):
            return iter(self._stored)
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Segment: ...
    @overload
    def __getitem__(self, index: slice) -> list[Segment]: ...
    def __getitem__(self, index: int | slice) -> Segment | list[Segment]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return _moved(self._stored[index], self._shift(index % len(self)))

    def unit_at(self, offset: int) -> range:
        """The indexes of the segments in the unit that holds or touches an offset."""
        after = bisect_right(
            range(len(self)), offset, key=lambda i: self._stored[i].unit_start + self._shift(i)
        )
        if after:
            last = self[after - 1]
            if offset <= last.unit_start + last.layout.unit_length:
                return range(after - last.layout.siblings, after)
        return range(0)

    def with_unit(self, indexes: range, segments: list[Segment], growth: int) -> "SegmentList":
        """A copy with the segments of one unit replaced or removed, and those after it moved."""
        stored = self._stored.copy()
        shift = self._shift(indexes.start)
        stored[indexes.start : indexes.stop] = [_moved(each, -shift) for each in segments]
        marks, shifts = self._marks.copy(), self._shifts.copy()
        place = bisect_left(marks, indexes.stop)
        if indexes.stop not in marks[place : place + 1]:
            marks.insert(place, indexes.stop)
            shifts.insert(place, shift)
        shifts[place:] = [each + growth for each in shifts[place:]]
        if not segments:
            marks = [min(m, indexes.start) if m < indexes.stop else m - len(indexes) for m in marks]
        return SegmentList(stored, marks, shifts)

    def _shift(self, index: int) -> int:
        return self._shifts[bisect_right(self._marks, index) - 1]


def _moved(segment: Segment, shift: int) -> Segment:
    return replace(segment, unit_start=segment.unit_start + shift) if shift else segment
