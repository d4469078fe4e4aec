"""Detours: beam searches that leave the target near a doubt, and may rejoin it at any word.

All of a sentence's run together, off one reading of the target. The probability of rejoining comes
with each step, so a detour needs no steps past its own words.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from torch import Tensor

from apeqe_core.neural.decoding.tree import Prefix
from apeqe_core.neural.runtime.batching import top_pieces
from apeqe_core.neural.suggestions.writer import Reading
from apeqe_core.spans import Edit, Span, apply_edits, narrowed

_BRANCHES = 4
_WORDS_BEFORE, _WORDS_AFTER = 2, 3
"""So that an article and an adjective can change with their noun."""
_OTHER_GAPS = 2
"""Where words are missing, the gap that is underlined may be the wrong one."""
_HOPELESS = -9.0
"""The log-probability at which a detour is given up."""
_CREDIT_OUTSIDE, _TOLL = 0.7, 1.0
"""What replacing an undoubted piece can gain at most, and what it costs, in nats."""
_COPY_BONUS = 1.5
"""For a piece of the MT in a whole post-edit, in nats."""
_WHOLE_WIDTH = 3


@dataclass(frozen=True, slots=True)
class _Detour:
    fork: int
    """How many of the target's pieces it keeps."""
    pieces: Prefix = ()
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class Effort:
    width: int
    early_width: int
    """Of the detours that start at the doubt, and of those that start before it."""
    steps: int
    margin: float
    """A detour is given up once it must lag so many nats behind another."""
    weighed: int
    """How many of the edits are then scored with the words that follow."""


FOR_ERROR, FOR_EDIT = Effort(4, 3, 12, 2.0, 7), Effort(3, 2, 5, 1.0, 4)
ON_REQUEST = Effort(12, 4, 12, 8.0, 16)


@dataclass(frozen=True, slots=True)
class Query:
    place: Span
    """A doubted stretch of the target, or a gap."""
    effort: Effort
    pull: Sequence[float] = ()
    """For a gap, how much each of the target's words looks at the source's missing ones."""


@dataclass
class _Search:
    """For one query. Places count the target's pieces."""

    effort: Effort
    doubt: Span
    joins: list[int]
    """Where the target's words begin, as far as a detour may reach."""
    beam: list[_Detour]
    found: dict[tuple[int, Prefix, int], float] = field(default_factory=dict)
    """By fork, new pieces and the place of rejoining: about how many nats that gains."""
    headroom: dict[int, float] = field(default_factory=dict)
    """For each fork, the most that rejoining can add to a detour's score."""


def find_detours(reading: Reading, queries: Sequence[Query]) -> list[Iterator[Edit]]:
    """For each, the most promising edit first."""
    starts = _word_starts(reading)
    searches = [_begin(reading, query, starts) for query in queries]
    surprisals = reading.surprisals(max(one.joins[-1] for one in searches) + 1)
    written = reading.written
    while detours := [detour for one in searches for detour in one.beam]:
        scores = reading.next_scores([written[: one.fork] + one.pieces for one in detours])
        parts = scores.split([len(one.beam) for one in searches])
        for search, own in zip(searches, parts, strict=True):
            if search.beam:
                _note_rejoinings(search, own, written, surprisals)
                search.beam = _extended(search, own, written)
    return [_edits(reading, one) for one in searches]


def _word_starts(reading: Reading) -> list[int]:
    """With the end mark. A lone space belongs to the word that it announces."""
    target, words = reading.target, reading.sentence.words
    starts = [
        n
        for n, piece in enumerate(target.spans)
        if not any(word.start < piece.start < word.end for word in words)
        and not (n and not target.spans[n - 1].of(target.view).strip())
    ]
    return [*starts, len(target.ids)]


def _begin(reading: Reading, query: Query, starts: Sequence[int]) -> _Search:
    spans, place = reading.target.spans, query.place
    first = max(n for n in [0, *starts] if not n or spans[n - 1].end <= place.start)
    if place.start == place.end:
        gaps = {first, *_likely_gaps(reading, query.pull, starts)}
        forks = sorted(gaps | {a for a, b in pairwise(starts) if b in gaps})
        joins = sorted({*forks, *(b for a, b in pairwise(starts) if a in gaps)})
        return _Search(query.effort, Span(first, first), joins, list(map(_Detour, forks)))
    last = min(n for n in starts if n >= first and (n == len(spans) or spans[n].end > place.end))
    before, after = [n for n in starts if n < first], [n for n in starts if n >= last]
    forks = [*before[-_WORDS_BEFORE:], *range(first, last + 1)]
    joins = [n for n in starts if first <= n <= after[: _WORDS_AFTER + 1][-1]]
    return _Search(query.effort, Span(first, last), joins, list(map(_Detour, forks)))


def _likely_gaps(reading: Reading, pull: Sequence[float], starts: Sequence[int]) -> list[int]:
    """Before the words that came as a surprise while the missing ones were looked at."""
    surprisals, spans = (
        reading.surprisals(len(reading.written)) if pull else [],
        reading.target.spans,
    )
    merits = {}
    for word, share in zip(reading.sentence.words, pull, strict=False):
        start = max(n for n in [0, *starts] if not n or spans[n - 1].end <= word.start)
        merits[start] = share * math.log1p(max(surprisals[start], 0))
    return sorted(merits, key=lambda start: -merits[start])[:_OTHER_GAPS]


def _note_rejoinings(
    search: _Search, scores: Tensor, written: Prefix, surprisals: Sequence[float]
) -> None:
    doubt, is_gap = search.doubt, search.doubt.start == search.doubt.end
    credits = [
        nats if doubt.start <= n < doubt.end else min(nats, _CREDIT_OUTSIDE) - _TOLL
        for n, nats in enumerate(surprisals)
    ]
    rejoining = scores[:, [written[join] for join in search.joins]].tolist()
    for detour, own in zip(search.beam, rejoining, strict=True):
        for join, score in zip(search.joins, own, strict=True):
            dropped = join - detour.fork
            if is_gap:
                is_apt = 0 <= dropped < len(detour.pieces)
            else:
                is_apt = dropped >= (not detour.pieces) and (join > doubt.start or not dropped)
            credit = sum(credits[detour.fork : join]) + surprisals[join]
            if is_apt:
                search.found[detour.fork, detour.pieces, join] = detour.score + score + credit
            if dropped >= 0:
                search.headroom[detour.fork] = max(search.headroom.get(detour.fork, 0), credit)


def _extended(search: _Search, scores: Tensor, written: Prefix) -> list[_Detour]:
    doubt, effort = search.doubt, search.effort
    if len(search.beam[0].pieces) >= effort.steps:
        return []
    onward = {written[n : n + 2] for n in search.joins if n >= doubt.end}
    best, pieces = (part.tolist() for part in top_pieces(scores, max(effort.width, _BRANCHES) + 1))
    longer = [
        _Detour(detour.fork, (*detour.pieces, piece), detour.score + score)
        for detour, *own in zip(search.beam, pieces, best, strict=True)
        for piece, score in zip(*own, strict=True)
        if piece != written[-1] and (detour.pieces or piece != written[detour.fork])
    ]
    longer.sort(key=lambda detour: -detour.score)
    least = max(search.found.values(), default=-math.inf) - effort.margin
    longer = [d for d in longer if d.score > max(_HOPELESS, least - search.headroom[d.fork])]
    is_gap = doubt.start == doubt.end
    early = [one for one in longer if one.fork < doubt.start and not is_gap]
    late = [one for one in longer if one.fork >= doubt.start or is_gap]
    kept = early[: effort.early_width] + late[: effort.width + effort.early_width * is_gap]
    # What has rejoined the target has been noted.
    following = None if is_gap else written[doubt.end]
    return [d for d in kept if d.pieces[-2:] not in onward and d.pieces[1:][-1:] != (following,)]


def _edits(reading: Reading, search: _Search) -> Iterator[Edit]:
    target, text = reading.target, reading.sentence.passage.target
    offsets = [*(span.start for span in target.spans), len(text)]
    seen = set()
    for fork, pieces, join in sorted(search.found, key=lambda key: -search.found[key]):
        cut = Span(offsets[fork], offsets[fork])
        start = next((word for word in reading.sentence.words if word.overlaps(cut)), cut).start
        new = text[start : cut.start] + "".join(reading.tokeniser.spell(pieces))
        if new.endswith(" ") or not (fork or new):
            continue
        new = new if fork else new.lstrip() + " " * (not join)
        edit = narrowed(Edit(start, offsets[join], new), text)
        if edit.text != edit.of(text) and (edited := apply_edits(text, [edit])) not in seen:
            seen.add(edited)
            yield edit


def find_whole(
    reading: Reading, most: int, start: Prefix = (), bonus: float = _COPY_BONUS
) -> list[Prefix]:
    """Outputs that go on from `start` for up to so many pieces, the best first.

    The `bonus` keeps a translator, which has not read the MT, from rewording what is right.
    """
    end, own = reading.written[-1], list(set(reading.target.ids))
    beam, done = [_Detour(0, start)], list[_Detour]()
    for _ in range(most):
        scores = reading.next_scores([one.pieces for one in beam])
        scores[:, own] += bonus
        scores[:, end] += bonus
        best, pieces = (part.tolist() for part in top_pieces(scores, _WHOLE_WIDTH))
        longer = [
            _Detour(0, (*one.pieces, piece), one.score + score - bonus)
            for one, *rest in zip(beam, pieces, best, strict=True)
            for piece, score in zip(*rest, strict=True)
        ]
        ranked = list(islice(sorted(longer, key=lambda one: -one.score), _WHOLE_WIDTH - len(done)))
        done += [one for one in ranked if one.pieces[-1] == end]
        if not (beam := [one for one in ranked if one.pieces[-1] != end]):
            break
    return [
        one.pieces
        for one in sorted(done + beam, key=lambda d: -d.score / (len(d.pieces) - len(start)))
    ]
