"""A text as a table of values. Jobs, glossaries and the memory's tables are all cut here."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apeqe_core.formats.newlines import content_start
from apeqe_core.formats.table.cells import Cell, Dialect, cell_value
from apeqe_core.spans import Span

_DELIMITERS = "\t;,|"
"""Those least likely to occur in text come first."""
_EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?[ \t;,]*(?=[\r\n])', re.IGNORECASE)


class Row(NamedTuple):
    span: Span
    cells: list[Cell]
    values: list[str]
    unclosed: Cell | None
    """The first cell that lacks its closing quote."""


class Table(NamedTuple):
    text: str
    dialect: Dialect
    start: int
    is_declared: bool
    """Whether a first line for Excel names the delimiter."""

    def rows(self) -> Iterator[Row]:
        """Those that are not blank."""
        for span, cells in self.dialect.rows(self.text, self.start):
            values = [cell_value(self.text, cell) for cell in cells]
            unclosed = (cell for cell in cells if self.dialect.is_unclosed(self.text, cell))
            yield Row(span, cells, values, next(unclosed, None))


def candidate_tables(text: str) -> list[Table]:
    """One for each possible delimiter. What a table is for tells which of them fits best."""
    start = content_start(text)
    if hint := _EXCEL_HINT.match(text, start):
        return [Table(text, Dialect(hint[1]), hint.end(), is_declared=True)]
    return [Table(text, Dialect(each), start, is_declared=False) for each in _DELIMITERS]
