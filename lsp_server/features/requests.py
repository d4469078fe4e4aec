"""The requests about a place in a document. Each also tells where the user is working."""

import asyncio
import contextlib
from collections.abc import Sequence
from functools import partial

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from apeqe_core.spans import Span
from lsp_server.checking.checks import Stage
from lsp_server.documents.conversions import to_offset, to_span
from lsp_server.documents.open_document import OpenDocument
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features import rewrites
from lsp_server.features.actions import Fixer, as_commands, quick_fixes
from lsp_server.features.hover import describe
from lsp_server.features.session import Session

_FIX_PATIENCE_SECONDS = 8.0
"""Emacs gives up on a request after ten."""
_HOVER_PATIENCE_SECONDS = 2.0


async def code_actions(
    session: Session, params: lsp.CodeActionParams
) -> Sequence[lsp.CodeAction | lsp.Command]:
    context, capabilities = params.context, session.capabilities
    document = session.documents.get(params.text_document.uri)
    wants_fixes = _is_wanted(lsp.CodeActionKind.QuickFix, context.only)
    # An editor also asks at each move of the cursor, which must not keep the model busy.
    trigger = context.trigger_kind
    is_asked = trigger == lsp.CodeActionTriggerKind.Invoked or (context.only and not trigger)
    wants_rewrites = is_asked and _is_wanted(rewrites.KIND, context.only)
    if document is None or not (wants_fixes or wants_rewrites):
        return []
    place = to_span(document.lines, params.range)
    snapshot = await _visit(document, place.start)
    actions = await _quick_fixes(session, document, snapshot, place) if wants_fixes else []
    if wants_rewrites:
        actions += await _rewrites(session, document, snapshot, place, is_only=not wants_fixes)
    if capabilities.action_literals:
        return actions
    return as_commands(actions, snapshot, capabilities.applies_edits)


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    """A kind takes in those below it."""
    return not only or any(one in ("", kind, kind.partition(".")[0]) for one in only)


async def _quick_fixes(
    session: Session, document: OpenDocument, snapshot: Snapshot, place: Span
) -> list[lsp.CodeAction]:
    versioned = session.capabilities.versioned_edits
    actions = partial(quick_fixes, snapshot, document.checklist, place, versioned)
    segment = snapshot.segment_at(place.start)
    check = segment and document.checklist.checks.get(segment.id)
    has_fixes = any(action.edit for action in actions())
    if check and check.is_due() and (check.stage is Stage.UNDERLINES or not has_fixes):
        await _wait_for_model(document, snapshot, _FIX_PATIENCE_SECONDS)
    return actions()


async def _rewrites(
    session: Session, document: OpenDocument, snapshot: Snapshot, place: Span, is_only: bool
) -> list[lsp.CodeAction]:
    """The post-edit is for a target that is selected whole, or where `is_only` they are wanted."""
    segment, checklist = snapshot.segment_at(place.start), document.checklist
    check = segment and checklist.checks.get(segment.id)
    if not (snapshot.document and segment and check):
        return []
    words = rewrites.selected_words(snapshot.document, segment, place)
    if words is None and not is_only:
        return []
    if words and rewrites.is_whole(words, check.pair.target):
        words = None
    edits = await session.engine.rewrite(checklist.project.checker, check.request, words)
    _require_current(document, snapshot)
    fixer = Fixer(snapshot, snapshot.document, segment, session.capabilities.versioned_edits)
    return (rewrites.wording_actions if words else rewrites.post_edit_actions)(fixer, edits)


async def hover(session: Session, params: lsp.HoverParams) -> lsp.Hover | None:
    if (document := session.documents.get(params.text_document.uri)) is None:
        return None
    offset = to_offset(document.lines, params.position)
    snapshot = await _visit(document, offset)
    if (segment := snapshot.segment_at(offset)) is None:
        return None
    await _wait_for_model(document, snapshot, _HOVER_PATIENCE_SECONDS)
    check = document.checklist.checks.get(segment.id)
    return describe(segment, check, session.capabilities.markdown)


async def _visit(document: OpenDocument, offset: int) -> Snapshot:
    version = document.version
    document.look_at(offset)
    snapshot = await document.snapshot()
    await document.checklist.finish_advice()
    if document.version != version:
        raise _content_modified()
    return snapshot


async def _wait_for_model(document: OpenDocument, snapshot: Snapshot, seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await document.checklist.finish_open_segment()
    _require_current(document, snapshot)


def _require_current(document: OpenDocument, snapshot: Snapshot) -> None:
    if document.current is None or document.current.version != snapshot.version:
        raise _content_modified()


def _content_modified() -> JsonRpcException:
    return JsonRpcException("the document has changed", int(lsp.LSPErrorCodes.ContentModified))
