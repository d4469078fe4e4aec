"""Which offers a translator took, and under which keys that is remembered."""

from typing import NamedTuple

from apeqe_core.alignment import edit_distance
from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.memory.keys import key_of
from apeqe_core.memory.wording import MAX_WORDS, Languages
from apeqe_core.pairs import Pair
from apeqe_core.spans import apply_edits
from apeqe_core.text.words import word_spans

GUESSES = frozenset({Kind.WORD, Kind.OMISSION, Kind.MEMORY})
"""Findings whose offers may be ranked anew. Those of the rules and the glossary may not."""
_NEIGHBOURHOOD = 60


class Verdict(NamedTuple):
    key: int
    taken: bool


def offer_key(pair: Pair, fix: Suggestion) -> int:
    """The same for the same change anywhere. An insertion is known by the word before it too."""
    old = fix.of(pair.target).strip()
    before = [] if old else pair.target[max(0, fix.start - _NEIGHBOURHOOD) : fix.start].split()[-1:]
    words = (text.casefold() for text in (*before, old, fix.text.strip()))
    return key_of("offer", *Languages.of(pair), *words)


def find_verdicts(pair: Pair, offered: Review, target: str) -> tuple[Verdict, ...]:
    """An offer counts as taken if it leads towards the translator's text."""
    mt, goal = _words(pair.target), _words(target)
    fixes = [fix for f in offered.findings if f.kind in GUESSES for fix in f.suggestions]
    if not fixes or max(len(mt), len(goal)) > MAX_WORDS:
        return ()
    distance = edit_distance(mt, goal)
    return tuple(
        Verdict(
            offer_key(pair, fix),
            edit_distance(_words(apply_edits(pair.target, [fix])), goal) < distance,
        )
        for fix in fixes
    )


def refusals(pair: Pair, finding: Finding) -> tuple[Verdict, ...]:
    """What the dismissal of a finding says of its offers."""
    fixes = finding.suggestions if finding.kind in GUESSES else ()
    return tuple(Verdict(offer_key(pair, fix), False) for fix in fixes)


def _words(text: str) -> list[str]:
    return [span.of(text) for span in word_spans(text)]
