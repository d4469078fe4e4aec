"""Cuts a long message into parts that a model can read, each with the source that it renders."""

import math
import re
from collections.abc import Iterator

from apeqe_core.reviewer import MAX_PASSAGE_LENGTH
from apeqe_core.spans import Span
from apeqe_core.text.messages import Message
from apeqe_core.text.sentences import sentence_spans

Part = tuple[Span, Span]
"""A span of the source's running text, and one of the target's."""

# Gale and Church (1993): the variance of a translation's length per character, and about the
# negative log of how much rarer a 2-1 pairing is than 1-1.
_LENGTH_VARIANCE = 6.8
_MERGE_COST = 2.3
_GROUPINGS = [(1, 1), (2, 2), *((1, n) for n in range(2, 6)), *((n, 1) for n in range(2, 6))]
_MAX_DRIFT = 12
"""How many sentences a pairing may stray from the diagonal."""

_CUT = re.compile(r"(?P<stop>[.!?;:] |[。；])|(?P<comma>, |[，、])| ")
_CUT_BONUS = {"stop": 0.15, "comma": 0.08, None: 0.0}
"""How far from the wanted place, as a share of the text, such a cut is still the better one."""


def split_message(message: Message) -> list[Part]:
    """The parts cover both sides, and no span is longer than `MAX_PASSAGE_LENGTH`."""
    if not (message.source.text and message.target.text):
        return []
    return [
        part
        for sentences in _pair(
            sentence_spans(message.source, message.has_paragraphs),
            sentence_spans(message.target, message.has_paragraphs),
        )
        for part in _shortened(message.source.text, message.target.text, sentences)
    ]


def _pair(sources: list[Span], targets: list[Span]) -> list[Part]:
    """Groups the sentences so that the two sides' lengths agree best."""
    whole = (_joined(sources), _joined(targets))
    if len(sources) == 1 or len(targets) == 1:
        return [whole]
    ratio = _length(whole[1]) / _length(whole[0])
    best: dict[tuple[int, int], tuple[float, int, int]] = {(0, 0): (0.0, 0, 0)}
    for i in range(1, len(sources) + 1):
        diagonal = i * len(targets) // len(sources)
        for j in range(max(1, diagonal - _MAX_DRIFT), min(len(targets), diagonal + _MAX_DRIFT) + 1):
            ways = [
                (before[0] + _cost(sources[i - a : i], targets[j - b : j], ratio), i - a, j - b)
                for a, b in _GROUPINGS
                if (before := best.get((i - a, j - b)))
            ]
            if ways:
                best[i, j] = min(ways)
    i, j = len(sources), len(targets)
    if (i, j) not in best:
        return [whole]
    parts = []
    while i:
        _, first_source, first_target = best[i, j]
        parts.append((_joined(sources[first_source:i]), _joined(targets[first_target:j])))
        i, j = first_source, first_target
    return parts[::-1]


def _cost(sources: list[Span], targets: list[Span], ratio: float) -> float:
    expected = (sources[-1].end - sources[0].start) * ratio
    found = targets[-1].end - targets[0].start
    mismatch = (found - expected) ** 2 / (_LENGTH_VARIANCE * (found + expected))
    return mismatch + _MERGE_COST * (len(sources) + len(targets) - 2)


def _shortened(source: str, target: str, part: Part) -> Iterator[Part]:
    """Halves the part until it fits. A side of one word goes with both halves of the other."""
    if max(map(_length, part)) <= MAX_PASSAGE_LENGTH:
        yield part
        return
    sources = _halves(source, part[0], 0.5)
    share = _length(sources[0]) / (_length(sources[0]) + _length(sources[1]))
    for half in zip(sources, _halves(target, part[1], share), strict=True):
        yield from _shortened(source, target, half)


def _halves(text: str, span: Span, share: float) -> tuple[Span, Span]:
    wanted = span.start + math.ceil(share * _length(span))

    def distance(cut: re.Match[str]) -> float:
        return abs(cut.end() - wanted) / _length(span) - _CUT_BONUS[cut.lastgroup]

    cut = min(_CUT.finditer(text, span.start + 1, span.end - 1), key=distance, default=None)
    if _length(span) > MAX_PASSAGE_LENGTH and (cut is None or distance(cut) > 0.25):
        middle = span.start + _length(span) // 2
        at = middle + (text[middle] == " ")
    elif cut is None:
        return span, span
    else:
        at = cut.end()
    return Span(span.start, at - (text[at - 1] == " ")), Span(at, span.end)


def _joined(spans: list[Span]) -> Span:
    return Span(spans[0].start, spans[-1].end)


def _length(span: Span) -> int:
    return span.end - span.start
