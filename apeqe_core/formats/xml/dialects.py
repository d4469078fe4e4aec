"""Locks and statuses in XLIFF 1.2, and in the dialects of Trados, memoQ and Phrase."""

import re
from collections.abc import Callable, Mapping

from apeqe_core.formats.units import Format, Progress, Status
from apeqe_core.formats.xml.inline import Vocabulary
from apeqe_core.formats.xml.scanning import XmlFile
from apeqe_core.formats.xml.tree import Node
from apeqe_core.spans import Edit

Marks = Callable[[str | None], tuple[Status | None, bool]]
"""The status of a segment, by its `mid` if its unit is segmented, and whether it is locked."""

_IDS = ("id", "rid")
_STATE = ("state", "state-qualifier")
_PHRASE_NAME = "[1-9][0-9]*|[biu^_]{1,4}"
_PHRASE_CODES = re.compile(
    rf"\{{(?P<opens>{_PHRASE_NAME})(?:>|&gt;)|&lt;(?P<closes>{_PHRASE_NAME})\}}"
    r"|\{(?P<alone>[1-9][0-9]*|j)\}"
)


def attribute_status(
    node: Node, name: str, values: Mapping[str, Progress], confirmed: str | None, draft: str
) -> Status:
    """A status that is the value of one attribute."""
    progress = values.get(node.get(name), Progress.DRAFT)
    return Status(
        progress, node.get(name), lambda done: node.set(name, confirmed if done else draft)
    )


class Standard:
    format = Format.XLIFF_1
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

    def marks(self, unit: Node) -> Marks:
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
            return edits + (target.set("state", wanted) if target else [])

        status = Status(Progress.SIGNED_OFF if approved else progress, marks, write)
        return lambda _: (status, False)


class Trados(Standard):
    format = Format.TRADOS
    vocabulary = Vocabulary(_IDS, is_deleted=lambda mark: mark.get("mtype") == "x-sdl-deleted")
    _PROGRESS: Mapping[str, Progress] = {
        "Translated": Progress.CONFIRMED,
        "RejectedTranslation": Progress.REJECTED,
        "RejectedSignOff": Progress.REJECTED,
        "ApprovedTranslation": Progress.SIGNED_OFF,
        "ApprovedSignOff": Progress.SIGNED_OFF,
    }

    def marks(self, unit: Node) -> Marks:
        holder = unit.find(f"{self._prefix}seg-defs")
        definitions = {each.get("id"): each for each in holder.children} if holder else {}

        def of_segment(mid: str | None) -> tuple[Status | None, bool]:
            # The halves of a split segment are "4 a" here, and "4_x0020_a" as a `mid`.
            node = definitions.get(mid.replace("_x0020_", " ")) if mid else None
            if node is None:
                return None, False
            status = attribute_status(node, "conf", self._PROGRESS, "Translated", "Draft")
            return status, node.get("locked") == "true"

        return of_segment


class MemoQ(Standard):
    format = Format.MEMOQ
    _PROGRESS: Mapping[str, Progress] = {
        "ManuallyConfirmed": Progress.CONFIRMED,
        "Rejected": Progress.REJECTED,
        "Reviewer1Confirmed": Progress.SIGNED_OFF,
        "Proofread": Progress.SIGNED_OFF,
    }

    def __init__(self, prefix: str) -> None:
        super().__init__(prefix)
        # Codes are told by their content: memoQ's ids only count them within each text.
        self.vocabulary = Vocabulary(is_deleted=lambda mark: mark.get(f"{prefix}tctype") == "del")

    def marks(self, unit: Node) -> Marks:
        name = f"{self._prefix}status"
        status = attribute_status(
            unit, name, self._PROGRESS, "ManuallyConfirmed", "PartiallyEdited"
        )
        return lambda _: (status, unit.get(f"{self._prefix}locked") == "locked")


class Phrase(Standard):
    format = Format.PHRASE
    vocabulary = Vocabulary(_IDS, text_codes=_PHRASE_CODES)

    def __init__(self, prefix: str, level: str) -> None:
        super().__init__(prefix)
        self._level = level if level.isascii() and level.isdigit() and level != "0" else "1"
        """The workflow step of the job."""

    def marks(self, unit: Node) -> Marks:
        name = f"{self._prefix}confirmed"
        value = unit.get(name)
        values = {} if value in ("", "0", "false") else {value: Progress.CONFIRMED}
        status = attribute_status(unit, name, values, self._level, "0")
        return lambda _: (status, unit.get(f"{self._prefix}locked") == "true")


def dialect_of(file: XmlFile) -> Standard:
    if prefix := file.prefix_of("http://sdl.com/FileTypes/SdlXliff/"):
        return Trados(prefix)
    if prefix := file.prefix_of("MQXliff"):
        return MemoQ(prefix)
    if prefix := file.prefix_of("http://www.memsource.com/mxlf/"):
        return Phrase(prefix, file.root.get(f"{prefix}level"))
    return Standard()
