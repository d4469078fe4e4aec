"""How far the checking of a document has come, so that "not yet" never looks like "nothing"."""

from enum import StrEnum

import attrs

from lsp_server.checking.counts import Counts
from lsp_server.checking.models import ModelState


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
    ModelState.OFF: State.NO_MODEL,
}
"""In the order in which they are reported, where a file has several language pairs."""
_WITHOUT_MODEL = (State.MODEL_MISSING, State.NO_MODEL, State.MODEL_FAILED)


@attrs.frozen
class Status:
    state: State
    message: str
    model: str | None = None
    checked: int = 0
    """How many of the `total` segments the model has seen."""
    total: int = 0
    findings: int = 0
    memory: str | None = None
    """The name of the one in use."""
    offer: str | None = None
    """A model that could be installed for a pair that has none."""


def summarise(counts: Counts, memory: str | None, is_compared: bool = True) -> Status:
    checked = counts.checked
    state, message = _state(counts, checked, is_compared)
    if state in _WITHOUT_MODEL and not checked:
        message = f"{message.rstrip('.')}. No model has seen this text: meaning is not checked."
    return Status(
        state,
        message,
        model=next((model.bundle.name for model in counts.models if model.bundle), None),
        checked=checked,
        total=len(counts.checks),
        findings=counts.findings,
        memory=memory,
        offer=next((m.offer.name for m in counts.models if m.offer and not m.model), None),
    )


def _state(counts: Counts, checked: int, is_compared: bool) -> tuple[State, str]:
    if not counts.checks:
        return State.READY, "There is no segment to check"
    progress = f"{checked} of {len(counts.checks)} segments checked"
    if counts.is_under_way or not is_compared:
        return State.CHECKING, progress
    for model_state, state in _UNREADY.items():
        # What the cache on disk has answered does not wait for the model.
        if model_state is ModelState.LOADING and counts.is_complete:
            continue
        for model in counts.models:
            if model.state is model_state:
                percent = "" if model.percent is None else f" ({model.percent}%)"
                return state, model.message + percent
    if failure := counts.failure:
        return State.MODEL_FAILED, failure
    return State.READY, progress
