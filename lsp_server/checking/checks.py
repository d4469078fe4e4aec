"""What is known about one segment, from nothing to the model's last word."""

from collections.abc import Container
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, TypeVar

from apeqe_core.findings import MODEL_KINDS, Kind, Review
from apeqe_core.glossary import Glossary
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import ReviewOptions
from apeqe_core.risk import with_findings
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.registry import rule_of
from apeqe_core.spans import Span
from lsp_server.checking.models import ModelSlot, ModelState
from lsp_server.difference import difference

_Place = TypeVar("_Place", bound=Span)

DOUBTS = MODEL_KINDS | {Kind.MEMORY}
"""Findings of the other kinds are facts."""


class Stage(IntEnum):
    WAITING = 0
    RULES = 1
    """The model has not seen this text, though what it said before an edit may still be shown."""
    UNDERLINES = 2
    """Suggestions are still to come."""
    COMPLETE = 3


class Request(NamedTuple):
    """All that a result depends on."""

    pair: Pair
    slot: ModelSlot
    options: ReviewOptions
    glossary: Glossary
    rules: RuleOptions


class Answer(NamedTuple):
    review: Review
    stage: Stage


_NOTHING = Answer(Review(), Stage.WAITING)


@dataclass(slots=True, eq=False)
class Check:
    request: Request
    review: Review
    stage: Stage = Stage.WAITING
    shown: Answer = _NOTHING
    """What the user gets: the review with the memory's advice, which follows a moment later."""
    failure: str | None = None
    """Why the model could not review this text."""

    @property
    def pair(self) -> Pair:
        return self.request.pair

    @property
    def next_stage(self) -> Stage:
        return Stage.UNDERLINES if self.stage < Stage.UNDERLINES else Stage.COMPLETE

    def is_due(self) -> bool:
        """Whether the model could now add to it."""
        return (
            self.stage < Stage.COMPLETE
            and self.request.slot.state is ModelState.READY
            and self.failure is None
        )

    def take(self, answer: Answer) -> None:
        """Unless it has a fuller one already."""
        if answer.stage >= self.stage:
            self.review, self.stage = answer

    def add_rules(self, rules: Review) -> None:
        score = max(rules.score, self.review.score)
        joined = replace(rules, score=score, model_risk=self.review.model_risk)
        self.review = with_findings(joined, [*rules.findings, *self.review.findings])
        self.stage = Stage.RULES

    def succeeded_by(self, request: Request) -> "Check":
        """Keeps the findings that an edit of the target left alone, at their new places.

        They stand in until the new text has been checked, so that underlines do not flicker
        and one fix can be accepted right after another. Likewise, a new word or term, or a rule
        that is switched, does not blank a large job while it is checked anew.
        """
        before, after = self.pair.target, request.pair.target
        earlier = replace(request.pair, target=before), request.slot, request.options
        if earlier != self.request[:3]:
            return Check(request, Review())

        def carried(review: Review, kinds: Container[Kind]) -> Review:
            on = (f for f in review.findings if rule_of(f).name in request.rules.enabled)
            kept = with_findings(review, (f for f in on if f.kind in kinds))
            return kept if before == after else _carried_over(kept, before, after)

        shown = Answer(carried(self.shown.review, set(Kind)), Stage.WAITING)
        return Check(request, carried(self.review, MODEL_KINDS), shown=shown)


def _carried_over(review: Review, before: str, after: str) -> Review:
    changed = difference(before, after)
    growth = len(after) - len(before)

    def moved(place: _Place) -> _Place:
        shift = growth if place.start >= changed.end else 0
        return replace(place, start=place.start + shift, end=place.end + shift)

    kept = (
        replace(moved(finding), suggestions=tuple(map(moved, finding.suggestions)))
        for finding in review.findings
        if not any(changed.touches(place) for place in (finding, *finding.suggestions))
    )
    return with_findings(replace(review, approved=(), rewriting=None), kept)
