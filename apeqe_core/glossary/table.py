"""Glossaries as spreadsheets save them: a row for each concept."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from apeqe_core.formats.newlines import line_number
from apeqe_core.formats.table.rows import Row, Table, candidate_tables
from apeqe_core.glossary.columns import Column, ColumnKind, from_header, without_header
from apeqe_core.glossary.entries import (
    EITHER,
    SOURCE,
    TARGET,
    Contents,
    GlossaryError,
    Status,
    Term,
    read_word_class,
    squeezed,
    term_text,
)
from apeqe_core.glossary.statuses import (
    implied_status,
    read_flag,
    term_status,
    unknown_statuses,
)

_SYNONYM_BREAK = re.compile(r"[|;\r\n](?![^()]*\))| / ")
_SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 10
_WITH_TERMS = (ColumnKind.TERMS, ColumnKind.SYNONYMS, ColumnKind.FORBIDDEN)


def read_table(text: str) -> Contents:
    rows: list[list[str]] = []
    for found in max(candidate_tables(text), key=_fit).rows():
        if found.unclosed:
            place = line_number(text, found.unclosed.start)
            raise GlossaryError(f"line {place}: a quoted cell lacks its closing quote")
        rows.append(_stripped(found))
    first, columns = _header(rows)
    if not columns:
        rows = [row for row in rows if not row[0].startswith("#")]
        if rows and 2 * sum(len(row) > 1 for row in rows) <= len(rows):
            raise GlossaryError("has only one column, and needs the source and the target term")
        columns = without_header(rows)
    unknown: list[str] = []
    entries = [tuple(_terms(row, columns, unknown)) for row in rows[first:]]
    languages = dict.fromkeys(column.language for column in columns if column.kind in _WITH_TERMS)
    languages.pop(EITHER, None)
    if list(languages) == [SOURCE]:
        raise GlossaryError("its header names no target column")
    ordered = sorted(languages, key=lambda language: language == TARGET)
    return Contents(tuple(filter(None, entries)), tuple(ordered), unknown_statuses(unknown))


def _stripped(row: Row) -> list[str]:
    return [value.strip() for value in row.values]


def _fit(table: Table) -> tuple[bool, int]:
    rows = [_stripped(row) for row in islice(table.rows(), _SAMPLE_ROWS)]
    return bool(_header(rows)[1]), sum(len(row) > 1 for row in rows)


def _header(rows: Sequence[Sequence[str]]) -> tuple[int, list[Column]]:
    """Where the entries start, and the columns. Only titles of one cell may stand above it."""
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        if sum(map(bool, row)) > 1:
            columns = from_header(row, rows[index + 1 : _SAMPLE_ROWS])
            if columns or not row[0].startswith("#"):
                return (index + 1 if columns else 0), columns
    return 0, []


def _terms(row: Sequence[str], columns: Sequence[Column], unknown: list[str]) -> Iterator[Term]:
    cells = {
        column: row[column.place]
        for column in columns
        if column.place < len(row) and row[column.place]
    }
    classes = (
        read_word_class(cell) for c, cell in cells.items() if c.kind is ColumnKind.WORD_CLASS
    )
    word_class = next(filter(None, classes), None)
    labels = {p: cell for c, cell in cells.items() if c.kind is ColumnKind.STATUS for p in c.about}
    implied = _implied(cells)
    for column, cell in cells.items():
        if column.kind is ColumnKind.TERMS:
            own = (status for other, status in implied.items() if column.place in other.about)
            status = term_status(labels.get(column.place, ""), own, unknown)
        elif column.kind is ColumnKind.SYNONYMS:
            status = Status.ADMITTED if read_flag(cell) is None else None
        elif column.kind is ColumnKind.FORBIDDEN:
            status = Status.FORBIDDEN if read_flag(cell) is None else None
        else:
            continue
        for written in _SYNONYM_BREAK.split(cell[:2000]):
            if status and (text := term_text(written)):
                yield Term(text, column.language, status, word_class)


def _implied(cells: dict[Column, str]) -> dict[Column, Status]:
    """What a row's flags and remarks say of its terms."""
    found = {}
    for column, cell in cells.items():
        may_tell = (
            column.kind in (ColumnKind.STATUS, ColumnKind.REMARK) or read_flag(cell) is not None
        )
        status = implied_status(column.name, cell) if column.about and may_tell else None
        terms = (squeezed(text) for other, text in cells.items() if other.kind is ColumnKind.TERMS)
        # The entry for "obsolete" may have that for its key.
        if status is None or (column.kind is ColumnKind.REMARK and squeezed(cell) in terms):
            continue
        if column.is_ambiguous and status is Status.FORBIDDEN:
            raise GlossaryError(
                f"column {column.place + 1} ({column.name[:40]!r}) forbids a term, but stands "
                "between several languages; name its language in its title, as in 'status de', "
                "or make it the last column if it is about the whole row"
            )
        found[column] = status
    return found
