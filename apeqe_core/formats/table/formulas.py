"""Cells that a spreadsheet would run rather than show."""

import re
import unicodedata

from apeqe_core.formats.units import Fault

_SIGN = re.compile(r"\s*([-=+@])|(\t)")
_NUMBER = re.compile(r"\s*[-+][\d.,]+\s*%?")
_CALL = re.compile(r"""[A-Za-z]\(\s*"|\w\|['" ]|\w!\$?[A-Z]+\$?\d""")
"""A function with a text for its argument, or a link to another program."""


def formula_faults(source: str, target: str) -> list[Fault]:
    """A translation may start as its source does, such as with the dash of a list."""
    of_source = _signs_of_formula(source)
    return [
        Fault(sign, f"a spreadsheet would run a cell that starts with {sign[0]!r} as a formula")
        for sign in _signs_of_formula(target)
        if sign not in of_source
    ]


def _signs_of_formula(cell: str) -> list[str]:
    cell = unicodedata.normalize("NFKC", cell)
    if not (start := _SIGN.match(cell)) or _NUMBER.fullmatch(cell):
        return []
    sign = start[1] or start[2]
    return [sign, f"{sign}call"] if _CALL.search(cell) else [sign]
