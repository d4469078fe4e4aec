"""Glossaries as spreadsheets save them: a row for each concept."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from apeqe_core.formats.newlines import line_number
from apeqe_core.formats.office.workbook import Workbook
from apeqe_core.formats.table.columns import language_of_name
from apeqe_core.formats.table.headers import repeats_languages
from apeqe_core.formats.table.rows import Table, candidate_tables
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
from apeqe_core.languages import base_language

_SYNONYM_BREAK = re.compile(r"[|;\r\n](?![^()]*\))| / ")
_SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 10
_WITH_TERMS = (ColumnKind.TERMS, ColumnKind.SYNONYMS, ColumnKind.FORBIDDEN)
_STATUS_OF_KIND = {ColumnKind.SYNONYMS: Status.ADMITTED, ColumnKind.FORBIDDEN: Status.FORBIDDEN}


def read_table(text: str) -> Contents:
    rows: list[list[str]] = []
    for found in max(candidate_tables(text), key=_fit).rows():
        if found.unclosed:
            place = line_number(text, found.unclosed.start)
            raise GlossaryError(f"line {place}: a quoted cell lacks its closing quote")
        rows.append(_stripped(found.values))
    return _contents(rows)


def read_workbook(text: str) -> list[Contents]:
    """Sheets that name their languages in the same way make one glossary.

    One without a header counts only if no other has one, as it may be a cover or a list of changes.
    """
    book = Workbook(text)
    sheets = {s.name: [_stripped(row) for _, row in s.values()] for s in book.sheets}
    sheets = {name: rows for name, rows in sheets.items() if rows}
    chosen = [name for name, rows in sheets.items() if _header(rows)[1]]
    chosen = chosen or [name for name, rows in sheets.items() if _has_two_columns(rows)]
    groups: dict[tuple[bool, bool], list[Contents]] = {}
    for name in chosen or list(sheets)[:1]:
        try:
            found = _contents(sheets[name], language_of_name(name))
        except GlossaryError as error:
            raise GlossaryError(f"sheet {name}: {error}") from None
        groups.setdefault((SOURCE in found.languages, TARGET in found.languages), []).append(found)
    first, *others = [_merged(group) for group in groups.values()] or [Contents((), (), ())]
    unread = book.unread_notes([name for name in sheets if name not in chosen])
    return [first._replace(notes=first.notes + unread), *others]


def _merged(parts: Sequence[Contents]) -> Contents:
    entries = tuple(entry for part in parts for entry in part.entries)
    languages = dict.fromkeys(language for part in parts for language in part.languages)
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    return Contents(entries, tuple(languages), tuple(notes))


def _has_two_columns(rows: Sequence[Sequence[str]]) -> bool:
    return 2 * sum(len(row) > 1 for row in rows) > len(rows)


def _contents(rows: list[list[str]], target: str | None = None) -> Contents:
    """`target` is the language that the table's own name gives its target."""
    first, columns = _header(rows)
    if not columns:
        rows = [row for row in rows if not row[0].startswith("#")]
        if rows and not _has_two_columns(rows):
            raise GlossaryError("has only one column, and needs the source and the target term")
        columns = without_header(rows)
    if target and all(column.language != target for column in columns):
        columns = [c._replace(language=target) if c.language == TARGET else c for c in columns]
    unknown: list[str] = []
    entries = [tuple(_terms(row, columns, unknown)) for row in rows[first:]]
    languages = dict.fromkeys(column.language for column in columns if column.kind in _WITH_TERMS)
    languages.pop(EITHER, None)
    if list(languages) == [SOURCE]:
        raise GlossaryError("its header names no target column")
    ordered = sorted(languages, key=lambda language: language == TARGET)
    return Contents(tuple(filter(None, entries)), tuple(ordered), unknown_statuses(unknown))


def _stripped(values: Sequence[str]) -> list[str]:
    return [value.strip() for value in values]


def _fit(table: Table) -> tuple[bool, int]:
    rows = [_stripped(row.values) for row in islice(table.rows(), _SAMPLE_ROWS)]
    return bool(_header(rows)[1]), sum(len(row) > 1 for row in rows)


def _header(rows: Sequence[Sequence[str]]) -> tuple[int, list[Column]]:
    """Where the entries start, and the columns."""
    below_data = False
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        if sum(map(bool, row)) > 1:
            columns = from_header(row, rows[index + 1 : _SAMPLE_ROWS])
            if columns and (not below_data or _is_plain_header(columns)):
                has_codes = index + 1 < len(rows) and repeats_languages(row, rows[index + 1])
                return index + 1 + has_codes, columns
            below_data |= not row[0].startswith("#")
    return 0, []


def _is_plain_header(columns: Sequence[Column]) -> bool:
    """Below other rows, "it" and "es" are more likely an entry than two languages."""
    sides = {column.language for column in columns if column.kind is ColumnKind.TERMS}
    has_english = len(sides) > 1 and "en" in map(base_language, sides)
    return has_english or sides == {SOURCE, TARGET}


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
    listed = _pop_listed_statuses(cells)
    labels = {p: cell for c, cell in cells.items() if c.kind is ColumnKind.STATUS for p in c.about}
    implied = _implied(cells)
    for column, cell in cells.items():
        if column.kind is ColumnKind.TERMS:
            own = [status for other, status in implied.items() if column.place in other.about]
            labelled = listed.get(column) or [(cell, labels.get(column.place, ""))]
            parts = [(part, term_status(label, own, unknown)) for part, label in labelled]
        elif column.kind in _STATUS_OF_KIND and read_flag(cell) is None:
            parts = [(cell, _STATUS_OF_KIND[column.kind])]
        else:
            continue
        for part, status in parts:
            for written in _SYNONYM_BREAK.split(part[:2000]):
                if status and (text := term_text(written)):
                    yield Term(text, column.language, status, word_class)


def _pop_listed_statuses(cells: dict[Column, str]) -> dict[Column, list[tuple[str, str]]]:
    """Each synonym with its own, where a cell lists them as in `Approved|Not approved`."""
    listed = {}
    for column in [each for each in cells if each.kind is ColumnKind.STATUS and each.about]:
        labels = cells[column].split("|")
        terms = next((each for each in cells if each.place == column.about[-1]), None)
        if terms and 1 < len(labels) <= cells[terms].count("|") + 1:
            listed[terms] = list(zip_longest(cells[terms].split("|"), labels, fillvalue=""))
            del cells[column]
    return listed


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
