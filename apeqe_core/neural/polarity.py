"""More doubt where only one side of a sentence is negated."""

import re
from dataclasses import replace

from apeqe_core.neural.estimator import Doubts
from apeqe_core.neural.inputs import Sentence
from apeqe_core.spans import Span
from apeqe_core.text.negations import IMPLIED_IN_ENGLISH, IMPLIED_IN_GERMAN


def weigh_negations(
    doubts: Doubts, sentence: Sentence, negation: re.Pattern[str], odds: float
) -> Doubts:
    """Multiplies the odds of a negation that is added, or of the likeliest gap for a lost one."""

    def raised(p: float) -> float:
        return p * odds / (p * odds + 1 - p)

    source, target = sentence.source.view, sentence.target.view
    in_source = negation.search(source)
    in_target = [Span(*match.span()) for match in negation.finditer(target)]
    if in_target and not in_source and not IMPLIED_IN_ENGLISH.search(source):
        pairs = zip(sentence.words, doubts.words, strict=True)
        words = [raised(p) if any(map(word.overlaps, in_target)) else p for word, p in pairs]
        return replace(doubts, words=words)
    if in_source and not in_target and not IMPLIED_IN_GERMAN.search(target):
        gaps = list(doubts.gaps)
        likeliest = gaps.index(max(gaps))
        gaps[likeliest] = raised(gaps[likeliest])
        return replace(doubts, gaps=gaps)
    return doubts
