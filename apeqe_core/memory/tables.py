"""Tables of source, MT and target: those that users bring, and a memory's export."""

import contextlib
import csv
import io
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from apeqe_core.formats import FormatError, ReadOptions
from apeqe_core.formats.archive.choosing import choose_by_language
from apeqe_core.formats.encodings import decode
from apeqe_core.formats.newlines import line_number
from apeqe_core.formats.office.workbook import Workbook, is_workbook
from apeqe_core.formats.opening import read_bytes
from apeqe_core.formats.segments import has_text
from apeqe_core.formats.table.columns import read_header
from apeqe_core.formats.table.headers import MAX_TITLE_ROWS
from apeqe_core.formats.table.rows import Table, candidate_tables
from apeqe_core.formats.unpacking import Archive, is_archive
from apeqe_core.memory.lessons import Lesson
from apeqe_core.memory.past_jobs import PastJob
from apeqe_core.pairs import Languages, Pair

_EXPORT_HEADER = ["source", "mt", "target", "source_lang", "target_lang"]
_ROLES = ("source", "mt", "target")
_SAMPLE_ROWS = 50
_ADVICE = "for a post-edited file of another kind, name its MT with --from"
_TABLE = f"a table with the columns source, mt and target; {_ADVICE}"


class _Layout(NamedTuple):
    columns: Sequence[int]
    width: int
    languages: Languages = Languages()


def export_table(lessons: Iterable[Lesson]) -> bytes:
    """CSV that a spreadsheet opens as text, and that `read_table` reads back."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    writer.writerow(_EXPORT_HEADER)
    writer.writerows([*map(_guarded, each.written), *each.languages] for each in lessons)
    return table.getvalue().replace("\0", "\ufffd").encode("utf-8-sig", "replace")


def _guarded(text: str) -> str:
    """A spreadsheet may take what does not start with a letter for a formula, number or date."""
    return text if text[:1].isalpha() else f"'{text}"


def read_table(path: Path, options: ReadOptions) -> PastJob:
    try:
        data = read_bytes(path)
        if is_archive(data):
            return _from_workbook(Archive(data).text, options)
        decoded = decode(data, options.encoding)
        job = _parse(decoded.text, options)
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None
    if decoded.guessed:
        job.notes.append(
            f"was read as {decoded.encoding}; if that is wrong, name the encoding with --encoding"
        )
    return job


def _parse(text: str, options: ReadOptions) -> PastJob:
    table = max(candidate_tables(text), key=_fitness)
    if not any(_fitness(table)):
        raise FormatError(f"is not {_TABLE}")
    rows = list(_rows(table))
    header = rows[0][1]
    is_export = header == _EXPORT_HEADER
    layout = _from_header(header)
    job = PastJob()
    for at, row in rows[layout is not None :]:
        columns, width, languages = layout or _Layout(range(3), 3)
        if row is None or len(row) <= max(columns) or any(map(str.strip, row[width:])):
            fault = f"has {len(row)} cells, not {width}" if row else "lacks a closing quote"
            raise FormatError(f"line {line_number(text, at)}: the row {fault}; nothing was learnt")
        source, mt, target = (row[column] for column in columns)
        if is_export:
            source, mt, target = (cell.removeprefix("'") for cell in (source, mt, target))
            languages = Languages(*row[3:5])
        _add(job, Pair(source, mt, *options.languages(*languages)), target)
    return job


def _add(job: PastJob, mt: Pair, target: str) -> None:
    if all(map(has_text, (mt.source, mt.target, target))):
        job.post_edits.append((mt, target))
    else:
        job.passed_over.append("empty")


def _from_workbook(text: str, options: ReadOptions) -> PastJob:
    """Each sheet whose header names the three columns."""
    if not is_workbook(text):
        raise FormatError(f"is not {_TABLE}")
    book, job = Workbook(text), PastJob()
    unread, tables = [], []
    for sheet in book.sheets:
        rows = [values for _, values in sheet.values()]
        if found := _below_header(rows):
            layout, below = found
            tables.append((layout._replace(languages=sheet.languages(*layout.languages)), below))
        elif rows:
            unread.append(sheet.name)
    if not tables:
        raise FormatError(f"is not {_TABLE}")
    chosen = choose_by_language([layout.languages[1] for layout, _ in tables], options)
    for (columns, width, languages), rows in (tables[index] for index in chosen.indexes):
        for row in rows:
            source, mt, target = ((row + [""] * width)[column] for column in columns)
            _add(job, Pair(source, mt, *chosen.options.languages(*languages)), target)
    job.notes += book.unread_notes(unread)
    return job


def _below_header(rows: list[list[str]]) -> tuple[_Layout, list[list[str]]] | None:
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        with contextlib.suppress(FormatError):
            if layout := _from_header(row):
                return layout, rows[index + 1 :]
    return None


def _rows(table: Table) -> Iterable[tuple[int, list[str] | None]]:
    """Where each row starts, and its cells. None for those of a row with an open quote."""
    return ((row.span.start, None if row.unclosed else row.values) for row in table.rows())


def _fitness(table: Table) -> tuple[bool, float]:
    """Whether the first row is a header, and the share of rows with three cells if most have."""
    rows = [row or [] for _, row in islice(_rows(table), _SAMPLE_ROWS)]
    share = sum(len(row) == len(_ROLES) for row in rows) / max(len(rows), 1)
    return bool(rows and read_header(rows[0])), share if share >= 0.5 else 0.0


def _from_header(row: list[str] | None) -> _Layout | None:
    titles = read_header(row or [])
    if not (row and titles):
        return None
    # Titles that are only languages name the source and the target, in this order.
    unnamed = [title for title in titles if title.role is None]
    chosen = []
    for role in _ROLES:
        named = [title for title in titles if title.role == role]
        if not named and role != "mt" and unnamed:
            named = [unnamed.pop(0)]
        if len(named) != 1:
            count = "more than one" if named else "no"
            raise FormatError(f"its header names {count} {role} column; {_ADVICE}")
        chosen += named
    source, mt, target = chosen
    languages = Languages(source.language, target.language or mt.language)
    return _Layout([title.column for title in chosen], len(row), languages)
