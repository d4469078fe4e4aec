"""The sheets of a workbook. Jobs, glossaries and past jobs are all read from here."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from apeqe_core.formats import limits
from apeqe_core.formats.archive.members import Member
from apeqe_core.formats.errors import FormatError, UnknownFormatError
from apeqe_core.formats.office.excel_cells import (
    SharedStrings,
    cell_nodes,
    place_of,
    plain_text,
    read_cell,
)
from apeqe_core.formats.office.parts import (
    OfficeFile,
    attribute,
    content,
    elements,
    first_element,
    is_on,
    main_element,
    number,
    prefix_of,
)
from apeqe_core.formats.table.columns import language_of_name
from apeqe_core.formats.units import Malformed
from apeqe_core.formats.xml.tree import Node, parse_unit
from apeqe_core.pairs import Languages
from apeqe_core.spans import Span

_HAS_VALUE = re.compile(r"<(?:[\w.-]+:)?(?:v|is)[\s>]")
_SHARED_INDEX = re.compile(r"""\st=["']s["'][^<>]*>\s*<(?:[\w.-]+:)?v>\s*([0-9]{1,9})""")
_MAX_COLUMNS = 1_000
"""Of those that are looked at. A stray value far to the right must not widen every row."""


class SheetRow(NamedTuple):
    number: int
    span: Span


class Sheet:
    def __init__(self, name: str, member: Member, strings: SharedStrings, styles: str) -> None:
        self.name = name
        self.member = member
        self.strings = strings
        self.prefix = prefix_of(member.text)
        self.is_protected = is_on(attribute(first_element(member.text, "sheetProtection"), "sheet"))
        self._unlocked = _unlocked_styles(styles) if self.is_protected else set()
        self._column_styles = [
            (number(node.get("min"), 1) - 1, number(node.get("max"), 0), node.get("style"))
            for node in elements(content(member.text, "cols"), "col")
        ]
        self._merged: dict[int, list[tuple[int, int]]] = {}

    def rows(self) -> Iterator[SheetRow]:
        """Those with a value."""
        text = self.member.text
        for row in numbered_rows(text):
            if _HAS_VALUE.search(text, row.span.start, row.span.end):
                yield row

    def values(self) -> Iterator[tuple[SheetRow, list[str]]]:
        """The rows that are not blank, with the text of their cells."""
        for row in self.rows():
            xml = row.span.of(self.member.text)
            try:
                nodes = cell_nodes(parse_unit(xml, "row", self.prefix)).items()
                cells = {i: read_cell(xml, n, self.strings) for i, n in nodes if i < _MAX_COLUMNS}
            except Malformed as error:
                raise FormatError(f"sheet {self.name}, row {row.number}: {error}") from None
            if filled := {i: plain_text(c).text for i, c in cells.items() if c.text.strip()}:
                yield row, [filled.get(column, "") for column in range(max(filled) + 1)]

    def languages(self, source: str | None, target: str | None) -> Languages:
        """A sheet may be named for the target language that its header leaves open."""
        named = language_of_name(self.name)
        return Languages(source, target or (named if named != source else None))

    def style(self, row: Node, column: int, cell: Node | None) -> str:
        """A cell that the file leaves out has its row's or its column's."""
        if cell:
            return cell.get("s")
        if is_on(row.get("customFormat")):
            return row.get("s")
        return next(
            (style for start, end, style in self._column_styles if start <= column < end), ""
        )

    def is_locked(self, style: str) -> bool:
        return self.is_protected and number(style, 0) not in self._unlocked

    def is_covered(self, column: int, row: int) -> bool:
        """Whether a cell is merged into another, which hides it."""
        if column not in self._merged:
            self._merged[column] = sorted(
                (top + (left == column), bottom)
                for (left, top), (right, bottom) in self._merges
                if left <= column <= right
            )
        after = bisect_right(self._merged[column], row, key=lambda rows: rows[0])
        return after > 0 and row <= self._merged[column][after - 1][1]

    @cached_property
    def _merges(self) -> list[tuple[tuple[int, int], tuple[int, int]]]:
        ranges = (
            node.get("ref").partition(":") for node in elements(self.member.text, "mergeCell")
        )
        corners = ((place_of(first), place_of(last)) for first, _, last in ranges)
        return [(first, last) for first, last in corners if first and last]


class Workbook:
    def __init__(self, text: str) -> None:
        """From the joined text of its archive."""
        if not is_workbook(text):
            raise UnknownFormatError("is not a workbook or a table")
        file = OfficeFile(text)
        strings, styles = SharedStrings(file.part("sharedStrings").text), file.part("styles").text
        parts = {each.id: each.part for each in file.relations if each.kind == "worksheet"}
        self.sheets: list[Sheet] = []
        self.hidden: list[str] = []
        """The names of the sheets that Excel does not show, and that are not read."""
        for node in elements(file.main.text, "sheet"):
            part = parts.pop(attribute(node, "id"), None)
            if part and node.get("state") in ("hidden", "veryHidden"):
                self.hidden.append(node.get("name"))
            elif part:
                self.sheets.append(Sheet(node.get("name"), file.members[part], strings, styles))
        uses = (use for sheet in self.sheets for use in _SHARED_INDEX.finditer(sheet.member.text))
        limits.check_unpacked_size(sum(strings.size(int(use[1])) for use in uses))

    def unread_notes(self, without_header: list[str]) -> tuple[str, ...]:
        """Names the sheets that were passed over."""
        reasons = {"hidden": self.hidden, "no header names the columns to use": without_header}
        return tuple(
            f"sheets that are not read ({reason}): {', '.join(names[:20])}"
            for reason, names in reasons.items()
            if names
        )


def is_workbook(text: str) -> bool:
    return main_element(text) == "workbook"


def numbered_rows(sheet: str) -> Iterator[SheetRow]:
    """A row that names no number follows the one before it. The sheet's extensions have none."""
    row = 0
    data = first_element(sheet, "sheetData")
    for node in elements(sheet[: data.end] if data else "", "row"):
        row = number(node.get("r"), row + 1)
        yield SheetRow(row, node.span)


def _unlocked_styles(styles: str) -> set[int]:
    formats = content(styles, "cellXfs")
    return {
        index
        for index, node in enumerate(elements(formats, "xf"))
        if attribute(first_element(node.span.of(formats), "protection"), "locked") in ("0", "false")
    }
