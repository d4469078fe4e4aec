"""What a word's spelling says, in any language: whether it is copied, a name, or a mark."""

import math
from collections import Counter
from collections.abc import Sequence

from apeqe_core.spans import OBJECT


def surface_signals(words: Sequence[str], others: Sequence[str]) -> list[list[float]]:
    """For each of a side's words. `others` are those of the other side."""
    counts, copied = Counter(words), Counter(others)
    lowered = {word.lower() for word in others}
    spelt = set().union(*map(_trigrams, others))
    ratio = math.log((sum(map(len, words)) + 5) / (sum(map(len, others)) + 5))
    return [
        [
            word in copied,
            word.lower() in lowered,
            len(_trigrams(word) & spelt) / len(_trigrams(word)),
            word[0].isupper(),
            word.isupper() and len(word) > 1,
            word[0].isdigit(),
            word[0].isalnum(),
            word.isascii(),
            word == OBJECT,
            math.log1p(len(word)) / 2,
            math.log(counts[word] / max(copied[word], 1)),
            place == 0,
            place == len(words) - 1,
            math.log1p(len(words)) / 3,
            math.log(len(words) / len(others)),
            ratio,
        ]
        for place, word in enumerate(words)
    ]


def _trigrams(word: str) -> set[str]:
    padded = f" {word.lower()} "
    return {padded[start : start + 3] for start in range(len(padded) - 2)}
