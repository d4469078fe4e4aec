"""A model's answers as JSON values, and back."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from typing import Any

import cattrs

from apeqe_core.findings import Review
from apeqe_core.reviewer import Demand, Placement
from apeqe_core.spans import Span


def review_entry(review: Review, has_suggestions: bool) -> object:
    has_more = review.findings or review.rewriting is not None
    return [has_suggestions or not has_more, asdict(review)]


def read_review(entry: Any, suggest: bool) -> Review | None:
    """None if suggestions are wanted, and it was made without."""
    is_complete, review = entry[0], cattrs.structure(entry[1], Review)
    if suggest:
        return review if is_complete else None
    findings = tuple(replace(finding, suggestions=()) for finding in review.findings)
    return replace(review, findings=findings, rewriting=None if review.rewriting is None else ())


def placement_entry(placement: Placement, demand: Demand, asked: Sequence[Span]) -> object:
    """`asked` are the places whose wordings the model chose among."""
    return [[[astuple(place), _wordings(demand, place)] for place in asked], asdict(placement)]


def read_placement(entry: Any, demand: Demand) -> Placement | None:
    """None if the glossary now has other wordings."""
    asked, placement = entry
    if any(_wordings(demand, Span(*place)) != wordings for place, wordings in asked):
        return None
    return cattrs.structure(placement, Placement)


def _wordings(demand: Demand, place: Span) -> list[list[object]]:
    return [[edit.start, edit.end, edit.text] for edit in demand.wordings(place)]
