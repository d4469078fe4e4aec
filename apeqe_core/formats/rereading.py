"""Reads one unit again after an edit within it."""

from collections.abc import Mapping

from apeqe_core.formats.collecting import read_unit
from apeqe_core.formats.segments import Segment, make_segments
from apeqe_core.formats.units import Malformed, Problem


def read_again(old: list[Segment], unit: str, may_be_open: bool) -> list[Segment] | Problem | None:
    """The unit's new segments, or its fault. None if only a reading of the whole file can tell."""
    read = old[0].layout.read
    try:
        entries = read_unit(read, unit)
    except Malformed as error:
        return error.problem
    # Ids, languages and the use of keys are matters of the whole file.
    before = [
        (s.layout.name, s.layout.key, s.pair.source, s.pair.source_lang, s.pair.target_lang)
        for s in old
    ]
    after = [(each.name, each.key, each.source.text, *each.languages) for each in entries]
    if before != after or (not may_be_open and any(each.open_ended for each in entries)):
        return None
    names = [(each.id, each.identity) for each in old]
    return make_segments(entries, names, old[0].unit_start, len(unit), read)


def closed_up(indexes: Mapping[str, int], gone: range) -> dict[str, int]:
    """The indexes of the segments that remain when some are taken out of their list."""
    start, stop, size = gone.start, gone.stop, len(gone)
    return {
        name: i if i < start else i - size for name, i in indexes.items() if not start <= i < stop
    }
