"""Suggestions as quick fixes, and the actions that dismiss findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import attrs
from lsprotocol import types as lsp

from apeqe_core.findings import Finding, Kind
from apeqe_core.formats import Document, EditError, Segment
from apeqe_core.preferences import bare_word
from apeqe_core.rules.registry import rule_of
from apeqe_core.spans import Edit, Span
from lsp_server.checking.checklist import Checklist
from lsp_server.checking.checks import Check
from lsp_server.checking.dismissals import finding_key
from lsp_server.documents.conversions import to_text_edits
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.diagnostics import to_diagnostic
from lsp_server.features.display import dismissal_title, fix_title, one_line
from lsp_server.transport.handshake import ADD_WORD, APPLY_FIX, DISMISS, IGNORE_RULE, RESTORE

FIX_SEGMENT_TITLE = "Apply all safe fixes in this segment"
RESTORE_TITLE = "Restore the dismissed findings of this segment"

_MOST_SEGMENTS = 20
"""Editors ask about whatever is selected, which may be the whole file."""


@attrs.frozen
class FixParams:
    """The argument of the command that applies a fix."""

    uri: str
    version: int
    edit: lsp.WorkspaceEdit


@dataclass(frozen=True)
class Fixer:
    snapshot: Snapshot
    document: Document
    segment: Segment
    versioned: bool

    def action(
        self,
        title: str,
        fixes: Sequence[Edit],
        findings: Sequence[Finding],
        kind: lsp.CodeActionKind = lsp.CodeActionKind.QuickFix,
    ) -> lsp.CodeAction | None:
        """None if the file cannot hold the fix, such as a character outside its charset."""
        try:
            edits = self.document.file_edits(self.segment, fixes)
        except EditError:
            return None
        lines = self.snapshot.lines
        return lsp.CodeAction(
            title=title,
            kind=kind,
            diagnostics=[to_diagnostic(lines, self.document, self.segment, f) for f in findings],
            edit=self._workspace_edit(to_text_edits(lines, edits)),
        )

    def command(self, title: str, name: str, **arguments: str) -> lsp.CodeAction:
        about = {"uri": self.snapshot.uri, **arguments}
        command = lsp.Command(title=title, command=name, arguments=[about])
        return lsp.CodeAction(title=title, kind=lsp.CodeActionKind.QuickFix, command=command)

    def _workspace_edit(self, edits: list[lsp.TextEdit]) -> lsp.WorkspaceEdit:
        uri = self.snapshot.uri
        if not self.versioned:
            return lsp.WorkspaceEdit(changes={uri: edits})
        version = lsp.OptionalVersionedTextDocumentIdentifier(uri, self.snapshot.version)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(version, edits)])


def quick_fixes(
    snapshot: Snapshot, checklist: Checklist, place: Span, versioned: bool
) -> list[lsp.CodeAction]:
    """The fixes of the findings that touch `place`, that of the whole segment, then dismissals."""
    if (document := snapshot.document) is None:
        return []
    segments = [each for each in _segments(document, place) if each.id in checklist.checks]
    fixes: list[lsp.CodeAction] = []
    commands: list[lsp.CodeAction] = []
    choices: dict[str, lsp.CodeAction] = {}
    for segment in segments:
        fixer, check = Fixer(snapshot, document, segment, versioned), checklist.checks[segment.id]
        for finding in check.shown.review.findings:
            if document.file_span(segment, finding).touches(place):
                fixes += _finding_actions(fixer, finding)
                commands.append(_dismissal(fixer, finding))
                choices |= {each.title: each for each in _choices(fixer, finding)}
        if len(segments) == 1 and (action := _segment_action(fixer, check)):
            fixes.append(action)
        if len(segments) == 1 and checklist.dismissed(segment.id):
            commands.append(fixer.command(RESTORE_TITLE, RESTORE, segment=segment.id))
    return [*fixes, *commands, *choices.values()]


def as_commands(
    actions: list[lsp.CodeAction], snapshot: Snapshot, applies_edits: bool
) -> list[lsp.Command]:
    """For a client that knows no other code actions. Its fixes go by `workspace/applyEdit`."""
    commands = []
    for action in actions:
        if action.command:
            commands.append(action.command)
        elif action.edit and applies_edits:
            fix = FixParams(snapshot.uri, snapshot.version, action.edit)
            commands.append(lsp.Command(title=action.title, command=APPLY_FIX, arguments=[fix]))
    return commands


def _segments(document: Document, place: Span) -> list[Segment]:
    ends = [document.index_at(place.start), document.index_at(place.end)]
    if not (found := [index for index in ends if index is not None]):
        return []
    return [document.segments[i] for i in range(found[0], found[-1] + 1)[:_MOST_SEGMENTS]]


def _finding_actions(fixer: Fixer, finding: Finding) -> Iterator[lsp.CodeAction]:
    for fix in finding.suggestions:
        if action := fixer.action(fix_title(fix, fixer.segment.pair.target), [fix], [finding]):
            action.is_preferred = fix.preferred
            yield action


def _dismissal(fixer: Fixer, finding: Finding) -> lsp.CodeAction:
    pair = fixer.segment.pair
    title = dismissal_title(finding, pair.target)
    return fixer.command(
        title, DISMISS, segment=fixer.segment.id, finding=finding_key(pair, finding)
    )


def _choices(fixer: Fixer, finding: Finding) -> Iterator[lsp.CodeAction]:
    """Those that hold for the whole job."""
    if fixer.snapshot.configuration.preferences is None:
        return
    if finding.kind is Kind.SPELLING:
        word = bare_word(finding.of(fixer.segment.pair.target))
        yield fixer.command(f"Add “{one_line(word)}” to dictionary", ADD_WORD, word=word)
    rule = rule_of(finding).name
    yield fixer.command(f"Switch off the rule {rule} for this job", IGNORE_RULE, rule=rule)


def _segment_action(fixer: Fixer, check: Check) -> lsp.CodeAction | None:
    if not (fixes := check.shown.review.safe_fixes()):
        return None
    return fixer.action(FIX_SEGMENT_TITLE, fixes, [])
