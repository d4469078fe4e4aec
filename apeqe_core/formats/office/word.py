"""A Word document as a job: each row of its bilingual tables is a segment."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from apeqe_core.formats import limits
from apeqe_core.formats.archive.members import Member, member_locator
from apeqe_core.formats.errors import FormatError, UnknownFormatError
from apeqe_core.formats.office.parts import (
    OfficeFile,
    attribute,
    elements,
    first_element,
    is_on,
    main_element,
    number,
    prefix_of,
)
from apeqe_core.formats.office.spelling import checked_text
from apeqe_core.formats.office.word_cells import WordCell, find_within, read_cell
from apeqe_core.formats.office.word_edits import write_cell
from apeqe_core.formats.office.word_languages import marked_languages
from apeqe_core.formats.office.word_tables import Layout, tool_layout
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.table.columns import Columns, HeaderError
from apeqe_core.formats.table.headers import MAX_TITLE_ROWS, find_pairs
from apeqe_core.formats.units import (
    Entry,
    Format,
    Locator,
    Malformed,
    ParsedFile,
    Place,
    TextFile,
    Unit,
    Writer,
)
from apeqe_core.formats.xml.tree import Node, parse_unit
from apeqe_core.pairs import Languages
from apeqe_core.spans import Span

_SAMPLE_ROWS = 50
_STYLE = re.compile(r"""rStyle [\w.:-]*val=["'](\w+)""")
_LOCKED = re.compile(r"\b(?:locked|gesperrt|verrouillé|bloqueado)\b", re.IGNORECASE)
_OPENINGS = {"readOnly": "permStart", "comments": "permStart", "forms": "sdt"}
"""For each kind of protection, the element by which it leaves the target cells open."""
_PROTECTED = "it is protected; in Word, choose Review > Restrict Editing > Stop Protection"


class _Table(NamedTuple):
    layout: Layout
    rows: list[tuple[int, Span]]
    """Those of its segments, each with its number among the rows of all tables."""


class _Body:
    def __init__(self, text: str) -> None:
        self.text = text
        self.prefix = prefix_of(text)
        self.nested: list[int] = []
        """The rows that hold another table, and are not read."""
        limits.check_count(text.count(f"</{self.prefix}tr>"))
        ends = [node.end for node in elements(text, "tbl")]
        by_table: dict[int, list[tuple[int, Span]]] = {}
        for count, node in enumerate(elements(text, "tr"), 1):
            if text.find(f"</{self.prefix}tbl>", node.start, node.end) >= 0:
                self.nested.append(count)
            else:
                by_table.setdefault(bisect_right(ends, node.start), []).append((count, node.span))
        self.tables = list(by_table.values())

    def cells(self, span: Span, by_grid: bool = False) -> tuple[str, dict[int, Node]]:
        xml = span.of(self.text)
        try:
            return xml, _cells(parse_unit(xml, "tr", self.prefix), by_grid)
        except Malformed as error:
            raise FormatError(f"has a table that cannot be read: {error}") from None

    def values(self, span: Span, by_grid: bool = False) -> list[str]:
        xml, cells = self.cells(span, by_grid)
        return _values({i: read_cell(xml, node, self.prefix) for i, node in cells.items()})


def _read(file: TextFile, options: ReadOptions) -> ParsedFile:
    office = OfficeFile(file.text)
    body, settings = _Body(office.main.text), office.part("settings").text
    tables = list(_tool_tables(body)) or _plain_tables(body, options)
    if not tables:
        raise UnknownFormatError(
            "is a Word document without a bilingual table; export the job from its tool as one or "
            "as XLIFF, or add a header row that names the columns source and target"
        )
    protection = first_element(settings, "documentProtection")
    allowed = attribute(protection, "edit") if is_on(attribute(protection, "enforcement")) else ""
    tracking = first_element(settings, "trackRevisions")
    tracks = tracking is not None and is_on(attribute(tracking, "val") or "on")
    is_closed = allowed in _OPENINGS and not first_element(body.text, _OPENINGS[allowed])
    units = _units(office, body, tables, options, tracks or allowed == "trackedChanges")
    pairs = [pair for table in tables for pair in table.layout.pairs]
    nested = ", ".join(map(str, body.nested[:20]))
    notes = [note for pair in pairs for note in pair.notes]
    notes += [f"rows that hold another table are not read: {nested}"] * bool(nested)
    return ParsedFile(
        tables[0].layout.format,
        units,
        tuple(dict.fromkeys(notes)),
        guess=next((pair.guess for pair in pairs if pair.guess), None),
        has_ids=tables[0].layout.number is not None,
        refusal=_PROTECTED if is_closed else None,
        locator=partial(member_locator, _rows_of),
    )


def _tool_tables(body: _Body) -> Iterator[_Table]:
    """Phrase keeps its header in a table of its own, and its segments in several."""
    layout, above = None, list[str]()
    styles = set(_STYLE.findall(body.text))
    for rows in body.tables:
        start = 0
        for index, (_, span) in enumerate(rows[:MAX_TITLE_ROWS]):
            row = body.values(span)
            if found := tool_layout(above, row, styles):
                layout, start, above = found, index, []
                break
            if layout and layout.is_segment(row):
                break
            above = row
        else:
            continue
        yield _Table(layout, rows[start:])


def _plain_tables(body: _Body, options: ReadOptions) -> list[_Table]:
    """A header that names too little is an error only if no table has a better one."""
    tables, errors = [], []
    for rows in body.tables:
        top = [body.values(span, by_grid=True) for _, span in rows[: MAX_TITLE_ROWS + 1]]
        try:
            if found := find_pairs(top, options):
                tables.append(_Table(Layout("docx", found[1]), rows[found[0] + 1 :]))
        except HeaderError as error:
            errors.append(error)
    if errors and not tables:
        raise errors[0]
    return tables


def _units(
    office: OfficeFile, body: _Body, tables: list[_Table], options: ReadOptions, tracks: bool
) -> Iterator[Unit]:
    styles, shift = office.part("styles").text, office.main.start
    for table in tables:
        pairs = [
            pair._replace(languages=options.languages(*_languages(body, table, pair, styles)))
            for pair in table.layout.pairs
        ]
        layout = table.layout._replace(pairs=pairs)
        for count, span in table.rows:
            reader = _RowReader(layout, body.prefix, count, tracks)
            yield Unit(span.start + shift, span.end + shift, "", reader)


def _languages(body: _Body, table: _Table, pair: Columns, styles: str) -> Languages:
    if table.layout.format != "trados-docx":
        return pair.languages
    sample = [body.cells(span) for _, span in table.rows[:_SAMPLE_ROWS]]
    sources, targets = (
        [read_cell(xml, cells[column], body.prefix) for xml, cells in sample if column in cells]
        for column in (pair.source, pair.target)
    )
    return marked_languages(sources, targets, styles)


def _cells(row: Node, by_grid: bool) -> dict[int, Node]:
    """A tool counts its cells. In other tables, one that spans columns moves the next ones on."""
    properties = row.find("trPr")
    if properties and properties.find("del"):
        return {}
    cells, column = {}, _width(properties, "gridBefore", 0) if by_grid else 0
    for cell in find_within(row, "tc"):
        cells[column] = cell
        column += max(_width(cell.find("tcPr"), "gridSpan", 1), 1) if by_grid else 1
    return cells


def _width(properties: Node | None, name: str, default: int) -> int:
    """Word's tables have 63 columns at most."""
    return min(number(attribute(properties.find(name) if properties else None, "val"), default), 63)


def _values(cells: dict[int, WordCell]) -> list[str]:
    return [cells[i].text if i in cells else "" for i in range(max(cells, default=-1) + 1)]


@dataclass(frozen=True, slots=True)
class _RowReader:
    layout: Layout
    prefix: str
    number: int
    tracks: bool

    def __call__(self, xml: str) -> list[Entry]:
        layout, row = self.layout, parse_unit(xml, "tr", self.prefix)
        cells = _cells(row, by_grid=layout.number is None)
        read = {i: read_cell(xml, node, self.prefix, layout.codes) for i, node in cells.items()}
        values = _values(read)
        if not layout.is_segment(values):
            return []

        def value(column: int | None) -> str:
            return values[column] if column is not None and column < len(values) else ""

        entries = []
        for pair in layout.pairs:
            if pair.target not in cells or not value(pair.source).strip():
                continue
            source, target = read[pair.source], read[pair.target]
            write = partial(write_cell, target, self.tracks)
            entry = Entry(
                (layout.label(values) or str(self.number)) + (pair.topic and f"#{pair.topic}"),
                row.span,
                source.plain(),
                target.plain(),
                pair.languages,
                Writer(partial(checked_text, "a Word document"), write),
                locked=_is_locked(row, source, target)
                or bool(_LOCKED.search(value(layout.status))),
            )
            entry.key = (*map(value, pair.keys), pair.topic, entry.source.text)
            pair.describe(entry, value)
            if layout.number is not None:
                entry.context = ""  # A tool's ids mean nothing to a reader.
            entries.append(entry)
        return entries


def _is_locked(row: Node, source: WordCell, target: WordCell) -> bool:
    """Also where the cell is merged into the one above it, which hides its text."""
    merge = (properties := target.node.find("tcPr")) and properties.find("vMerge")
    if source.is_locked or (merge and attribute(merge, "val") != "restart"):
        return True
    # The innermost content control decides, as an open one may lie within a locked group.
    controls = (node for node in row.descendants() if node.name == "sdt")
    around = [each.find("sdtPr") for each in controls if each.span.overlaps(target.node.span)]
    lock = around[-1].find("lock") if around and around[-1] else None
    return attribute(lock, "val").lower().endswith("contentlocked")


def _rows_of(member: Member) -> Locator:
    starts = [node.start for node in elements(member.text, "tr")]

    def locate(offset: int) -> Place:
        row = bisect_right(starts, offset)
        return Place(row, f"row {row}")

    return locate


def _recognises(file: TextFile) -> bool:
    return main_element(file.text) == "document"


WORD = Format(("a Word table",), (".docx", ".docm"), _recognises, _read)
