"""Code actions on request: other wordings for the selected words, or the whole post-edit."""

from collections.abc import Sequence

from lsprotocol import types as lsp

from apeqe_core.formats import Document, Segment
from apeqe_core.spans import OBJECT, Edit, Span
from apeqe_core.text.words import word_spans
from lsp_server.features.actions import Fixer
from lsp_server.features.display import fix_title, one_line

KIND = lsp.CodeActionKind.RefactorRewrite
_LONGEST_TITLE = 200


def selected_words(document: Document, segment: Segment, place: Span) -> Span | None:
    """The stretch of the plain target that the selection touches. None if it is elsewhere."""
    words = word_spans(segment.pair.target)
    own = [word for word in words if document.file_span(segment, word).overlaps(place)]
    if own and place.start < place.end:
        return Span(own[0].start, own[-1].end)
    return None


def is_whole(words: Span, target: str) -> bool:
    """Whether no word of a longer target is left out."""
    rest = target[: words.start] + target[words.end :]
    return len(target.split()) > 2 and not any(map(str.isalnum, rest))


def wording_actions(fixer: Fixer, edits: Sequence[Edit]) -> list[lsp.CodeAction]:
    target = fixer.segment.pair.target
    found = (fixer.action(f"Reword: {fix_title(e, target)}", [e], [], KIND) for e in edits)
    return list(filter(None, found))


def post_edit_actions(fixer: Fixer, edits: Sequence[Edit]) -> list[lsp.CodeAction]:
    """One, whose title gives the difference."""
    target = fixer.segment.pair.target
    texts = ((edit.of(target), edit.text) for edit in edits)
    changes = (" → ".join(f"“{one.replace(OBJECT, '').strip()}”" for one in two) for two in texts)
    title = one_line(f"Apply the model's post-edit: {'; '.join(changes)}")
    title = title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"
    action = fixer.action(title, edits, [], KIND) if edits else None
    return [action] if action else []
