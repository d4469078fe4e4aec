"""Rows and cells, quoted as spreadsheets quote them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apeqe_core.formats.mapped import MappedText, TextBuilder
from apeqe_core.formats.newlines import NEWLINE
from apeqe_core.spans import Span

_QUOTED_ESCAPE = re.compile(r'""|\r\n?')


class Cell(NamedTuple):
    start: int
    end: int
    """The two leave out the quotes of a quoted cell."""
    quoted: bool


class Dialect:
    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        mark = re.escape(delimiter)
        padding = "" if delimiter == "\t" else " *"
        # A cell that starts with a quote but is not well quoted (`"Hi," he said`) is plain.
        self._cell = re.compile(
            rf'{padding}"([^"]*(?:""[^"]*)*)"{padding}(?![^{mark}\r\n])|[^{mark}\r\n]*'
        )

    def row(self, text: str, start: int) -> tuple[list[Cell], int]:
        """The cells of the row that starts at an offset, and its end."""
        cells = []
        while cell := self._cell.match(text, start):
            quoted = cell.start(1) >= 0
            cells.append(Cell(*cell.span(1 if quoted else 0), quoted))
            start = cell.end()
            if not text.startswith(self.delimiter, start):
                break
            start += 1
        return cells, start

    def rows(self, text: str, start: int) -> Iterator[tuple[Span, list[Cell]]]:
        """The rows that are not blank."""
        while start < len(text):
            cells, end = self.row(text, start)
            if any(text[cell.start : cell.end].strip() for cell in cells):
                yield Span(start, end), cells
            newline = NEWLINE.match(text, end)
            start = newline.end() if newline else len(text)

    def is_unclosed(self, text: str, cell: Cell) -> bool:
        """Between tabs, a quote is often just text."""
        is_stray = self.delimiter != "\t" and has_stray_quote(text, cell)
        return is_stray and text.count('"', cell.start, cell.end) % 2 == 1


def has_stray_quote(text: str, cell: Cell) -> bool:
    return not cell.quoted and text[cell.start : cell.end].lstrip(" ").startswith('"')


def unpadded(text: str, cell: Cell) -> Cell:
    if cell.quoted:
        return cell
    value = text[cell.start : cell.end].rstrip(" ")
    end = cell.start + len(value)
    return Cell(end - len(value.lstrip(" ")), end, quoted=False)


def cell_value(text: str, cell: Cell) -> str:
    written = text[cell.start : cell.end]
    return _QUOTED_ESCAPE.sub(_unescaped, written) if cell.quoted else written


def _unescaped(escape: re.Match[str]) -> str:
    return '"' if escape[0] == '""' else "\n"


def read_cell(row: str, cell: Cell) -> MappedText:
    builder = TextBuilder(row, cell.start)
    position = cell.start
    if cell.quoted:
        for escape in _QUOTED_ESCAPE.finditer(row, cell.start, cell.end):
            builder.literal(position, escape.start())
            builder.escape(*escape.span(), _unescaped(escape))
            position = escape.end()
    builder.literal(position, cell.end)
    return builder.build()
