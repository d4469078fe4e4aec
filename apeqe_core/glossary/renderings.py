"""Finds one term in a target. A term that is overlooked is a false alarm, so this is lenient."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from apeqe_core.glossary.entries import WordClass
from apeqe_core.glossary.grammar import Fit, Grammar
from apeqe_core.glossary.tokens import Token, is_unspaced, tokenise

_SLACK = 3
"""How many other words may stand among those of a term."""
_JAPANESE_ENDING = re.compile(r"(?<=[\u30a0-\u30ff\u3400-\u9fff])[\u3040-\u309f]+$")


@dataclass(frozen=True, slots=True)
class Rendering:
    tokens: tuple[int, ...]
    fit: Fit
    is_whole: bool = True
    """Whether its words stand together and in order."""


def find_renderings(term: str, tokens: Sequence[Token], grammar: Grammar) -> list[Rendering]:
    words = [token.text for token in tokenise(_JAPANESE_ENDING.sub("", term))]
    fits = [[_fit(word, tokens, index, grammar) for index in range(len(tokens))] for word in words]
    found = [
        Rendering(tuple(range(start, start + len(words))), fit)
        for start in range(len(tokens) - len(words) + 1)
        if (fit := min(row[start + offset] for offset, row in enumerate(fits)))
    ]
    if found or is_unspaced(term):
        return found
    reach = len(tokens) if grammar.word_class(term) is WordClass.VERB else len(words) + _SLACK
    return list(_respelled(words, tokens, grammar)) or list(_scattered(words, fits, reach))


def _fit(word: str, tokens: Sequence[Token], index: int, grammar: Grammar) -> Fit:
    token = tokens[index]
    if word == token.text:
        return Fit.FORM
    if "_" in token.text and grammar.fit(word, token.text.replace("_", "") or "_"):
        return Fit.RELATED  # It may be an accelerator mark that the source does not have.
    if is_unspaced(word) or not (word[0].isalnum() and token.text[0].isalnum()):
        return Fit.NONE
    return grammar.fits(word, tokens, index)


def _respelled(words: list[str], tokens: Sequence[Token], grammar: Grammar) -> Iterator[Rendering]:
    """With a hyphen more or less: `Netzwerk-Laufwerk`, `Bézierkurve`."""
    joined = words[0] + "".join(words[1:]).lower()
    for index, token in enumerate(tokens):
        unhyphenated = tokens[index - 1].text + token.text.lower()
        if len(words) > 1 and token.is_word and grammar.fit(joined, token.text):
            yield Rendering((index,), Fit.RELATED, is_whole=False)
        elif index and token.is_hyphenated and grammar.fit(joined, unhyphenated):
            yield Rendering((index - 1, index), Fit.RELATED, is_whole=False)


def _scattered(words: list[str], fits: list[list[Fit]], reach: int) -> Iterator[Rendering]:
    """In another order, or apart. Small words such as articles may have changed."""
    rows = [
        row for word, row in zip(words, fits, strict=True) if len(word) > 3 or not word.islower()
    ]
    places = [[index for index, fit in enumerate(row) if fit] for row in rows]
    if len(rows) < 2 or not all(places):
        return
    for anchor in places[0]:
        nearest = [min(own, key=lambda index: abs(index - anchor)) for own in places]
        if max(nearest) - min(nearest) < reach:
            fit = min(row[index] for row, index in zip(rows, nearest, strict=True))
            yield Rendering(tuple(sorted(set(nearest))), fit, is_whole=False)
