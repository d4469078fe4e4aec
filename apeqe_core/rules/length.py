"""A translation fits the limit that its file sets, and is about as long as its source."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from apeqe_core.findings import Finding, Kind
from apeqe_core.pairs import LengthLimit, Pair
from apeqe_core.rules.rule import Family, Item, Rule, Severity, end_of
from apeqe_core.spans import OBJECT
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.scripts import HAN_AND_KANA, HANGUL

_TOO_LONG = Rule(
    "too-long",
    Kind.LENGTH,
    Severity.ERROR,
    "More characters or bytes than the file allows",
    message="The translation has {found}.",
)
_UNUSUAL = Rule(
    "length-unusual",
    Kind.LENGTH,
    Severity.WARNING,
    "A sentence's translation that is under a third as long, or over three times as long",
    message="The translation is much {found} than the source.",
    confidence=0.7,
)

_RATIO = 3
_SHORTEST_SENTENCE = 40
_DENSE = re.compile(f"[{HAN_AND_KANA}{HANGUL}\u1200-\u137f]")
_LETTERS_FOR_ONE = 3
"""About how many letters say as much as one character of a dense script."""


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    if pair.limit:
        yield from _over_limit(pair.target, message, pair.limit)
    source, target = message.source.text, message.target.text
    if not target or len(source) / _RATIO <= len(target) <= len(source) * _RATIO:
        return
    wanted, found = _weight(source), _weight(target)
    if wanted >= _SHORTEST_SENTENCE and found * _RATIO < wanted:
        end = end_of(message)
        yield _UNUSUAL.finding(Item(end.start, end.end, "shorter"))
    elif wanted >= _SHORTEST_SENTENCE and found > wanted * _RATIO:
        end = end_of(message)
        yield _UNUSUAL.finding(Item(end.start, end.end, "longer"))


def _weight(text: str) -> int:
    return len(text) + (_LETTERS_FOR_ONE - 1) * len(_DENSE.findall(text))


def _over_limit(target: str, message: Message, limit: LengthLimit) -> Iterator[Finding]:
    """Marks what does not fit. Tags take no room, and a plural is as long as its branch."""
    size, first_over, last = 0, None, 0
    for span in message.branch.target:
        for last, character in enumerate(span.of(target), span.start):
            size += _size(character, limit.in_bytes)
            if size > limit.size and first_over is None:
                first_over = last
    if first_over is not None:
        unit = "bytes" if limit.in_bytes else "characters"
        complaint = f"{size} {unit}, and the file allows {limit.size}"
        yield _TOO_LONG.finding(Item(first_over, last + 1, complaint))


def _size(character: str, in_bytes: bool) -> int:
    if character == OBJECT:
        return 0
    if in_bytes:
        return len(character.encode("utf-8", "surrogatepass"))
    return 0 if "\u0300" <= character <= "\u036f" and unicodedata.combining(character) else 1


FAMILY = Family((_TOO_LONG, _UNUSUAL), _check)
