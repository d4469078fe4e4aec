"""Other wordings for any words of a segment, or the model's whole post-edit, on request."""

from apeqe_core.errors import ApeqeError
from apeqe_core.findings import Suggestion
from apeqe_core.spans import Span
from apeqe_core.text.words import word_spans
from lsp_server.bilingual import messages
from lsp_server.bilingual.rows import make_suggestion
from lsp_server.bilingual.view import View
from lsp_server.checking.engine import Engine
from lsp_server.checking.models import ModelState


async def reword(
    engine: Engine, view: View, segment_id: str, selection: messages.Range | None
) -> list[messages.Suggestion]:
    """A word that is selected in part counts as a whole."""
    part, segment = view.find(segment_id)
    if (check := part.check(segment)) is None:
        raise ApeqeError("This segment is not checked, so the model does not read it.")
    if (state := check.request.slot.state) is not ModelState.READY:
        is_coming = state in (ModelState.LOADING, ModelState.DOWNLOADING)
        raise ApeqeError("The model is not ready yet." if is_coming else "This needs a model.")
    pair, span = check.pair, None
    if selection:
        span = Span(selection.start, selection.end)
        if not 0 <= span.start <= span.end <= len(pair.target):
            raise ApeqeError("The text has changed since these words were selected.")
        if span.start < span.end:
            spans = [span, *(word for word in word_spans(pair.target) if word.overlaps(span))]
            span = Span(min(each.start for each in spans), max(each.end for each in spans))
    edits = await engine.rewrite(part.project.checker, check.request, span)
    return [make_suggestion(pair, Suggestion(each.start, each.end, each.text)) for each in edits]
