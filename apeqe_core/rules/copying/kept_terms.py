"""The user's do-not-translate list."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.pairs import Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.places import quoted
from apeqe_core.rules.rule import MAX_FINDINGS, Item, PairFamily, Rule, Severity, end_of
from apeqe_core.spans import OBJECT, Edit, apply_edits
from apeqe_core.text.messages import read_pair
from apeqe_core.text.scripts import HANGUL, UNSPACED

_CHANGED = Rule(
    "do-not-translate",
    Kind.VERBATIM,
    Severity.WARNING,
    "A name on your `do_not_translate` list that the translation lacks",
    fix="A guess, if only its case differs",
    message="{wanted} is not to be translated, and the translation lacks it.",
)

_LETTER = rf"[^\W_{UNSPACED}{HANGUL}]"
_TOKEN = re.compile(rf"{_LETTER}+|\S")
_JOINED = re.compile(f"(?<={_LETTER}){_LETTER}")


@lru_cache(maxsize=8)
def _by_first_token(terms: frozenset[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for term in sorted(terms, key=lambda term: (-len(term), term)):
        if first := _TOKEN.match(term):
            index.setdefault(first[0], []).append(term)
    return index


def _occurrences(text: str, terms: frozenset[str]) -> Iterator[Edit]:
    """The longest term at each place."""
    index, done = _by_first_token(terms), 0
    for token in _TOKEN.finditer(text):
        for term in index.get(token[0], ()) if token.start() >= done else ():
            end = token.start() + len(term)
            if text.startswith(term, token.start()) and not _JOINED.match(text, end):
                yield Edit(token.start(), done := end, term)
                break


def without_kept_terms(text: str, terms: frozenset[str]) -> str:
    if not terms:
        return text
    return apply_edits(text, (Edit(at.start, at.end, OBJECT) for at in _occurrences(text, terms)))


def _check(pair: Pair, options: RuleOptions) -> Iterator[Finding]:
    for message in read_pair(pair) if options.do_not_translate else ():
        source, target = message.source, message.target
        found = {each.text: each for each in _occurrences(source.text, options.do_not_translate)}
        for term, place in islice(found.items(), MAX_FINDINGS):
            # It may take an ending, as in `Firefoxu`.
            if term in target.text or term in unicodedata.normalize("NFC", target.original):
                continue
            span = source.origin(place)
            wanted = Item(span.start, span.end, quoted(term))
            if alike := re.search(rf"(?<!\w){re.escape(term)}", target.original, re.IGNORECASE):
                fix = Suggestion(*alike.span(), term, preferred=True)
                yield _CHANGED.finding(Item(*alike.span(), ""), wanted, fix)
            else:
                yield _CHANGED.finding(end_of(message), wanted)


FAMILY = PairFamily((_CHANGED,), _check)
