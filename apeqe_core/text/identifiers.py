"""Names from code that a translation copies, such as `wp-content`, `file_name` or `contentType`.

Their shape alone proves nothing, since `e-mail` and `iPhone` have it too. So they stay in the
running text, and count only where both sides have the very same one.
"""

import re
from typing import NamedTuple

from apeqe_core.spans import Span

_TOKEN = re.compile(r"[A-Za-z0-9_]+(?:[-.:][A-Za-z0-9_]+|::\w+)*", re.ASCII)
_CODE_SHAPE = re.compile(
    r"""
    .*[A-Za-z0-9]_ | _+[A-Za-z]                         # snake_case
  | .*[a-z][A-Z]                                        # camelCase
  | [a-z][a-z0-9]*(?:-[a-z0-9]+)+$                      # kebab-case
  | X-[A-Z] | .*[A-Za-z]{2}(?:\.|::?)[A-Za-z]{2}        # X-Header, dotted.name
    """,
    re.VERBOSE,
)
_IN_CODE = re.compile(
    r"""
    (?<=\]\[)\w+(?=\]) | (?<=^\[)\w+(?=\]:)             # [text][label], [label]: address
  | (?<=\[\[)\w+(?=\]\]) | (?<=\[)\w+(?=\ \w+=)         # [[page]], [shortcode id=1]
  | (?<=\ -)\w+ | \b\w++(?=\[\w*\])                     # -flag, list[0]
    """,
    re.VERBOSE | re.ASCII,
)
"""Plain words that their surroundings show to be names."""
_PART_START = re.compile(r"^|(?<=-)")
_PART_END = re.compile(r"$|(?=[-:])")
_MOST_PARTS = 8


class Identifiers(NamedTuple):
    """Spans of each side's running text."""

    source: tuple[Span, ...] = ()
    target: tuple[Span, ...] = ()


def find_identifiers(source: str, target: str) -> Identifiers:
    in_code = {match.span() for match in _IN_CODE.finditer(source)}
    named = [
        match
        for match in _TOKEN.finditer(source)
        if (match.span() in in_code or _CODE_SHAPE.match(match[0])) and _stands_alone(match, source)
    ]
    if not named:
        return Identifiers()
    names = {match[0] for match in named}
    copies = [span for match in _TOKEN.finditer(target) if (span := _copy_in(match, names))]
    copied = {span.of(target) for span in copies}
    originals = (Span(*match.span()) for match in named if match[0] in copied)
    return Identifiers(tuple(originals), tuple(copies))


def _stands_alone(match: re.Match[str], text: str) -> bool:
    """Not the ASCII part of a word such as `après-midi`."""
    neighbours = text[max(0, match.start() - 1) : match.start()] + text[match.end() :][:1]
    return not any(sign.islower() or sign.isupper() for sign in neighbours)


def _copy_in(token: re.Match[str], names: set[str]) -> Span | None:
    """A copy may be part of a compound, or take an ending: `wp-content-Ordner`, `wp-content:n`."""
    starts, ends = (
        [token.start() + edge.start() for edge in pattern.finditer(token[0])][:_MOST_PARTS]
        for pattern in (_PART_START, _PART_END)
    )
    spans = (Span(start, end) for start in starts for end in (token.end(), *reversed(ends)))
    return next((span for span in spans if span.of(token.string) in names), None)
