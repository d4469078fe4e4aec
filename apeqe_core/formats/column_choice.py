"""The columns that a user has named, for a table whose header does not tell them."""

import re
from dataclasses import dataclass

_LETTERS = re.compile("[A-Za-z]{1,2}")


@dataclass(frozen=True, slots=True)
class ColumnChoice:
    source: str
    target: str
    """Letters, as a spreadsheet has them."""
    first_row: int = 2
    """Of the segments. The row above it is the header."""
    sheet: str = ""
    """The only one of a workbook to read."""

    def __post_init__(self) -> None:
        if not (_LETTERS.fullmatch(self.source) and _LETTERS.fullmatch(self.target)):
            raise ValueError("source and target must be the letters of columns, such as B")
        if self.source.upper() == self.target.upper():
            raise ValueError("source and target must be different columns")
        if not 1 <= self.first_row <= 100:
            raise ValueError("first_row must be from 1 to 100")

    @property
    def places(self) -> tuple[int, int]:
        """From 0."""
        return _place(self.source), _place(self.target)


def _place(letters: str) -> int:
    *first, last = (ord(letter) - ord("A") for letter in letters.upper())
    return last + sum(26 * (each + 1) for each in first)
