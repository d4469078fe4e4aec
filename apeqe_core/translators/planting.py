"""Errors planted in correct translations, with no knowledge of their language."""

import random
from collections import Counter
from collections.abc import Sequence
from statistics import median

from apeqe_core.reviewer import Passage
from apeqe_core.spans import Span

_COMMON_SHARE = 0.03
"""A word in more of the passages is taken for a function word."""
_DROPPED_EVERY = 3
_DROPPED_FROM_WORDS = 3
_DONORS = 30


def plant_errors(
    passages: Sequence[Passage], words: Sequence[Sequence[Span]]
) -> dict[int, Passage]:
    """By index, for those that have a word to spoil. `words` are those of each target.

    Every third loses a content word. In the others, one gives way to another passage's.
    """
    content = _content_words(passages, words)
    pool = sorted(
        {span.of(p.target) for p, own in zip(passages, content, strict=True) for span in own}
    )
    chance, planted = random.Random(0), {}
    for n, (passage, own) in enumerate(zip(passages, content, strict=True)):
        if not own:
            continue
        span, text = chance.choice(own), passage.target
        before, after = text[: span.start], text[span.end :]
        if n % _DROPPED_EVERY == 0 and len(words[n]) >= _DROPPED_FROM_WORDS:
            planted[n] = Passage(passage.source, _joined(before, after))
        elif donor := _donor(span.of(text), text, pool, chance):
            planted[n] = Passage(passage.source, before + donor + after)
    return planted


def _content_words(
    passages: Sequence[Passage], words: Sequence[Sequence[Span]]
) -> list[list[Span]]:
    """Of each passage's rare words, the longer half."""
    spelt = [
        {span: span.of(passage.target).casefold() for span in own}
        for passage, own in zip(passages, words, strict=True)
    ]
    counts = Counter(word for own in spelt for word in set(own.values()))
    most = max(2, _COMMON_SHARE * len(passages))
    found = []
    for own in spelt:
        rare = {
            span: word for span, word in own.items() if word[0].isalpha() and counts[word] <= most
        }
        usual = median(map(len, rare.values())) if rare else 0
        found.append([span for span, word in rare.items() if len(word) >= usual])
    return found


def _donor(word: str, text: str, pool: Sequence[str], chance: random.Random) -> str | None:
    """One with the same capital and a like ending, which tends to keep the sentence grammatical."""
    known = text.casefold()
    drawn = chance.sample(pool, min(_DONORS, len(pool)))
    # The first letters stand for the stem, so that no other form of a word there is chosen.
    others = [other for other in drawn if other.casefold()[:4] not in known]

    def likeness(other: str) -> tuple[bool, int]:
        ending = sum(other.endswith(word[-length:]) for length in (1, 2, 3))
        return other[0].isupper() == word[0].isupper(), ending

    return max(others, key=likeness, default=None)


def _joined(before: str, after: str) -> str:
    if not before:
        return after.lstrip()
    return before.rstrip(" ") + after if not after[:1].isalnum() else before + after
