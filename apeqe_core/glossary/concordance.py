"""Finds the few tokens of a text that may render a word, without a look at all the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from apeqe_core.morphology.grammar import Grammar, plain
from apeqe_core.morphology.tokens import Token

_LONGEST_KEY = 32


class Concordance:
    """Each token under every stretch of its letters, since a term may lie inside a compound."""

    def __init__(self, tokens: Sequence[Token], grammar: Grammar) -> None:
        self._grammar = grammar
        self._places: dict[str, list[int]] = defaultdict(list)
        for index in range(len(tokens)):
            for word in set(self._words(tokens, index)):
                self._places[word].append(index)
        self._words_with: dict[str, list[str]] = defaultdict(list)
        for word in self._places:
            spellings = map(plain, grammar.spellings(word))
            for key in {key for spelling in spellings for key in _stretches(spelling)}:
                self._words_with[key].append(word)

    def candidates(self, term: str) -> list[int]:
        """In text order. No other token fits this word of a term."""
        keys = {plain(trace)[:_LONGEST_KEY] for trace in self._grammar.traces(term)}
        words = {word for key in keys for word in self._words_with.get(key, ())}
        return sorted({index for word in words for index in self._places[word]})

    def _words(self, tokens: Sequence[Token], index: int) -> Iterator[str]:
        token = tokens[index]
        yield from (token.text, token.text.replace("_", "") or "_")
        if index and token.is_hyphenated:
            yield tokens[index - 1].text + token.text.lower()
        yield from self._grammar.completions(tokens, index)


def _stretches(word: str) -> Iterator[str]:
    yield ""
    for start in range(len(word)):
        for end in range(start + 1, min(start + _LONGEST_KEY, len(word)) + 1):
            yield word[start:end]
