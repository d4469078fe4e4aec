"""Finds a term that is rendered one way nearly everywhere, and another way here."""

import math
from collections.abc import Hashable, Iterator
from itertools import pairwise

from apeqe_core.consistency.differences import offered, quoted
from apeqe_core.consistency.renderings import Concordance, Rendering, Text, sample
from apeqe_core.consistency.rivals import as_written, find_rivals, nearest_rival
from apeqe_core.consistency.words import (
    UNSPACED_WORD,
    folded,
    is_noun,
    term_of,
    unaccented,
    units,
    written_words,
)
from apeqe_core.findings import Finding, Suggestion
from apeqe_core.pairs import Languages, Pair
from apeqe_core.rules.external import INCONSISTENT_TERM, POSSIBLE_INCONSISTENCY
from apeqe_core.spans import Span

_LEAST_USES = 4
"""For each exception."""
_STRICT_UP_TO = 9
"""The varied terms of a job that still counts as strict about its words."""
_NEAR, _NEAR_CHARACTERS = 0.05, 10
"""How far a rival may lie from the term's place: this share of the target, and these."""
_RARE = 3
_SURE_USES, _SURE_TERMS = 12, 8
"""In a free job, a sure finding needs so many uses, and a source of at most so many terms."""


class Terms:
    def __init__(self, languages: Languages) -> None:
        self._concordance = Concordance(languages)
        self._renderings: dict[str, Rendering] = {}
        self._varied: set[str] = set()
        """The terms whose renderings have exceptions."""
        self._freedom = 0
        """The more terms a job varies, the likelier that is style: it takes more evidence."""
        self._changed: set[str] = set()
        self._affected: set[Text] = set()

    def add(self, key: Hashable, pair: Pair) -> None:
        if text := self._concordance.add(key, pair):
            self._changed.update(text.terms)

    def remove(self, key: Hashable) -> None:
        if text := self._concordance.remove(key):
            self._changed.update(text.terms)

    def learn_one(self) -> bool:
        """Catches up with one term of the changed segments. False if there was none."""
        if not self._changed:
            return False
        term = self._changed.pop()
        self._note(term)
        self._renderings.pop(term, None)
        self._varied.discard(term)
        if rendering := self._concordance.rendering(term):
            self._renderings[term] = rendering
            if rendering.exceptions:
                self._varied.add(term)
        self._note(term)
        return True

    def take_affected(self) -> Iterator[Hashable]:
        """The members whose findings may have changed since this was last asked."""
        freedom = math.ceil(math.sqrt(max(0, len(self._varied) - _STRICT_UP_TO) / 2))
        if freedom != self._freedom:
            self._freedom = min(freedom, self._freedom)
            for term in self._varied:
                self._note(term)
            self._freedom = freedom
        affected, self._affected = self._affected, set()
        return (key for text in affected for key in text.pairs)

    def findings(self, key: Hashable) -> Iterator[Finding]:
        if (text := self._concordance.text_of.get(key)) is None:
            return
        for term in sorted(self._varied.intersection(text.terms)):
            rendering = self._renderings[term]
            # A term that is copied is part of a name, a changed vowel is inflection, and a
            # compound's last part may stand for it.
            if (
                rendering.stem not in text.target
                and self._is_firm(rendering)
                and term not in text.target
                and unaccented(rendering.stem[:4]) not in unaccented(text.target)
                and not any(len(word) > 4 and rendering.word.endswith(word) for word in text.words)
                and (finding := self._finding(text.pairs[key], text, term, rendering))
            ):
                yield finding

    def fit(self, pair: Pair) -> float | None:
        """The share of the source's terms that have their usual rendering, if it has a few."""
        language, target = self._concordance.languages[0], folded(pair.target)
        terms = {term_of(word, language) for word in units(folded(pair.source))}
        stems = [self._renderings[term].stem for term in terms if term in self._renderings]
        return sum(stem in target for stem in stems) / len(stems) if len(stems) > 1 else None

    def _note(self, term: str) -> None:
        if (rendering := self._renderings.get(term)) and self._is_firm(rendering):
            self._affected.update(rendering.exceptions)

    def _is_firm(self, rendering: Rendering) -> bool:
        count = len(rendering.exceptions)
        return rendering.uses >= count * (_LEAST_USES + self._freedom * count)

    def _finding(self, pair: Pair, text: Text, term: str, rendering: Rendering) -> Finding | None:
        """None if no word stands in the term's place. In a free job, that must be beyond doubt."""
        texts = self._concordance.with_term[term]
        usual = [each for each in sample(texts) if rendering.stem in each.target]
        rivals, unrendered = find_rivals(self._concordance, pair, text, term)
        if not (usual and rivals and (source := self._place(term, pair.source))):
            return None
        if _names(term, usual) - _word_pairs(text.source):
            return None
        written = as_written(rendering.word, usual)
        distance, place = nearest_rival(rivals, pair, term, written, text, usual)
        old = place.of(pair.target)
        is_clear = len(rivals) > unrendered and distance <= _NEAR + _NEAR_CHARACTERS / len(
            pair.target
        )
        if self._freedom and not (
            is_clear
            and self._is_term(folded(old))
            and is_noun(term, [each.source for each in usual])
        ):
            return None
        new = written[0].upper() + written[1:] if old[0].isupper() else written
        is_sure = not UNSPACED_WORD.match(old) and (len(rivals) == 1 or not self._freedom)
        fixes = offered(pair, Suggestion(place.start, place.end, new)) if is_sure else ()
        name = source.of(pair.source)
        usually = "left as it is" if name == written else quoted(written)
        message = (
            f"{quoted(name)} is {usually} in {rendering.uses:,} of "
            f"{len(texts):,} segments, but not here."
        )
        is_plain_swap = (
            (len(rivals), unrendered) == (1, 0)
            and rendering.uses >= _SURE_USES
            and len(text.terms) <= _SURE_TERMS
        )
        rule = INCONSISTENT_TERM if is_plain_swap or not self._freedom else POSSIBLE_INCONSISTENCY
        confidence = INCONSISTENT_TERM.confidence
        return Finding(
            place.start, place.end, rule.kind, confidence, message, fixes, (source,), rule.name
        )

    def _is_term(self, word: str) -> bool:
        """Whether a target word is rare or renders a term, unlike those that any sentence has."""
        is_rare = self._concordance.target_words[word] <= _RARE
        return is_rare or any(each.word == word for each in self._renderings.values())

    def _place(self, term: str, source: str) -> Span | None:
        if UNSPACED_WORD.match(term) and (start := source.find(term)) >= 0:
            return Span(start, start + len(term))
        language, words = self._concordance.languages[0], written_words(source)
        return next((w for w in words if term_of(folded(w.of(source)), language) == term), None)


def _names(term: str, texts: list[Text]) -> set[tuple[str, str]]:
    """The term with a neighbour that all the texts copy with it, as in `Privacy Guard`."""
    copied = set.intersection(*(_word_pairs(t.source) & _word_pairs(t.target) for t in texts))
    return {words for words in copied if any(word.startswith(term) for word in words)}


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(units(text)))
