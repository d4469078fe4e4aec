"""The values of a JSON text with their places, also where it has comments or is half typed."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from apeqe_core.formats import limits
from apeqe_core.formats.keyed import escapes
from apeqe_core.formats.keyed.catalogue import Key, Value, ValueReader
from apeqe_core.formats.mapped import MappedText
from apeqe_core.formats.units import Malformed, Problem, Writer

_STRING = r'"(?:[^"\\\r\n]++|\\[^\r\n])*+"?'
_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_TOKEN = re.compile(rf'{_STRING}|(?P<comment>{_COMMENT})|[{{}}\[\],]|[^\s\ufeff"{{}}\[\]:,/]++')
_TOLERATED = re.compile(rf"({_STRING})|{_COMMENT}|\A\ufeff|,(?=(?:\s|(?>{_COMMENT}))*+[]}}])")
_SOUND_STRING = re.compile(r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"')
_ESCAPE = re.compile(rf"{escapes.UNICODE}|\\.")
_RESOLVE = partial(escapes.resolve, named=dict(zip("bfnrt", "\b\f\n\r\t", strict=True)))
_WRITER = Writer(escapes.escaper(rf'["\\{escapes.UNPRINTABLE}]'))
_ASCII_WRITER = Writer(escapes.escaper(r'["\\]|[^ -~]'))


class Member(NamedTuple):
    path: Key
    start: int
    end: int
    first: str
    """Its first character, which tells its type."""
    key_start: int | None
    """None in an array."""


def members(text: str) -> Iterator[Member]:
    """Every value. An object or an array comes after all that it holds."""
    holders: list[Member] = []
    counts: list[int] = []
    key: re.Match[str] | None = None
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        if token["comment"]:
            continue
        if first in ",]}":
            key = None
            if first != "," and holders:
                counts.pop()
                yield holders.pop()._replace(end=token.end())
        elif holders and holders[-1].first == "{" and key is None and first not in "[{":
            key = token
        else:
            path: Key = ()
            if holders:
                path = (*holders[-1].path, plain(key[0]) if key else f"[{counts[-1]}]")
                counts[-1] += 1
            member, key = Member(path, *token.span(), first, key and key.start()), None
            if first in "[{":
                holders.append(member)
                counts.append(0)
                limits.check_depth(len(holders))
            else:
                yield member


def plain(string: str) -> str:
    """What a string says, whether or not it is sound."""
    return _ESCAPE.sub(lambda escape: _RESOLVE(escape[0]), string[1:-1])


def first_fault(text: str) -> Problem | None:
    """Comments and a comma after the last member pass, as they do in Chrome and many tools."""
    try:
        json.loads(
            _TOLERATED.sub(lambda found: found[1] or " " * len(found[0]), text), parse_int=str
        )
    except json.JSONDecodeError as error:
        place = max(min(error.pos, len(text) - 1), 0)
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return Problem(place, place + 1, f"not valid JSON: {cause[0].lower()}{cause[1:]}")
    return None


def string_writer(text: str) -> Writer:
    """A file that writes all but ASCII as escapes goes on doing so."""
    uses_escapes = text.isascii() and re.search(r"\\u(?!00[0-7])", text)
    return _ASCII_WRITER if uses_escapes else _WRITER


def string_reader(text: str) -> ValueReader:
    writer = string_writer(text)
    return lambda unit: Value(read_string(unit, 0, len(unit)), writer)


def read_string(unit: str, start: int, end: int) -> MappedText:
    if not _SOUND_STRING.fullmatch(unit, start, end):
        cause = "a string is not closed, or holds a tab or a backslash that starts no escape"
        raise Malformed(start, end, f"not valid JSON: {cause}")
    return escapes.read_escaped(unit, start + 1, end - 1, _ESCAPE, _RESOLVE)
