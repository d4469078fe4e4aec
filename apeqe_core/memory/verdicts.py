"""Which offers a translator took, and which they refused."""

from typing import NamedTuple

from apeqe_core.alignment import edit_distance
from apeqe_core.findings import Finding, Review
from apeqe_core.memory.offers import GUESSES, offer_key, sort_key, sort_of
from apeqe_core.memory.wording import MAX_WORDS
from apeqe_core.pairs import Pair
from apeqe_core.spans import apply_edits
from apeqe_core.text.words import word_spans


class Verdict(NamedTuple):
    key: int
    """Of an offer, or of a sort of offers."""
    taken: bool


def find_verdicts(pair: Pair, offered: Review, target: str) -> tuple[Verdict, ...]:
    """An offer counts as taken if it leads towards the translator's text."""
    mt, goal = _words(pair.target), _words(target)
    fixes = [(f, fix) for f in offered.findings if f.kind in GUESSES for fix in f.suggestions]
    if not fixes or max(len(mt), len(goal)) > MAX_WORDS:
        return ()
    distance = edit_distance(mt, goal)
    verdicts: list[Verdict] = []
    for finding, fix in fixes:
        taken = edit_distance(_words(apply_edits(pair.target, [fix])), goal) < distance
        keys = offer_key(pair, fix), sort_key(pair, sort_of(finding, fix))
        verdicts += [Verdict(key, taken) for key in keys]
    return tuple(verdicts)


def refusals(pair: Pair, finding: Finding) -> tuple[Verdict, ...]:
    """What the dismissal of a finding says of its offers.

    Not of their sorts: a taken offer is counted only with its segment, so that would be one-sided.
    """
    fixes = finding.suggestions if finding.kind in GUESSES else ()
    return tuple(Verdict(offer_key(pair, fix), False) for fix in fixes)


def _words(text: str) -> list[str]:
    return [span.of(text) for span in word_spans(text)]
