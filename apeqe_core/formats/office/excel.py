"""A workbook as a job: each sheet is a table, and each row has a segment for a pair of columns."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from apeqe_core.formats.archive.choosing import choose_by_language
from apeqe_core.formats.archive.members import Member, member_locator
from apeqe_core.formats.column_choice import ColumnChoice
from apeqe_core.formats.errors import EditError, FormatError, UnknownFormatError
from apeqe_core.formats.office.excel_cells import (
    Cell,
    cell_nodes,
    column_name,
    edited_string,
    plain_text,
    read_cell,
)
from apeqe_core.formats.office.spelling import checked_text
from apeqe_core.formats.office.workbook import Sheet, Workbook, is_workbook, numbered_rows
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.table import headers
from apeqe_core.formats.table.columns import Columns, HeaderError, from_choice, from_content
from apeqe_core.formats.units import (
    Entry,
    Format,
    Locator,
    ParsedFile,
    Place,
    TextFile,
    Unit,
    Writer,
)
from apeqe_core.formats.xml.tree import Node, parse_unit
from apeqe_core.spans import Edit, apply_edits

_SAMPLE_ROWS = 200
_UNPROTECT = "in Excel, choose Review > Unprotect Sheet"


class _Table(NamedTuple):
    sheet: Sheet
    first_row: int
    pairs: list[Columns]


def _read(file: TextFile, options: ReadOptions) -> ParsedFile:
    book = Workbook(file.text)
    tables, unread = _tables(book, options)
    chosen = choose_by_language([table.pairs[0].languages.target for table in tables], options)
    tables = [tables[index] for index in chosen.indexes]
    pairs = [pair for table in tables for pair in table.pairs]
    notes = [*chosen.notes, *(note for pair in pairs for note in pair.notes)]
    notes += [
        f"the sheet {sheet.name} is protected, so its locked cells stay as they are; {_UNPROTECT}"
        for sheet, _, _ in tables
        if sheet.is_protected
    ]
    names = {sheet.member.name: sheet.name for sheet in book.sheets}
    return ParsedFile(
        "xlsx",
        (unit for table in tables for unit in _units(table, chosen.options)),
        (*dict.fromkeys(notes), *book.unread_notes(unread)),
        guess=next((pair.guess for pair in pairs if pair.guess), None),
        locator=partial(member_locator, partial(_rows_of, names)),
    )


def _tables(book: Workbook, options: ReadOptions) -> tuple[list[_Table], list[str]]:
    """And the names of the other sheets. Those without a header count only if none has one."""
    if options.columns:
        return _chosen_tables(book, options.columns), []
    tables, others, errors = [], [], []
    for sheet in book.sheets:
        try:
            if table := _with_header(sheet, options):
                tables.append(table)
            elif next(sheet.values(), None):
                others.append(sheet)
        except HeaderError as error:
            errors.append(FormatError(f"sheet {sheet.name}: {error}"))
            others.append(sheet)
    if errors and not tables:
        raise errors[0]
    tables = tables or [table for sheet in others if (table := _without_header(sheet, options))]
    if not tables:
        raise UnknownFormatError(
            "is a workbook in which no sheet looks like a translation; if one is, add a header "
            "row that names the columns source and target, or their languages"
        )
    read = [table.sheet for table in tables]
    return tables, [sheet.name for sheet in others if sheet not in read]


def _chosen_tables(book: Workbook, choice: ColumnChoice) -> list[_Table]:
    tables = []
    for sheet in (each for each in book.sheets if choice.sheet in ("", each.name)):
        top = islice(sheet.values(), choice.first_row)
        above = [values for row, values in top if row.number < choice.first_row]
        pair = from_choice(choice, above[-1] if above else (), 0)
        tables.append(_Table(sheet, choice.first_row, [_named(pair, sheet)]))
    if not tables:
        raise FormatError(f"has no sheet {choice.sheet}, which the setting columns names")
    return tables


def _with_header(sheet: Sheet, options: ReadOptions) -> _Table | None:
    top = list(islice(sheet.values(), headers.MAX_TITLE_ROWS + 1))
    if (found := headers.find_pairs([values for _, values in top], options)) is None:
        return None
    last, pairs = found
    return _Table(sheet, top[last][0].number + 1, [_named(pair, sheet) for pair in pairs])


def _without_header(sheet: Sheet, options: ReadOptions) -> _Table | None:
    """Most workbooks are no translations, so this one must look like one, or be said to be."""
    sample = list(islice(sheet.values(), _SAMPLE_ROWS))
    start = next((i for i, (_, row) in enumerate(sample) if sum(map(bool, row)) > 1), len(sample))
    width = max(len(row) for _, row in sample)
    rows = [row + [""] * (width - len(row)) for _, row in sample[start:]]
    is_named = any(options.wanted()) and not options.fallback
    try:
        pair = from_content(rows, replace(options, unasked=not is_named))
    except FormatError:
        return None
    return _Table(sheet, sample[start][0].number, [_named(pair, sheet)])


def _named(pair: Columns, sheet: Sheet) -> Columns:
    return pair._replace(languages=sheet.languages(*pair.languages))


def _units(table: _Table, options: ReadOptions) -> Iterator[Unit]:
    sheet, shift = table.sheet, table.sheet.member.start
    pairs = [pair._replace(languages=options.languages(*pair.languages)) for pair in table.pairs]
    for number, span in sheet.rows():
        if number >= table.first_row:
            reader = _RowReader(sheet, pairs, number)
            yield Unit(span.start + shift, span.end + shift, f"{sheet.name}!", reader, sheet.name)


@dataclass(frozen=True, slots=True)
class _RowReader:
    sheet: Sheet
    pairs: list[Columns]
    number: int

    def __call__(self, xml: str) -> list[Entry]:
        row = parse_unit(xml, "row", self.sheet.prefix)
        nodes = cell_nodes(row)
        return [entry for pair in self.pairs if (entry := self._entry(xml, row, nodes, pair))]

    def _entry(self, xml: str, row: Node, nodes: dict[int, Node], pair: Columns) -> Entry | None:
        def cell(column: int) -> Cell | None:
            return read_cell(xml, nodes[column], self.sheet.strings) if column in nodes else None

        def value(column: int) -> str:
            return plain_text(cell(column)).text

        source, target = cell(pair.source), cell(pair.target)
        if source is None or not source.text.strip():
            return None
        if self.sheet.is_covered(pair.target, self.number):
            return None  # A heading across the table.
        style = self.sheet.style(row, pair.target, target.node if target else None)
        refusal = self._refusal(target, style)
        write = partial(self._write, xml, row, pair.target, target, style, refusal)
        entry = Entry(
            f"{column_name(pair.target)}{self.number}",
            row.span,
            plain_text(source),
            plain_text(target),
            pair.languages,
            Writer(partial(checked_text, "a workbook"), write),
            locked=refusal is not None,
            translatable=source.is_text and (target is None or target.is_text),
        )
        entry.key = (*map(value, pair.keys), pair.topic, entry.source.text)
        pair.describe(entry, value)
        return entry

    def _refusal(self, target: Cell | None, style: str) -> str | None:
        if target and target.is_formula:
            return "the cell holds a formula, which is never overwritten"
        if target and not target.is_text:
            return "the cell holds a number or a date, and no text"
        if self.sheet.is_locked(style):
            return f"the cell is locked; {_UNPROTECT}"
        return None

    def _write(
        self,
        xml: str,
        row: Node,
        column: int,
        cell: Cell | None,
        style: str,
        refusal: str | None,
        edits: list[Edit],
    ) -> list[Edit]:
        if refusal:
            raise EditError(refusal)
        prefix = self.sheet.prefix
        string = edited_string(cell.runs if cell else (), edits, prefix)
        if cell:
            node = cell.node
            tag = apply_edits(xml[: node.inner_start], node.set("t", "inlineStr"))[node.start :]
            return [Edit(node.start, node.end, f"{tag.rstrip('/>')}>{string}</{prefix}c>")]
        before = [node.end for index, node in cell_nodes(row).items() if index < column]
        place = max(before, default=row.inner_start)
        styled = f' s="{style}"' if style.isdecimal() else ""
        tag = f'<{prefix}c r="{column_name(column)}{self.number}"{styled} t="inlineStr">'
        return [Edit(place, place, f"{tag}{string}</{prefix}c>")]


def _rows_of(names: dict[str, str], member: Member) -> Locator:
    rows = list(numbered_rows(member.text))

    def locate(offset: int) -> Place:
        number = rows[bisect_right(rows, offset, key=lambda row: row.span.start) - 1].number
        return Place(number, f"sheet {names[member.name]}, row {number}")

    return locate


EXCEL = Format(("Excel",), (".xlsx", ".xlsm"), lambda file: is_workbook(file.text), _read)
