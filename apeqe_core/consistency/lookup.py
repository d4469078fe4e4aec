"""Searches a translation memory: for sources like a segment's, and for any words."""

import unicodedata
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from apeqe_core.pairs import Pair
from apeqe_core.spans import OBJECT

_LEAST_LIKENESS = 0.6
_ALMOST = 0.99


class Unit(NamedTuple):
    pair: Pair
    file: str


class Lookup:
    def __init__(self, units: Sequence[Unit]) -> None:
        """Of two that are as good, the later one is found first."""
        latest = {(unit.pair.source, unit.pair.target): unit for unit in units}
        self._units = list(reversed(latest.values()))
        self._sources = [_folded(unit.pair.source) for unit in self._units]
        self._targets = [_folded(unit.pair.target) for unit in self._units]

    def close_to(self, source: str, most: int) -> list[tuple[Unit, float]]:
        """Each with the share of characters that stay. It is 1 only for the very same text."""
        found = process.extract(
            _folded(source),
            self._sources,
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=_LEAST_LIKENESS,
            limit=most,
        )
        units = ((self._units[index], likeness) for _, likeness, index in found)
        rated = [(u, 1.0 if u.pair.source == source else min(n, _ALMOST)) for u, n in units]
        return sorted(rated, key=lambda each: -each[1])

    def containing(self, words: str, most: int) -> list[Unit]:
        """On either side, in any case."""
        wanted = _folded(words)
        sides = zip(self._units, self._sources, self._targets, strict=True)
        found = (unit for unit, source, target in sides if wanted in source or wanted in target)
        return list(islice(found, most if wanted else 0))


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text.replace(OBJECT, "")).casefold().split())
