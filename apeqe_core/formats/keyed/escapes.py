"""The backslash escapes that resource files have from C and Java."""

import re
from collections.abc import Callable

from apeqe_core.formats.mapped import MappedText, literal_text
from apeqe_core.spans import OBJECT, Edit

UNICODE = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}"
"""One character: a surrogate pair, or a single code."""
UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
"""For a character class."""

_NAMES = {"\n": "n", "\r": "r", "\t": "t"}


def read_escaped(
    unit: str, start: int, end: int, escapes: re.Pattern[str], resolve: Callable[[str], str]
) -> MappedText:
    """`resolve` gives what a match stands for, which may be nothing."""
    text = literal_text(unit, start, end)
    return text.unescaped([Edit(*m.span(), resolve(m[0])) for m in escapes.finditer(text.text)])


def resolve(escape: str, named: dict[str, str]) -> str:
    """Of a match of `UNICODE`, or of a backslash and one character."""
    if len(escape) < 6:
        return named.get(escape[1:], escape[1:])
    codes = bytes.fromhex(escape[2:6] + escape[8:])
    return codes.decode("utf-16-be", "replace").replace(OBJECT, "\ufffd")


def escaper(special: str, letter: str = "u", named: str = "\n\r\t") -> Callable[[str, bool], str]:
    """Writes each match of `special` with a backslash: by its name, as itself, or as codes."""
    pattern = re.compile(special)

    def written(match: re.Match[str]) -> str:
        character = match[0]
        if character in named or "!" <= character <= "~":
            return "\\" + _NAMES.get(character, character)
        codes = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        return "".join(f"\\{letter}{code}" for code in codes)

    return lambda text, _cdata: pattern.sub(written, text)
