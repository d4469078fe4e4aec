"""Glossaries as spreadsheets save them: a row for each concept."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from apeqe_core.formats.newlines import line_number
from apeqe_core.formats.table.cells import Dialect, has_stray_quote
from apeqe_core.glossary.columns import Column, Holds, from_header, without_header
from apeqe_core.glossary.entries import (
    SOURCE,
    TARGET,
    Contents,
    GlossaryError,
    Status,
    Term,
    read_flag,
    read_status,
    read_word_class,
    term_text,
    unknown_statuses,
)

_DELIMITERS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?[ \t;,]*(?=[\r\n])', re.IGNORECASE)
_SYNONYM_BREAK = re.compile(r"[|;\r\n](?![^()]*\))| / ")
_SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 10


def read_table(text: str) -> Contents:
    hint = _EXCEL_HINT.match(text)
    start = hint.end() if hint else 0
    dialects = map(Dialect, hint[1] if hint else _DELIMITERS)
    dialect = max(dialects, key=lambda each: _fit(text, start, each))
    _require_closed_quotes(text, start, dialect)
    rows = list(_rows(text, start, dialect))
    first, columns = _header(rows)
    if not columns:
        rows = [row for row in rows if not row[0].startswith("#")]
        if rows and 2 * sum(len(row) > 1 for row in rows) <= len(rows):
            raise GlossaryError("has only one column, and needs the source and the target term")
        columns = without_header(rows)
    unknown: list[str] = []
    entries = [tuple(_terms(row, columns, unknown)) for row in rows[first:]]
    languages = dict.fromkeys(column.language for column in columns)
    if list(languages) == [SOURCE]:
        raise GlossaryError("its header names no target column")
    ordered = sorted(languages, key=lambda language: language == TARGET)
    return Contents(tuple(filter(None, entries)), tuple(ordered), unknown_statuses(unknown))


def _rows(text: str, start: int, dialect: Dialect) -> Iterator[list[str]]:
    for _, cells in dialect.rows(text, start):
        values = (text[cell.start : cell.end] for cell in cells)
        yield [value.replace('""', '"').strip() for value in values]


def _fit(text: str, start: int, dialect: Dialect) -> tuple[bool, int]:
    rows = list(islice(_rows(text, start, dialect), _SAMPLE_ROWS))
    return bool(_header(rows)[1]), sum(len(row) > 1 for row in rows)


def _require_closed_quotes(text: str, start: int, dialect: Dialect) -> None:
    for _, cells in dialect.rows(text, start) if '"' in text and dialect.delimiter != "\t" else ():
        for cell in cells:
            if has_stray_quote(text, cell) and text.count('"', cell.start, cell.end) % 2:
                place = line_number(text, cell.start)
                raise GlossaryError(f"line {place}: a quoted cell lacks its closing quote")


def _header(rows: Sequence[Sequence[str]]) -> tuple[int, list[Column]]:
    """Where the entries start, and the columns. Only titles of one cell may stand above it."""
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        if sum(map(bool, row)) > 1:
            columns = from_header(row)
            if columns or not row[0].startswith("#"):
                return (index + 1 if columns else 0), columns
    return 0, []


def _terms(row: Sequence[str], columns: Sequence[Column], unknown: list[str]) -> Iterator[Term]:
    cells = {column: row[column.place] for column in columns if column.place < len(row)}
    classes = (read_word_class(cell) for c, cell in cells.items() if c.holds is Holds.WORD_CLASS)
    word_class = next(filter(None, classes), None)
    for column, cell in cells.items():
        if column.holds is Holds.TERMS:
            status = _status(column, cells, unknown) if cell else None
        elif column.holds is Holds.SYNONYMS:
            status = Status.ADMITTED if read_flag(cell) is None else None
        elif column.holds is Holds.FORBIDDEN:
            status = Status.FORBIDDEN if read_flag(cell) is None else None
        else:
            continue
        for written in _SYNONYM_BREAK.split(cell[:2000]):
            if status and (text := term_text(written)):
                yield Term(text, column.language, status, word_class)


def _status(terms: Column, cells: dict[Column, str], unknown: list[str]) -> Status | None:
    """Of two columns in one language, each has the status that follows it."""
    own = [column for column in cells if column.language == terms.language]
    rivals = [c.place for c in own if c.holds is Holds.TERMS and c != terms]
    about = [
        column
        for column in own
        if not any(terms.place < rival < column.place for rival in rivals)
        and (column.place > terms.place or not rivals)
    ]
    if any(column.holds is Holds.FORBIDDEN and read_flag(cells[column]) for column in about):
        return Status.FORBIDDEN
    label = next((cells[column] for column in about if column.holds is Holds.STATUS), "")
    status = read_status(label)
    if status is None:
        unknown.append(label)
    return status
