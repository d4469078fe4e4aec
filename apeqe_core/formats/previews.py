"""The first rows of a table as they stand, from which a user can choose its columns."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from apeqe_core.formats.encodings import decode
from apeqe_core.formats.office.excel import EXCEL
from apeqe_core.formats.office.workbook import Workbook
from apeqe_core.formats.opening import read_bytes
from apeqe_core.formats.table.reader import TABLE, first_rows
from apeqe_core.formats.unpacking import Archive

_ROWS = 8

TABLE_SUFFIXES = frozenset({*EXCEL.suffixes, *TABLE.suffixes})


class Preview(NamedTuple):
    sheet: str
    rows: dict[int, list[str]]
    """By their numbers."""


def preview_tables(path: Path, encoding: str | None = None) -> list[Preview]:
    """One for each sheet, and none for a file of another kind. Raises `FormatError`."""
    suffix = path.suffix.lower()
    if suffix in TABLE.suffixes:
        rows = first_rows(decode(read_bytes(path), encoding).text)[:_ROWS]
        return [Preview("", dict(enumerate(rows, 1)))]
    if suffix not in EXCEL.suffixes:
        return []
    return [
        Preview(sheet.name, {row.number: cells for row, cells in islice(sheet.values(), _ROWS)})
        for sheet in Workbook(Archive(read_bytes(path)).text).sheets
    ]
