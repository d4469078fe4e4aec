"""Joins cues into sentences, and pairs those of two files by their times.

The target's words have no say, so that no edit changes which cues belong together.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from apeqe_core.formats.subtitles.cues import Cue

_MARKUP = re.compile(r"<[^<>]*+>|\{[^{}]*+\}|\ufffc")
_SENTENCE_END = re.compile(r"[.!?…。！？؟।♪)\]）][\s\"'”“’»«」』]*\Z")
_LONGEST_PAUSE = 2_000
"""Within a sentence, in milliseconds."""
_MOST_CUES = 6
"""In a sentence, as some subtitles have no punctuation."""
_NEIGHBOURS = 12
"""How many cues to each side are asked whether they are shown at the same time."""
_SHARED_SHARE = 0.3
_SHARED_TIME = 700
"""A cue that is shown for that share of its time, and so long, with a sentence renders some."""
_SLACK = 300


class Passage(NamedTuple):
    sources: range
    targets: range


def match_cues(
    sources: Sequence[Cue], texts: Sequence[str], targets: Sequence[Cue]
) -> list[Passage]:
    """Every target cue is in one passage. `sources` are in the order of their times."""
    targets = _without_delay(sources, targets)
    sentence_of = [0, *accumulate(_starts_sentence(*each) for each in _neighbours(sources, texts))]
    sentence_of = _capped(sentence_of[: len(sources)])
    rendered: list[list[int]] = [[] for _ in targets]
    best: dict[int, tuple[int, int]] = {}
    """For a source cue, its longest time with a target cue, and that cue."""
    starts = [cue.shown for cue in sources]
    for index, cue in enumerate(targets):
        near = bisect_left(starts, cue.shown)
        shared: dict[int, int] = {}
        for other in range(max(near - _NEIGHBOURS, 0), min(near + _NEIGHBOURS, len(sources))):
            time = min(cue.hidden, sources[other].hidden) - max(cue.shown, sources[other].shown)
            if time > 0 or cue.shown == starts[other]:
                shared[sentence_of[other]] = shared.get(sentence_of[other], 0) + time
                best[other] = max(best.get(other, (time, index)), (time, index))
        enough = max(_SHARED_SHARE * (cue.hidden - cue.shown), _SHARED_TIME)
        enough = min(enough, max(shared.values(), default=0))
        rendered[index] = [sentence for sentence, time in shared.items() if time >= enough]
    for other, (time, index) in best.items():
        if time >= _SHARED_SHARE * (sources[other].hidden - sources[other].shown):
            rendered[index].append(sentence_of[other])
    return [
        Passage(range(*(bisect_left(sentence_of, end) for end in (s.start, s.stop))), cues)
        for s, cues in _joined(rendered)
    ]


def _without_delay(sources: Sequence[Cue], targets: Sequence[Cue]) -> Sequence[Cue]:
    """The same cues made for another cut or frame rate take the source's times."""
    if len(sources) != len(targets) or len(sources) < 3:
        return targets
    delays = [target.shown - source.shown for source, target in zip(sources, targets, strict=True)]
    steps = [abs(later - earlier) for earlier, later in pairwise(delays)]
    return sources if median(steps) < _SLACK and max(steps) < _LONGEST_PAUSE else targets


def _neighbours(cues: Sequence[Cue], texts: Sequence[str]) -> list[tuple[str, int, str]]:
    """Each text, the pause after it, and the next text."""
    words = [_MARKUP.sub("", text).strip() for text in texts]
    pauses = [later.shown - earlier.hidden for earlier, later in pairwise(cues)]
    return list(zip(words, pauses, words[1:], strict=False))


def _starts_sentence(before: str, pause: int, text: str) -> bool:
    goes_on = text.lstrip(".… ")[:1].islower() and before.endswith(("...", "…"))
    has_ended = bool(_SENTENCE_END.search(before[-20:])) and not goes_on
    return has_ended or pause > _LONGEST_PAUSE or text[:1] in "([（♪"


def _capped(sentence_of: list[int]) -> list[int]:
    capped, number, size = [], -1, 0
    for previous, sentence in pairwise([-1, *sentence_of]):
        if sentence != previous or size == _MOST_CUES:
            number, size = number + 1, 0
        capped.append(number)
        size += 1
    return capped


def _joined(rendered: list[list[int]]) -> list[tuple[range, range]]:
    """Runs of target cues that share sentences, each after those sentences."""
    runs: list[tuple[range, range]] = []
    for index, sentences in enumerate(rendered):
        own = range(min(sentences), max(sentences) + 1) if sentences else range(0)
        before, cues = runs[-1] if runs else (range(0), range(0))
        if own.start < before.stop and before.start < own.stop:
            both = range(min(own.start, before.start), max(own.stop, before.stop))
            runs[-1] = both, range(cues.start, index + 1)
        else:
            runs.append((own, range(index, index + 1)))
    return runs
