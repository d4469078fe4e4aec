"""How far the checking of a document has come, so that "not yet" never looks like "nothing"."""

from collections.abc import Collection
from enum import StrEnum

import attrs

from lsp_server.checks import Check, Stage
from lsp_server.models import Model, ModelState


class State(StrEnum):
    CHECKING = "checking"
    READY = "ready"
    LOADING = "loading"
    DOWNLOADING = "downloading"
    MODEL_MISSING = "modelMissing"
    NO_MODEL = "noModel"
    MODEL_FAILED = "modelFailed"
    UNREADABLE = "unreadable"
    NOT_BILINGUAL = "notBilingual"


_UNREADY = {
    ModelState.DOWNLOADING: State.DOWNLOADING,
    ModelState.LOADING: State.LOADING,
    ModelState.FAILED: State.MODEL_FAILED,
    ModelState.MISSING: State.MODEL_MISSING,
    ModelState.NONE: State.NO_MODEL,
}
"""In the order in which they are reported, where a file has several language pairs."""


@attrs.frozen
class Status:
    state: State
    message: str
    model: str | None = None
    checked: int = 0
    """How many of the `total` segments the model has seen."""
    total: int = 0
    findings: int = 0


def summarise(checks: Collection[Check]) -> Status:
    models = list(dict.fromkeys(check.question.model for check in checks))
    checked = sum(check.shown.stage >= Stage.UNDERLINES for check in checks)
    state, message = _state(checks, models, checked)
    return Status(
        state,
        message,
        model=next((model.bundle.name for model in models if model.bundle), None),
        checked=checked,
        total=len(checks),
        findings=sum(len(check.shown.review.findings) for check in checks),
    )


def _is_under_way(check: Check) -> bool:
    return check.is_due() or check.shown.stage < max(check.stage, Stage.RULES)


def _state(checks: Collection[Check], models: list[Model], checked: int) -> tuple[State, str]:
    if not checks:
        return State.READY, "There is no segment to check"
    progress = f"{checked} of {len(checks)} segments checked"
    if any(_is_under_way(check) for check in checks):
        return State.CHECKING, progress
    for model_state, state in _UNREADY.items():
        for model in models:
            if model.state is model_state:
                percent = "" if model.percent is None else f" ({model.percent}%)"
                return state, model.message + percent
    if failure := next((check.failure for check in checks if check.failure), None):
        return State.MODEL_FAILED, failure
    return State.READY, progress
