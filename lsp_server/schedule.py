"""Chooses what the model does next."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lsp_server.checks import Check, Stage
from lsp_server.worker import Priority

_BATCH_CHARACTERS = 600
"""A background batch is kept small: one that has to give way loses what it has done."""


@dataclass(frozen=True)
class Batch:
    """Checks, by segment, that share a model and are to reach `stage`."""

    checks: dict[str, Check]
    stage: Stage
    priority: Priority


def urgent_batch(checks: Mapping[str, Check], open_id: str | None) -> Batch | None:
    """The next step for the open segment, if it needs one."""
    if open_id not in checks or not (check := checks[open_id]).is_due():
        return None
    return Batch({open_id: check}, _next_stage(check), Priority.URGENT)


def background_batch(checks: Mapping[str, Check], open_id: str | None) -> Batch | None:
    """Underlines for all segments come before suggestions; both start at the open segment."""
    ids = list(checks)
    start = ids.index(open_id) if open_id in checks else 0
    ids = ids[start:] + ids[:start]
    for stage in (Stage.UNDERLINES, Stage.COMPLETE):
        due = (i for i in ids if checks[i].stage < stage and checks[i].is_due())
        if chosen := _fill((i, checks[i]) for i in due):
            return Batch(chosen, stage, Priority.BACKGROUND)
    return None


def _next_stage(check: Check) -> Stage:
    return Stage.UNDERLINES if check.stage < Stage.UNDERLINES else Stage.COMPLETE


def _fill(candidates: Iterable[tuple[str, Check]]) -> dict[str, Check]:
    chosen: dict[str, Check] = {}
    model, size = None, 0
    for segment_id, check in candidates:
        model = model or check.question.model
        if check.question.model is model:
            chosen[segment_id] = check
            size += len(check.pair.source) + len(check.pair.target)
            if size >= _BATCH_CHARACTERS:
                break
    return chosen
