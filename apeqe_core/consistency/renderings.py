"""How a job renders its recurring words, by co-occurrence, kept up to date one segment at a time.

A term's rendering is the target word that comes with it most often, and seldom without it.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from apeqe_core.consistency.words import folded, stem_of, term_of, units
from apeqe_core.pairs import Languages, Pair

LEAST_TEXTS = 5
_SAMPLE = 12
_CANDIDATES = 3
_USUAL_SHARE = 0.6
"""Of the texts with the term, those that must have the rendering."""
_OWN_SHARE = 0.5
"""Of the texts with the rendering, those that must have the term."""
_LONGEST = 2_000


@dataclass(slots=True, eq=False)
class Text:
    """All segments with the same words. They count once, as a repetition is no new evidence."""

    source: str
    target: str
    terms: tuple[str, ...]
    words: tuple[str, ...]
    """The target's, each once."""
    pairs: dict[Hashable, Pair]


class Rendering(NamedTuple):
    word: str
    stem: str
    uses: int
    exceptions: tuple[Text, ...]


class Concordance:
    """The texts in which each source term occurs."""

    def __init__(self, languages: Languages) -> None:
        self.languages = languages
        self.with_term: defaultdict[str, list[Text]] = defaultdict(list)
        self.text_of: dict[Hashable, Text] = {}
        self.target_words: Counter[str] = Counter()
        self._texts: dict[tuple[str, str], Text] = {}
        self._term_of = cache(partial(term_of, language=languages[0]))

    def add(self, key: Hashable, pair: Pair) -> Text | None:
        """None for a pair that says nothing of terms: untranslated, or a whole page."""
        sides = source, target = folded(pair.source), folded(pair.target)
        if source == target or len(source) + len(target) > _LONGEST:
            return None
        if (text := self._texts.get(sides)) is None:
            terms = tuple(filter(None, {*map(self._term_of, units(source))}))
            words = tuple({*map(sys.intern, units(target))})
            text = self._texts[sides] = Text(source, target, terms, words, {})
            for term in terms:
                self.with_term[term].append(text)
            self.target_words.update(words)
        text.pairs[key], self.text_of[key] = pair, text
        return text

    def remove(self, key: Hashable) -> Text | None:
        if (text := self.text_of.pop(key, None)) is None:
            return None
        del text.pairs[key]
        if not text.pairs:
            del self._texts[text.source, text.target]
            for term in text.terms:
                self.with_term[term].remove(text)
            self.target_words.subtract(text.words)
        return text

    def rendering(self, term: str) -> Rendering | None:
        texts = self.with_term.get(term, [])
        if len(texts) < LEAST_TEXTS:
            return None
        some = sample(texts)
        covers = {
            word: sum(stem in text.target for text in some)
            for word in self._candidates(some, len(texts))
            for stem in [stem_of(word)]
        }
        word = max(covers, key=covers.__getitem__, default="")
        if not word or covers[word] < _USUAL_SHARE * len(some):
            return None
        stem = stem_of(word)
        exceptions = tuple([text for text in texts if stem not in text.target])
        return Rendering(word, stem, len(texts) - len(exceptions), exceptions)

    def _candidates(self, some: list[Text], total: int) -> list[str]:
        scale, counts = total / len(some) / _OWN_SHARE, self.target_words
        together = Counter(chain.from_iterable([text.words for text in some]))
        found, least = [], 2
        for word, count in together.most_common():
            if count < least:
                break
            if count * scale >= counts[word] and term_of(word, self.languages[1]):
                found.append((-count, counts[word], word))
                if len(found) == _CANDIDATES:
                    least = count
        return [word for *_, word in sorted(found)[:_CANDIDATES]]


def sample(texts: list[Text]) -> list[Text]:
    return texts[:: max(1, len(texts) // _SAMPLE)]
