"""Puts drafts into a document's text."""

from collections.abc import Collection

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document, Segment
from apeqe_core.spans import Edit
from lsp_server.bilingual.drafts import Draft


def write_drafts(document: Document, drafts: Collection[Draft]) -> Document:
    """The document with these targets and statuses, read back to see that no other text changed."""
    rewrites = [
        edit
        for draft in drafts
        if (segment := _segment(document, draft)).pair != draft.pair
        for edit in document.rewrite(segment, draft.pair.target, draft.pair.target_tags)
    ]
    written = _edited(document, rewrites)
    statuses = [
        edit
        for draft in drafts
        if (segment := _segment(written, draft)).confirmed is not None
        for edit in written.set_confirmed(segment, draft.change.confirmed)
    ]
    # The plural forms of an entry share one status, so the same edit can come twice.
    written = _edited(written, list(dict.fromkeys(statuses)))
    _verify(document, written, drafts)
    return written


def _edited(document: Document, edits: list[Edit]) -> Document:
    return document.edited(edits) if edits else document


def _segment(document: Document, draft: Draft) -> Segment:
    if segment := document.segment(draft.change.id):
        return segment
    raise _unfaithful(document)


def _verify(before: Document, after: Document, drafts: Collection[Draft]) -> None:
    targets = {draft.change.id: draft.pair.target for draft in drafts}
    expected = [(s.id, s.pair.source, targets.get(s.id, s.pair.target)) for s in before.segments]
    found = [(s.id, s.pair.source, s.pair.target) for s in after.segments]
    if found != expected or len(after.problems) > len(before.problems):
        raise _unfaithful(before)


def _unfaithful(document: Document) -> ApeqeError:
    return ApeqeError(f"{document.name}: nothing was written, as it would not read back as typed")
