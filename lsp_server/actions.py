"""Suggestions as quick fixes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from lsprotocol import types as lsp

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.formats import Document, EditError, Segment
from apeqe_core.spans import Span
from lsp_server.checks import Check
from lsp_server.conversions import to_text_edits
from lsp_server.diagnostics import to_diagnostic
from lsp_server.display import fix_title
from lsp_server.snapshot import Snapshot

FIX_SEGMENT_TITLE = "Apply all preferred fixes in this segment"

_MOST_SEGMENTS = 20
"""Editors ask about whatever is selected, which may be the whole file."""


@dataclass(frozen=True)
class _Fixer:
    snapshot: Snapshot
    document: Document
    segment: Segment
    versioned: bool

    def action(
        self, title: str, fixes: Sequence[Suggestion], findings: Sequence[Finding]
    ) -> lsp.CodeAction | None:
        """None if the file cannot hold the fix, such as a character outside its charset."""
        try:
            edits = self.document.file_edits(self.segment, fixes)
        except EditError:
            return None
        lines = self.snapshot.lines
        return lsp.CodeAction(
            title=title,
            kind=lsp.CodeActionKind.QuickFix,
            diagnostics=[to_diagnostic(lines, self.document, self.segment, f) for f in findings],
            edit=self._workspace_edit(to_text_edits(lines, edits)),
        )

    def _workspace_edit(self, edits: list[lsp.TextEdit]) -> lsp.WorkspaceEdit:
        uri = self.snapshot.uri
        if not self.versioned:
            return lsp.WorkspaceEdit(changes={uri: edits})
        version = lsp.OptionalVersionedTextDocumentIdentifier(uri, self.snapshot.version)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(version, edits)])


def quick_fixes(
    snapshot: Snapshot, checks: Mapping[str, Check], place: Span, versioned: bool
) -> list[lsp.CodeAction]:
    """The fixes of the findings that touch `place`, then that of the whole segment there."""
    if (document := snapshot.document) is None:
        return []
    segments = [segment for segment in _segments(document, place) if segment.id in checks]
    actions: list[lsp.CodeAction] = []
    for segment in segments:
        fixer, check = _Fixer(snapshot, document, segment, versioned), checks[segment.id]
        for finding in check.review.findings:
            if document.file_span(segment, finding).touches(place):
                actions += _finding_actions(fixer, finding)
        if len(segments) == 1 and (action := _segment_action(fixer, check)):
            actions.append(action)
    return actions


def _segments(document: Document, place: Span) -> list[Segment]:
    ends = [document.index_at(place.start), document.index_at(place.end)]
    if not (found := [index for index in ends if index is not None]):
        return []
    return [document.segments[i] for i in range(found[0], found[-1] + 1)[:_MOST_SEGMENTS]]


def _finding_actions(fixer: _Fixer, finding: Finding) -> Iterator[lsp.CodeAction]:
    for fix in finding.suggestions:
        if action := fixer.action(fix_title(fix, fixer.segment.pair.target), [fix], [finding]):
            action.is_preferred = fix.preferred
            yield action


def _segment_action(fixer: _Fixer, check: Check) -> lsp.CodeAction | None:
    if not (fixes := check.review.preferred_fixes()):
        return None
    return fixer.action(FIX_SEGMENT_TITLE, fixes, [])
