"""The units in which terms are compared: words, signs, and characters of unspaced scripts."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from apeqe_core.spans import Span

_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Burmese, Khmer
    "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"  # Kana, Han
)
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d"
"""Vowel signs and the like, which `\\w` does not take for parts of a word."""
_TOKEN = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+|[^\s‐‑-]")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")


@dataclass(frozen=True, slots=True)
class Token(Span):
    text: str
    gap: str
    """What precedes it: nothing, a space or a hyphen, or both."""

    @property
    def is_word(self) -> bool:
        return self.text[0].isalpha()

    @property
    def is_hyphenated(self) -> bool:
        """Whether a hyphen alone joins it to the token before."""
        return self.gap == "-"


def tokenise(text: str) -> list[Token]:
    tokens, done = [], 0
    for found in _TOKEN.finditer(text):
        gap = text[done : found.start()].replace("‐", "-").replace("‑", "-")
        tokens.append(Token(*found.span(), found[0].replace("’", "'"), gap))
        done = found.end()
    return tokens


def is_unspaced(text: str) -> bool:
    return bool(_IS_UNSPACED.search(text))


def extent(tokens: Sequence[Token]) -> Span:
    return Span(tokens[0].start, tokens[-1].end)


def tokens_in(tokens: Sequence[Token], place: Span) -> Span:
    """The indexes of those in a stretch of the text."""
    start = bisect_right(tokens, place.start, key=lambda token: token.end)
    return Span(start, max(start, bisect_left(tokens, place.end, key=lambda token: token.start)))


def word_at(tokens: Sequence[Token], index: int) -> str:
    """In lower case, and empty beyond either end."""
    return tokens[index].text.lower() if 0 <= index < len(tokens) else ""


def opens_sentence(tokens: Sequence[Token], index: int) -> bool:
    return word_at(tokens, index - 1) in ("", ".", "!", "?", ":", "•")
