"""Finds one term in a target. A term that is overlooked is a false alarm, so this is lenient."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from apeqe_core.glossary.concordance import Concordance
from apeqe_core.morphology.grammar import Fit, Grammar, WordClass
from apeqe_core.morphology.tokens import Token, is_unspaced, tokenise

_SLACK = 3
"""How many other words may stand among those of a term."""
_REACH_OF_VERBS = 60
_JAPANESE_ENDING = re.compile(r"(?<=[\u30a0-\u30ff\u3400-\u9fff])[\u3040-\u309f]+$")


@dataclass(frozen=True, slots=True)
class Rendering:
    tokens: tuple[int, ...]
    fit: Fit
    is_whole: bool = True
    """Whether its words stand together and in order."""


class Renderings:
    """The terms of one target. To find one costs no more than the tokens that resemble it."""

    def __init__(self, tokens: Sequence[Token], grammar: Grammar) -> None:
        self._tokens, self._grammar = tokens, grammar
        self._found: dict[str, list[Rendering]] = {}
        self._fits: dict[str, dict[int, Fit]] = {}

    def of(self, term: str) -> list[Rendering]:
        if term not in self._found:
            words = [token.text for token in tokenise(_JAPANESE_ENDING.sub("", term))]
            found = list(self._in_a_row(words))
            if not (found or is_unspaced(term)):
                found = list(self._respelled(words)) or list(self._scattered(term, words))
            self._found[term] = found
        return self._found[term]

    @cached_property
    def _concordance(self) -> Concordance:
        return Concordance(self._tokens, self._grammar)

    def _places(self, word: str) -> dict[int, Fit]:
        """In text order."""
        if word not in self._fits:
            indexes = self._concordance.candidates(word)
            fits = ((index, _fit(word, self._tokens, index, self._grammar)) for index in indexes)
            self._fits[word] = {index: fit for index, fit in fits if fit}
        return self._fits[word]

    def _in_a_row(self, words: list[str]) -> Iterator[Rendering]:
        rows = [self._places(word) for word in words]
        rarest = min(range(len(rows)), key=lambda offset: len(rows[offset]))
        for start in (index - rarest for index in rows[rarest]):
            if fit := min(row.get(index, Fit.NONE) for index, row in enumerate(rows, start)):
                yield Rendering(tuple(range(start, start + len(words))), fit)

    def _respelled(self, words: list[str]) -> Iterator[Rendering]:
        """With a hyphen more or less: `Netzwerk-Laufwerk`, `Bézierkurve`."""
        joined = words[0] + "".join(words[1:]).lower()
        for index in self._concordance.candidates(joined):
            token = self._tokens[index]
            unhyphenated = self._tokens[index - 1].text + token.text.lower()
            if len(words) > 1 and token.is_word and self._grammar.fit(joined, token.text):
                yield Rendering((index,), Fit.RELATED, is_whole=False)
            elif index and token.is_hyphenated and self._grammar.fit(joined, unhyphenated):
                yield Rendering((index - 1, index), Fit.RELATED, is_whole=False)

    def _scattered(self, term: str, words: list[str]) -> Iterator[Rendering]:
        """In another order, or apart. Small words such as articles may have changed."""
        rows = [self._places(word) for word in words if len(word) > 3 or not word.islower()]
        if len(rows) < 2:
            return
        is_verb = self._grammar.word_class(term) is WordClass.VERB
        reach = _REACH_OF_VERBS if is_verb else len(words) + _SLACK
        steps = sorted(range(1 - reach, reach), key=abs)
        for anchor in min(rows, key=len):
            near = (next((anchor + s for s in steps if anchor + s in row), None) for row in rows)
            nearest = [index for index in near if index is not None]
            if len(nearest) == len(rows) and max(nearest) - min(nearest) < reach:
                fit = min(row[index] for row, index in zip(rows, nearest, strict=True))
                yield Rendering(tuple(sorted(set(nearest))), fit, is_whole=False)


def _fit(word: str, tokens: Sequence[Token], index: int, grammar: Grammar) -> Fit:
    token = tokens[index]
    if word == token.text:
        return Fit.FORM
    if "_" in token.text and grammar.fit(word, token.text.replace("_", "") or "_"):
        return Fit.RELATED  # It may be an accelerator mark that the source does not have.
    if is_unspaced(word) or not (word[0].isalnum() and token.text[0].isalnum()):
        return Fit.NONE
    return grammar.fits(word, tokens, index)
