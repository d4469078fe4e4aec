"""Triples from MQM ratings, in which many systems have translated each source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from apeqe_core.alignment import edit_distance
from training.data.corpora import Triple, make_triple, words_of
from training.data.ratings import Rated, read_ratings

_MOST_EDITED = 0.35
"""The share of the words. Beyond it, the other translation is no post-edit of this one."""
_LONGEST, _PER_SOURCE = 250, 2


def read_contrasts(path: Path) -> list[Triple]:
    """Translations with errors, each with the closest one in which no rater found any."""
    by_source: dict[str, list[Rated]] = defaultdict(list)
    for rated in read_ratings(path):
        if len(rated.passage.source) <= _LONGEST:
            by_source[rated.passage.source].append(rated)
    return [one for own in by_source.values() for one in islice(_contrasts(own), _PER_SOURCE)]


def _contrasts(translations: Sequence[Rated]) -> Iterator[Triple]:
    """Those with errors of meaning first."""
    clean = [one.passage.target for one in translations if not any(one.ratings)]
    wrong = [one for one in translations if clean and any(one.ratings)]
    for one in sorted(wrong, key=lambda one: -sum(e.is_of_meaning for e in chain(*one.ratings))):
        mt, own = one.passage.target, set(one.passage.target.split())
        pe = min(clean, key=lambda other: len(own.symmetric_difference(other.split())))
        if 0 < edit_distance(words_of(mt), words_of(pe)) <= _MOST_EDITED * len(words_of(pe)):
            yield make_triple(one.passage.source, mt, pe)
