"""The requests about a place in a document. Each also tells where the user is working."""

import asyncio
import contextlib
from collections.abc import Sequence

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from lsp_server.checking.checks import Stage
from lsp_server.documents.conversions import to_offset, to_span
from lsp_server.documents.open_document import OpenDocument
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.actions import as_commands, quick_fixes
from lsp_server.features.hover import describe
from lsp_server.features.session import Session

_FIX_PATIENCE_SECONDS = 8.0
"""Emacs gives up on a request after ten."""
_HOVER_PATIENCE_SECONDS = 2.0
_KINDS = (lsp.CodeActionKind.Empty, lsp.CodeActionKind.QuickFix)
"""That of all our actions, and the one above it."""


async def code_actions(
    session: Session, params: lsp.CodeActionParams
) -> Sequence[lsp.CodeAction | lsp.Command]:
    only, capabilities = params.context.only, session.capabilities
    document = session.documents.get(params.text_document.uri)
    if document is None or (only and not any(kind in _KINDS for kind in only)):
        return []
    place = to_span(document.lines, params.range)
    snapshot = await _visit(document, place.start)

    def actions() -> list[lsp.CodeAction]:
        return quick_fixes(snapshot, document.checklist, place, capabilities.versioned_edits)

    segment = snapshot.segment_at(place.start)
    check = segment and document.checklist.checks.get(segment.id)
    has_fixes = any(action.edit for action in actions())
    if check and check.is_due() and (check.stage is Stage.UNDERLINES or not has_fixes):
        await _wait_for_model(document, snapshot, _FIX_PATIENCE_SECONDS)
    if capabilities.action_literals:
        return actions()
    return as_commands(actions(), snapshot, capabilities.applies_edits)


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
    if document.current is None or document.current.version != snapshot.version:
        raise _content_modified()


def _content_modified() -> JsonRpcException:
    return JsonRpcException("the document has changed", int(lsp.LSPErrorCodes.ContentModified))
