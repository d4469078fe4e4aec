"""Asks the ensemble for other ways to write each doubted stretch, and weighs each edit alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import torch

from apeqe_core.neural.ape.edits import cut_into_edits
from apeqe_core.neural.ape.ensemble import Ensemble
from apeqe_core.neural.ape.proofreading import proofread
from apeqe_core.neural.backbones.protocols import TranslatorTokeniser
from apeqe_core.neural.decoding.beam_search import Goal
from apeqe_core.neural.decoding.cache import EncoderOutput
from apeqe_core.neural.decoding.fixed_search import search
from apeqe_core.neural.decoding.state import DecoderState
from apeqe_core.neural.runtime.batching import batches_by_length, shared_length
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import ShouldStop
from apeqe_core.spans import Edit, Span, apply_edits

BEAM_WIDTH = 4
_RUN_OUT = 6
"""Pieces that are decoded past a doubted stretch, to see a hypothesis rejoin the target."""
_LOOK_AHEAD = 24
"""Code points after a doubted stretch whose probability counts for or against an edit."""
_LONGEST_EDIT = 5
"""In words: a longer edit cannot be judged at a glance."""
_ADJECTIVE = re.compile(r"(?<!\S)[a-zäöüß]{3,}e[mnrs]? $")
_STUTTER = re.compile(r"[.,:;!?] ?[.,:;!?]|\b(\w{4,}) \1\b")
_SEARCH_BUDGET = 400


@dataclass(frozen=True, slots=True)
class Query:
    """A doubted stretch of the target of the batch's sentence `row`."""

    row: int
    sentence: Sentence
    place: Span


@dataclass(frozen=True, slots=True)
class Candidate:
    edit: Edit
    gains: tuple[float, ...]
    """How many nats likelier each member finds the target with this edit than without."""
    costs: tuple[float, ...]
    """Each member's surprisal, in nats for each piece, at the edited stretch."""


def find_candidates(
    ensemble: Ensemble,
    encodings: Sequence[EncoderOutput],
    queries: Sequence[Query],
    language: str,
    should_stop: ShouldStop,
    searchers: Ensemble | None = None,
) -> list[list[Candidate]]:
    """The edits for each query, which need not be better than the target as it is.

    `searchers` are those of its members that search in its place. All weigh what they find.
    """
    searchers = searchers or ensemble
    own = [encodings[ensemble.place_of(member)] for member in searchers.members]
    edits = _find(searchers, own, queries, language, should_stop)
    candidates: list[list[Candidate]] = [[] for _ in queries]
    state = ensemble.start(encodings, [()] * len(encodings[0].pieces))
    for row in dict.fromkeys(query.row for query in queries):
        found = {n: edits[n] for n, one in enumerate(queries) if one.row == row and edits[n]}
        trials = [_Trial.of(queries[n], own, ensemble.tokeniser) for n, own in found.items()]
        for index, weighed in zip(found, _weigh(state, row, trials, should_stop), strict=True):
            candidates[index] = weighed
    return candidates


def _find(
    ensemble: Ensemble,
    encodings: Sequence[EncoderOutput],
    queries: Sequence[Query],
    language: str,
    should_stop: ShouldStop,
) -> list[list[Edit]]:
    found: dict[int, list[Edit]] = {}
    windows = [_window(query) for query in queries]
    for batch in batches_by_length([window.end + _RUN_OUT for window in windows], _SEARCH_BUDGET):
        asked, spans = [queries[i] for i in batch], [windows[i] for i in batch]
        rows = torch.tensor([query.row for query in asked], device=ensemble.backbone.device)
        prefixes = [q.sentence.target.ids[: w.start] for q, w in zip(asked, spans, strict=True)]
        state = ensemble.start([encoding.select(rows) for encoding in encodings], prefixes)
        answered = _search(state, asked, spans, ensemble.tokeniser, should_stop)
        for index, query, edits in zip(batch, asked, answered, strict=True):
            checked = (proofread(edit, query.sentence.passage, language) for edit in edits)
            found[index] = list(dict.fromkeys(edit for own in checked for edit in own))
    return [found[index] for index in range(len(queries))]


def _window(query: Query) -> Span:
    """The pieces that a hypothesis must not simply repeat.

    They start a word early, so that an article can change with its noun; two, if an adjective
    may stand between them. They end a piece late, so that a word can gain an ending.
    """
    target, place = query.sentence.target, query.place
    before = target.view[: place.start]
    early = 2 if _ADJECTIVE.search(before) and place.of(target.view)[:1].isupper() else 1
    kept = before.rsplit(maxsplit=early)
    cut = len(kept[0]) if len(kept) > early else 0
    start = sum(span.end <= cut for span in target.spans) if cut else 0
    return Span(start, sum(span.end <= place.end for span in target.spans) + 1)


def _search(
    state: DecoderState,
    queries: Sequence[Query],
    windows: Sequence[Span],
    tokeniser: TranslatorTokeniser,
    should_stop: ShouldStop,
) -> list[list[Edit]]:
    goals = []
    for query, window in zip(queries, windows, strict=True):
        avoid = (*query.sentence.target.ids, tokeniser.end)[window.start : window.end]
        goals.append(Goal(len(avoid) + _RUN_OUT, avoid))
    beams = search(state, goals, BEAM_WIDTH, should_stop)
    found = []
    for query, window, beam in zip(queries, windows, beams, strict=True):
        sentence = query.sentence
        prefix = sentence.target.ids[: window.start]
        edits = [
            edit
            for hypothesis in beam
            for edit in _alone_and_paired(
                cut_into_edits(sentence, prefix + hypothesis.pieces, tokeniser), sentence
            )
            if answers(edit, query.place) and is_presentable(edit, sentence.target.view)
        ]
        found.append(edits)
    return found


def _alone_and_paired(edits: Sequence[Edit], sentence: Sentence) -> Iterator[Edit]:
    """Two edits with one word between them may need each other, as an article and its noun do."""
    yield from edits
    for first, second in pairwise(edits):
        between = sentence.passage.target[first.end : second.start]
        if between.strip().isalpha():
            yield Edit(first.start, second.end, first.text + between + second.text)


def is_presentable(edit: Edit, view: str, longest: int = _LONGEST_EDIT) -> bool:
    """Short, and not one of the stutters or changes of case with which a beam fills up."""
    is_short = max(len(edit.text.split()), len(edit.of(view).split())) <= longest
    edited = apply_edits(view, [edit])
    stutters = len(_STUTTER.findall(edited)) > len(_STUTTER.findall(view))
    loses_capital = view[:1].isupper() and edited[:1].islower()
    return is_short and not stutters and not loses_capital


def answers(edit: Span, place: Span) -> bool:
    """Whether the edit changes the doubted words, or fills the doubted gap."""
    return edit.touches(place) if place.start == place.end else edit.overlaps(place)


@dataclass(frozen=True, slots=True)
class _Trial:
    """The target up to a little past a doubted stretch: as it is, and then with each edit."""

    edits: Sequence[Edit]
    versions: Sequence[Sequence[int]]
    start: int
    """The first piece that counts."""

    @classmethod
    def of(cls, query: Query, edits: Sequence[Edit], tokeniser: TranslatorTokeniser) -> Self:
        view = query.sentence.target.view
        stop = view.find(" ", max(span.end for span in [query.place, *edits]) + _LOOK_AHEAD)
        text, ending = (view, (tokeniser.end,)) if stop < 0 else (view[:stop], ())
        texts = [text, *(apply_edits(text, [edit]) for edit in edits)]
        versions = [tokeniser.encode(one).ids + ending for one in texts]
        # An edit can reach back into what the search took as written.
        return cls(edits, versions, shared_length(versions, _window(query).start))


def _weigh(
    state: DecoderState, row: int, trials: Sequence[_Trial], should_stop: ShouldStop
) -> Iterator[list[Candidate]]:
    """The trials are all of sentence `row`, of which `state` has written nothing yet."""
    if not trials:
        return
    versions = [version for trial in trials for version in trial.versions]
    by_piece = iter(state.score_pieces(row, versions, should_stop))
    for trial in trials:
        old, *new = (next(by_piece)[trial.start :] for _ in trial.versions)
        gains = [tuple((own.sum(0) - old.sum(0)).tolist()) for own in new]
        costs = [tuple((-own.mean(0)).tolist()) for own in new]
        yield list(map(Candidate, trial.edits, gains, costs))
