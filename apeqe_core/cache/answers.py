"""Stands between the checker and a model, so the rules, glossary and memory always run anew."""

from collections.abc import Sequence
from dataclasses import replace

from apeqe_core.cache.entries import placement_entry, read_placement, read_review, review_entry
from apeqe_core.cache.identity import model_identity
from apeqe_core.cache.store import Store
from apeqe_core.findings import Review
from apeqe_core.models import Bundle
from apeqe_core.reviewer import (
    Demand,
    Device,
    Passage,
    Placement,
    Reviewer,
    ReviewOptions,
    ShouldStop,
    TermWriter,
    never,
)
from apeqe_core.spans import Edit, Span


class ModelCache:
    """What one model has answered before."""

    def __init__(self, store: Store, bundle: Bundle, device: Device) -> None:
        self._store = store
        self._name = bundle.name
        self._identity = model_identity(bundle, device)

    def around(self, model: Reviewer) -> Reviewer:
        """A reviewer that asks the model only what is new, and keeps its answers."""
        return _CachedReviewer(model.name, self._store, self._identity, model)

    def alone(self) -> Reviewer:
        """A reviewer without the model, which raises `NeedsModel` at anything new."""
        return _CachedReviewer(self._name, self._store, self._identity, None)


class NeedsModel(Exception):
    pass


class _CachedReviewer:
    def __init__(self, name: str, store: Store, identity: str, model: Reviewer | None) -> None:
        self.name = name
        self._store = store
        self._identity = identity
        self._model = model

    def review(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Review]:
        # An answer with suggestions takes the place of the one without, and serves for both.
        questions = [self._question(each, replace(options, suggest=True)) for each in passages]
        found = {
            n: review
            for n, entry in enumerate(self._store.get(questions))
            if entry and (review := read_review(entry, options.suggest))
        }
        if new := [n for n in range(len(passages)) if n not in found]:
            reviews = self._asked().review([passages[n] for n in new], options, should_stop)
            found.update(zip(new, reviews, strict=True))
            self._store.put({questions[n]: review_entry(found[n], options.suggest) for n in new})
        return [found[n] for n in range(len(passages))]

    def write_terms(
        self, demands: Sequence[Demand], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Placement]:
        questions = [
            self._question(each.passage, options, each.source, each.places, each.is_placed)
            for each in demands
        ]
        found = {
            n: placement
            for n, entry in enumerate(self._store.get(questions))
            if entry and (placement := read_placement(entry, demands[n]))
        }
        asked: dict[int, list[Span]] = {n: [] for n in range(len(demands)) if n not in found}
        if asked:
            model, watched = self._asked(), [_watched(demands[n], asked[n]) for n in asked]
            placements = [Placement()] * len(watched)
            if isinstance(model, TermWriter):
                placements = model.write_terms(watched, options, should_stop)
            found.update(zip(asked, placements, strict=True))
            self._store.put(
                {questions[n]: placement_entry(found[n], demands[n], asked[n]) for n in asked}
            )
        return [found[n] for n in range(len(demands))]

    def _question(self, *parts: object) -> bytes:
        return ascii((self._identity, *parts)).encode()

    def _asked(self) -> Reviewer:
        if self._model is None:
            raise NeedsModel
        return self._model


def _watched(demand: Demand, asked: list[Span]) -> Demand:
    """Wordings are made on request, so only the model knows which ones its answer rests on."""

    def wordings(place: Span) -> Sequence[Edit]:
        asked.append(Span(place.start, place.end))
        return demand.wordings(place)

    return replace(demand, wordings=wordings)
