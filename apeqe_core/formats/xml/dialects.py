"""Locks and statuses in XLIFF 1.2, and in the dialects of Trados, memoQ and Phrase."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from apeqe_core.formats.units import Progress, Status
from apeqe_core.formats.xml import origins
from apeqe_core.formats.xml.inline import Vocabulary
from apeqe_core.formats.xml.scanning import XmlFile
from apeqe_core.formats.xml.tree import Node
from apeqe_core.spans import Edit

_IDS = ("id", "rid")
_STATE = ("state", "state-qualifier")
PHRASE_NAME = "[1-9][0-9]*|[biu^_]{1,4}"
_PHRASE_CODES = re.compile(
    rf"\{{(?P<opens>{PHRASE_NAME})(?:>|&gt;)|&lt;(?P<closes>{PHRASE_NAME})\}}"
    r"|\{(?P<alone>[1-9][0-9]*|j)\}"
)


_MATCH_QUALIFIERS = re.compile(r"(?:exact|id)-match|tm-suggestion|leveraged-(?!mt$).*")
"""Those that say that the target is what a memory or an earlier version holds."""
_TRADOS_ORIGIN = ("origin", "origin-system", "percent", "struct-match", "text-match")
_MEMOQ_UNTOUCHED = ("NotStarted", "PreTranslated", "MachineTranslated", "AssembledFromFragments")


class SegmentMarks(NamedTuple):
    status: Status | None = None
    locked: bool = False
    mark_edited: Callable[[], list[Edit]] = list
    origin: str = ""


Marks = Callable[[str | None], SegmentMarks]
"""By a segment's `mid`, if its unit is segmented."""


def attribute_status(
    node: Node, name: str, values: Mapping[str, Progress], confirmed: str | None, draft: str
) -> Status:
    """A status that is the value of one attribute."""
    progress = values.get(node.get(name), Progress.DRAFT)
    return Status(
        progress, node.get(name), lambda done: node.set(name, confirmed if done else draft)
    )


class Standard:
    format = "xliff-1"
    vocabulary = Vocabulary(_IDS)
    _PROGRESS: Mapping[str, Progress] = {
        "translated": Progress.CONFIRMED,
        "signed-off": Progress.SIGNED_OFF,
        "final": Progress.SIGNED_OFF,
    }

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        """Of the dialect's own elements and attributes."""

    def key(self, unit: Node) -> str:
        """What a unit is known by. Tools that count their units keep the real name beside that."""
        return unit.get(f"{self._prefix}segmentguid") or unit.get("resname") or unit.get("id")

    def marks(self, text: str, unit: Node) -> Marks:
        target = unit.find("target")
        approved = unit.get("approved") == "yes"
        state, qualifier = (target.get(name) if target else "" for name in _STATE)
        progress = self._PROGRESS.get(state, Progress.DRAFT)
        if progress is Progress.DRAFT and (
            qualifier.startswith("rejected-") or state == "x-rejected"
        ):
            progress = Progress.REJECTED
        marks = f"{state} {qualifier if qualifier.startswith('rejected-') else ''} {approved}"

        def write(confirmed: bool) -> list[Edit]:
            wanted = "translated" if confirmed else "needs-review-translation"
            edits = unit.set("approved", "no") if approved else []
            edits += without_qualifier(qualifier.startswith("rejected-"))
            return edits + (target.set("state", wanted) if target else [])

        def without_qualifier(is_outdated: bool) -> list[Edit]:
            return target.set("state-qualifier", None) if target and is_outdated else []

        status = Status(Progress.SIGNED_OFF if approved else progress, marks, write)
        mark_edited = partial(without_qualifier, bool(_MATCH_QUALIFIERS.fullmatch(qualifier)))
        return lambda _: SegmentMarks(status, False, mark_edited, origins.standard(qualifier))


class Trados(Standard):
    format = "trados"
    _PROGRESS: Mapping[str, Progress] = {
        "Translated": Progress.CONFIRMED,
        "RejectedTranslation": Progress.REJECTED,
        "RejectedSignOff": Progress.REJECTED,
        "ApprovedTranslation": Progress.SIGNED_OFF,
        "ApprovedSignOff": Progress.SIGNED_OFF,
    }

    def marks(self, text: str, unit: Node) -> Marks:
        holder = unit.find(f"{self._prefix}seg-defs")
        definitions = {each.get("id"): each for each in holder.children} if holder else {}

        def of_segment(mid: str | None) -> SegmentMarks:
            # The halves of a split segment are "4 a" here, and "4_x0020_a" as a `mid`.
            node = definitions.get(mid.replace("_x0020_", " ")) if mid else None
            if node is None:
                return SegmentMarks()
            status = attribute_status(node, "conf", self._PROGRESS, "Translated", "Draft")
            mark_edited = partial(self._mark_edited, text, node)
            return SegmentMarks(
                status, node.get("locked") == "true", mark_edited, origins.trados(node)
            )

        return of_segment

    def _mark_edited(self, text: str, segment: Node) -> list[Edit]:
        """The origin becomes the translator, and the earlier origins are kept within each other."""
        if segment.get("origin") == "interactive":
            return []
        if not segment.get("origin"):
            draft = [] if segment.get("conf") else segment.set("conf", "Draft")
            return draft + segment.set("origin", "interactive")
        edits = segment.set("origin", "interactive") + segment.set("origin-system", None)
        name = f"{self._prefix}prev-origin"
        opening = f"<{name}{segment.written(_TRADOS_ORIGIN)}"
        if segment.self_closing:
            content = f">{opening}/></{segment.name}>"
            return [*edits, Edit(segment.end - 2, segment.end, content)]
        if earlier := segment.find(name):
            nested = f"{opening}>{earlier.span.of(text)}</{name}>"
            return [*edits, Edit(earlier.start, earlier.end, nested)]
        repetition = segment.find(f"{self._prefix}rep")
        place = repetition.end if repetition else segment.inner_start
        return [*edits, Edit(place, place, f"{opening}/>")]


class MemoQ(Standard):
    format = "memoq"
    # Codes are told by their content: memoQ's ids only count them within each text.
    vocabulary = Vocabulary()
    _PROGRESS: Mapping[str, Progress] = {
        "ManuallyConfirmed": Progress.CONFIRMED,
        "Rejected": Progress.REJECTED,
        "Reviewer1Confirmed": Progress.SIGNED_OFF,
        "Proofread": Progress.SIGNED_OFF,
    }

    def marks(self, text: str, unit: Node) -> Marks:
        name = f"{self._prefix}status"
        status = attribute_status(
            unit, name, self._PROGRESS, "ManuallyConfirmed", "PartiallyEdited"
        )
        mark_edited = partial(status.write, False) if unit.get(name) in _MEMOQ_UNTOUCHED else list
        locked = unit.get(f"{self._prefix}locked") == "locked"
        origin = origins.memoq(unit, self._prefix)
        return lambda _: SegmentMarks(status, locked, mark_edited, origin)


class Phrase(Standard):
    format = "phrase"
    vocabulary = Vocabulary(_IDS, text_codes=_PHRASE_CODES)

    def __init__(self, prefix: str, level: str) -> None:
        super().__init__(prefix)
        self._level = level if level.isascii() and level.isdigit() and level != "0" else "1"
        """The workflow step of the job."""

    def marks(self, text: str, unit: Node) -> Marks:
        name = f"{self._prefix}confirmed"
        value = unit.get(name)
        values = {} if value in ("", "0", "false") else {value: Progress.CONFIRMED}
        status = attribute_status(unit, name, values, self._level, "0")
        edited = f"{self._prefix}level-edited"
        mark_edited = list if unit.get(edited) == "true" else partial(unit.set, edited, "true")
        locked = unit.get(f"{self._prefix}locked") == "true"
        origin = origins.phrase(unit, self._prefix)
        return lambda _: SegmentMarks(status, locked, mark_edited, origin)


def dialect_of(file: XmlFile) -> Standard:
    if prefix := file.prefix_of("http://sdl.com/FileTypes/SdlXliff/"):
        return Trados(prefix)
    if prefix := file.prefix_of("MQXliff"):
        return MemoQ(prefix)
    if prefix := file.prefix_of("http://www.memsource.com/mxlf/"):
        return Phrase(prefix, file.root.get(f"{prefix}level"))
    return Standard()
