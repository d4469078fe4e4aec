"""The quoted strings of a PO file, and their escapes."""

import codecs
import re
from collections.abc import Sequence

from apeqe_core.formats.errors import EditError, cannot_hold
from apeqe_core.formats.mapped import MappedText, TextBuilder
from apeqe_core.formats.units import Malformed
from apeqe_core.pairs import Pair
from apeqe_core.spans import Span

_NAMED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPED = str.maketrans({character: f"\\{name}" for name, character in _NAMED.items()})
_BYTE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+))")
_RESERVED = re.compile("[\0\x04]")
"""gettext ends a string with the first, and a context with the second."""


def read_strings(unit: str, strings: Sequence[Span], charset: str) -> MappedText:
    """Joins the contents of neighbouring strings."""
    builder = TextBuilder(unit, strings[-1].start)
    for string in strings:
        position = string.start
        while (backslash := unit.find("\\", position, string.end)) >= 0:
            builder.literal(position, backslash)
            character, position = _read_escape(unit, backslash, charset)
            builder.escape(backslash, position, character)
        builder.literal(position, string.end)
    return builder.build()


def _read_escape(unit: str, start: int, charset: str) -> tuple[str, int]:
    if character := _NAMED.get(unit[start + 1]):
        return character, start + 2
    # Numeric escapes are bytes, so one character may take several of them.
    decoder = codecs.getincrementaldecoder(charset)()
    end = start
    while byte := _BYTE.match(unit, end):
        end = byte.end()
        try:
            character = decoder.decode(bytes([int(byte[1], 8) if byte[1] else int(byte[2], 16)]))
        except ValueError:
            break
        if len(character) == 1:
            return character, end
    raise Malformed(start, max(end, start + 2), "a backslash starts no valid escape")


def escape(text: str, _cdata: bool) -> str:
    if reserved := _RESERVED.search(text):
        raise cannot_hold("a PO file", reserved[0])
    return text.translate(_ESCAPED)


def check_fix(pair: Pair, fixed: str) -> None:
    """Refuses a fix after which msgfmt would reject the entry for its line breaks."""

    def edges(text: str) -> tuple[bool, bool]:
        return text.startswith("\n"), text.endswith("\n")

    if fixed and edges(pair.source) == edges(pair.target) != edges(fixed):
        raise EditError("gettext needs a line break at the start or end only if the source has one")
