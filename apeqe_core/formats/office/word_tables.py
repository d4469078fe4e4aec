"""The tables that CAT tools export for review."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from apeqe_core.formats.office.word_cells import Codes
from apeqe_core.formats.table.columns import Columns, read_header
from apeqe_core.formats.xml.dialects import PHRASE_NAME
from apeqe_core.languages import normalize_language
from apeqe_core.pairs import Languages

_GUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_NUMBERED_GUID = re.compile(rf"\s*([0-9]+?(?: ?[a-z])??)\s*{_GUID}\s*", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*[0-9].*", re.DOTALL)
_HAS_DIGIT = re.compile("[^0-9]*[0-9].*", re.DOTALL)
_PHRASE_ID = re.compile(r"\s*(?:[\w-]+:)+[0-9]+\s*")
_TRADOS_CODES = Codes(
    re.compile(r"</(?P<closes>[^<>]+)>|<(?P<alone>[^<>]+?) ?/>|<(?P<opens>[^<>\s]+)[^<>]*>"),
    "Tag",
)
_MEMOQ_CODES = Codes(
    re.compile(r"(?P<formats>\[[^\[\]{}]+\}|\{[^\[\]{}]+\])|(?P<alone>[\[{][^\[\]{}]+[\]}])"),
    "mqInternal",
)
_PHRASE_CODES = Codes(
    re.compile(
        rf"\{{(?P<opens>{PHRASE_NAME})>|<(?P<closes>{PHRASE_NAME})\}}"
        r"|\{(?P<alone>[1-9][0-9]*|j)\}"
    )
)


class Layout(NamedTuple):
    format: str
    pairs: Sequence[Columns]
    codes: Codes | None = None
    number: int | None = None
    """The column that numbers the segments."""
    status: int | None = None
    row_id: re.Pattern[str] | None = None
    """What the first cell of each segment's row holds. Such rows may go on in later tables."""

    def is_segment(self, cells: Sequence[str]) -> bool:
        if self.row_id is None:
            return True
        return len(cells) > self.pairs[0].target and bool(self.row_id.fullmatch(cells[0]))

    def label(self, cells: Sequence[str]) -> str | None:
        """The tool's own number for a row."""
        cell = cells[self.number].strip() if self.number is not None else ""
        found = _NUMBERED_GUID.fullmatch(cell) or re.match(r"([0-9]+)\b", cell)
        return found[1] if found else None


def tool_layout(above: Sequence[str], row: Sequence[str], styles: Set[str]) -> Layout | None:
    """By the first row of segments, the header above it, and the styles that the document uses."""
    is_numbered = bool(row and _NUMBERED.fullmatch(row[0]))
    if len(row) >= 4 and (_is_trados_header(above) or (is_numbered and "TransUnitID" in styles)):
        pair = Columns(2, 3, len(row), keys=(0,), remarks=(1,))
        return Layout("trados-docx", [pair], _TRADOS_CODES, 0, 1, _HAS_DIGIT)
    is_memoq = is_numbered and (_MEMOQ_CODES.style in styles or _NUMBERED_GUID.fullmatch(row[0]))
    if is_memoq and len(above) == len(row) >= 3:
        return _memoq_layout(above)
    if len(row) >= 5 and _PHRASE_ID.fullmatch(row[0]) and "#" in map(str.strip, above):
        return _phrase_layout(above)
    return None


def _is_trados_header(row: Sequence[str]) -> bool:
    titles = "segment id|segment status|source segment|target segment"
    return "|".join(cell.strip().casefold() for cell in row[:4]) == titles


def _memoq_layout(header: Sequence[str]) -> Layout:
    """Of two target columns, memoQ imports the second."""
    source, target = (normalize_language(cell) for cell in header[1:3])
    column = 3 if len(header) > 3 and header[3].strip() == header[2].strip() else 2
    others = tuple(range(column + 1, len(header)))
    pair = Columns(1, column, len(header), Languages(source, target), keys=(0,), remarks=others)
    has_status = len(others) > 1 or header[-1].strip().casefold() == "status"
    status = others[-1] if has_status else None
    return Layout("memoq-docx", [pair], _MEMOQ_CODES, 0, status, _NUMBERED)


def _phrase_layout(header: Sequence[str]) -> Layout | None:
    titles = {title.role: title for title in read_header(header)}
    if "source" not in titles or "target" not in titles:
        return None
    source, target = titles["source"], titles["target"]
    languages = Languages(source.language, target.language)
    comment = (target.column + 2,)
    pair = Columns(source.column, target.column, len(header), languages, keys=(0,), remarks=comment)
    return Layout("phrase-docx", [pair], _PHRASE_CODES, source.column - 1, None, _PHRASE_ID)
