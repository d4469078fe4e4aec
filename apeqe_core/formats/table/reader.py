"""Finds a table's delimiter and header, and reads each row as one segment."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

from apeqe_core.formats import limits
from apeqe_core.formats.errors import cannot_hold
from apeqe_core.formats.newlines import NEWLINE, line_number
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.table import columns
from apeqe_core.formats.table.cells import (
    Cell,
    Dialect,
    cell_value,
    has_stray_quote,
    read_cell,
    unpadded,
)
from apeqe_core.formats.table.formulas import formula_faults
from apeqe_core.formats.table.headers import MAX_TITLE_ROWS, find_header
from apeqe_core.formats.table.rows import Table, candidate_tables
from apeqe_core.formats.units import (
    SAMPLE_LENGTH,
    Entry,
    Format,
    Malformed,
    ParsedFile,
    TextFile,
    Unit,
    Writer,
)
from apeqe_core.formats.unsupported import kind_by_content
from apeqe_core.pairs import Languages
from apeqe_core.spans import Edit, Span, apply_edits

_SAMPLE_ROWS = 200
_SUFFIXES = (".csv", ".tsv", ".tab")


class _Sample(NamedTuple):
    """The first rows, as one delimiter cuts them."""

    table: Table
    spans: list[Span]
    rows: list[list[str]]
    header: int | None
    regularity: float
    """The share of rows that have the usual number of cells, if that is more than one."""
    width: int

    def rank(self) -> tuple[bool, bool, float, bool]:
        tabbed = self.table.dialect.delimiter == "\t" and self.regularity >= 0.5
        return self.header is not None, tabbed, self.regularity, self.width == 2


def _recognises(file: TextFile) -> bool:
    tables = candidate_tables(file.text[:SAMPLE_LENGTH]) if file.suffix in _SUFFIXES else []
    return any(_sample(table, MAX_TITLE_ROWS).header is not None for table in tables)


def _guess(file: TextFile, options: ReadOptions) -> ParsedFile | None:
    expected = file.suffix in _SUFFIXES
    if kind_by_content(file.text, may_be_table=expected):
        return None
    sample = _best_sample(file.text)
    is_table = (
        expected
        or sample.table.is_declared
        or sample.header is not None
        or _has_two_columns(sample)
    )
    return _parse(file.text, sample, options) if is_table else None


def _read(file: TextFile, options: ReadOptions) -> ParsedFile:
    return _parse(file.text, _best_sample(file.text), options)


def first_rows(text: str) -> list[list[str]]:
    return _best_sample(text).rows


def _best_sample(text: str) -> _Sample:
    return max(map(_sample, candidate_tables(text[:SAMPLE_LENGTH])), key=_Sample.rank)


def _parse(text: str, sample: _Sample, options: ReadOptions) -> ParsedFile:
    start, dialect = sample.table.start, sample.table.dialect
    tabbed = dialect.delimiter == "\t"
    padded = False
    notes: tuple[str, ...] = ()
    if choice := options.columns:
        above = sample.rows[: choice.first_row - 1]
        width = max(map(len, sample.rows), default=0)
        chosen = columns.from_choice(choice, above[-1] if above else (), width)
        start = sample.spans[len(above) - 1].end if above else start
    elif sample.header is not None:
        header = sample.rows[sample.header]
        chosen = columns.from_header(header, options)
        start = sample.spans[sample.header].end
        padded = any(title != title.strip(" ") for title in header)
        if any(_filled(row) > 1 for row in sample.rows[: sample.header]):
            notes = (f"the rows above the header in line {line_number(text, start)} are not read",)
    else:
        chosen = columns.from_content(sample.rows, options)
        if titles := next(index for index, row in enumerate(sample.rows) if len(row) > 1):
            start = sample.spans[titles].start
            notes = (f"the text above the table in line {line_number(text, start)} is not read",)
    if '"' not in text:
        limits.check_count(len(re.findall(r"[^\r\n][\r\n]", text)) - MAX_TITLE_ROWS)
    reader = _RowReader(dialect, chosen, options.languages(*chosen.languages), padded)
    units = (
        Unit(span.start, span.end, str(number), reader)
        for number, (span, _) in enumerate(dialect.rows(text, start), 1)
    )
    kind = "tsv" if tabbed else "csv"
    is_alone = partial(_is_self_contained, dialect, sample.spans[-1].end if sample.spans else 0)
    return ParsedFile(
        kind, units, notes + chosen.notes, guess=chosen.guess, is_self_contained=is_alone
    )


def _is_self_contained(dialect: Dialect, sample_end: int, start: int, row: str) -> bool:
    """The first rows decide how all are read, and a stray quote may close further down."""
    found = list(dialect.rows(row, 0))
    if start <= sample_end or [span for span, _ in found] != [Span(0, len(row))]:
        return False
    return not any(has_stray_quote(row, cell) for cell in found[0][1])


def _sample(table: Table, length: int = _SAMPLE_ROWS) -> _Sample:
    found = list(islice(table.rows(), length))
    rows = [row.values for row in found]
    sound = [r.values for r in found if not any(has_stray_quote(table.text, c) for c in r.cells)]
    counted = rows if table.dialect.delimiter == "\t" else sound
    widths = Counter(len(row) for row in counted if len(row) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    spans = [row.span for row in found]
    return _Sample(table, spans, rows, find_header(rows), count / max(len(rows), 1), width)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _has_two_columns(sample: _Sample) -> bool:
    """Unlike code that is indented with tabs."""
    is_tabbed = sample.table.dialect.delimiter == "\t" and bool(sample.rows)
    return is_tabbed and all(len(row) > 1 and row[0].strip() for row in sample.rows)


@dataclass(frozen=True, slots=True)
class _RowReader:
    dialect: Dialect
    columns: columns.Columns
    languages: Languages
    padded: bool
    """Whether spaces around cells only line the columns up."""

    def __call__(self, row: str) -> list[Entry]:
        cells = self._cells(row)
        absent = Cell(len(row), len(row), quoted=False)
        source, target = (
            cells[index] if index < len(cells) else absent for index in self.columns[:2]
        )
        missing = max(self.columns.target + 1 - len(cells), 0)
        finish = list if target.quoted else partial(self._finish_plain, row, target, missing)
        entry = Entry(
            "",
            Span(0, len(row)),
            read_cell(row, source),
            read_cell(row, target),
            self.languages,
            Writer(partial(_escape, target.quoted), finish),
            open_ended=any(has_stray_quote(row, cell) for cell in cells),
        )
        entry.faults = partial(formula_faults, entry.source.text, entry.target.text)
        keys = (cells[index] for index in self.columns.keys if index < len(cells))
        entry.key = (*(row[cell.start : cell.end] for cell in keys), entry.source.text)
        self.columns.describe(entry, lambda i: cell_value(row, cells[i]) if i < len(cells) else "")
        return [entry]

    def _cells(self, row: str) -> list[Cell]:
        cells, end = self.dialect.row(row, 0)
        if end < len(row) or not any(row[cell.start : cell.end].strip() for cell in cells):
            raise Malformed(0, len(row), "this is not one row")
        for index, cell in enumerate(cells):
            if self.dialect.is_unclosed(row, cell):
                raise Malformed(cell.start, cell.end, "a quoted cell lacks its closing quote")
            if index >= self.columns.width and row[cell.start : cell.end].strip():
                message = f"the row has more than {self.columns.width} cells (are quotes missing?)"
                raise Malformed(cell.start, cell.end, message)
        return [unpadded(row, cell) for cell in cells] if self.padded else cells

    def _finish_plain(self, row: str, cell: Cell, missing: int, edits: list[Edit]) -> list[Edit]:
        """Quotes a cell that now needs it, and adds the delimiters before an absent one."""
        value = apply_edits(row[: cell.end], edits)[cell.start :]
        if any('"' in edit.text for edit in edits) or self._needs_quotes(value):
            value = '"' + value.replace('"', '""') + '"'
        elif not missing:
            return edits
        return [Edit(cell.start, cell.end, self.dialect.delimiter * missing + value)]

    def _needs_quotes(self, value: str) -> bool:
        if self.dialect.delimiter in value or NEWLINE.search(value):
            return True
        bare = value.strip(" ")
        if bare.startswith('"') and (bare.endswith('"') or bare.count('"') % 2):
            return True
        return self.padded and bare != value


def _escape(quoted: bool, text: str, _cdata: bool) -> str:
    if unwritable := next((each for each in text if each in "\r\0"), None):
        raise cannot_hold("a table", unwritable)
    return text.replace('"', '""') if quoted else text


TABLE = Format(("CSV", "TSV"), _SUFFIXES, _recognises, _read, _guess)
