"""Findings, and what could not be read, as diagnostics."""

from lsprotocol import types as lsp

from apeqe_core.findings import Finding
from apeqe_core.formats import Document, Segment, SkipReason
from apeqe_core.formats.paired import listed
from apeqe_core.positions import Lines
from apeqe_core.rules.registry import rule_of
from apeqe_core.spans import Span
from lsp_server.checking.checks import DOUBTS
from lsp_server.documents.conversions import to_range
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.display import one_line

_SOURCE = "apeqe"
_MOST_STALE_KEYS = 100


def unreadable_places(snapshot: Snapshot) -> list[lsp.Diagnostic]:
    lines, document = snapshot.lines, snapshot.document
    if misdecoding := snapshot.misdecoding:
        start = misdecoding.offset_in(lines.text) or 0
        diagnostic = _unreadable(lines, Span(start, start + 1), misdecoding.message)
        diagnostic.code, diagnostic.data = "encoding", {"encoding": misdecoding.encoding}
        return [diagnostic]
    if document is None:
        return [_unreadable(lines, Span(0, 0), snapshot.refusal)] if snapshot.is_bilingual else []
    return [_unreadable(lines, problem, problem.message) for problem in document.problems]


def unpaired_keys(snapshot: Snapshot) -> list[lsp.Diagnostic]:
    """Each stale key, and all the missing ones where the first would stand."""
    document = snapshot.document
    if document is None or document.problems:
        return []
    segments = [each for each in map(document.segment, document.unpaired) if each]
    stale = [each for each in segments if each.skip_reason is SkipReason.STALE]
    told = [(each, f"The source has no key {each.id}.") for each in stale[:_MOST_STALE_KEYS]]
    if missing := [each for each in segments if each.skip_reason is SkipReason.MISSING]:
        told.append((missing[0], f"The file lacks {listed([s.id for s in missing], 'key')}."))
    return [
        lsp.Diagnostic(
            range=to_range(snapshot.lines, segment.extent),
            message=one_line(message),
            severity=lsp.DiagnosticSeverity.Information,
            code=f"{segment.skip_reason}-key",
            source=_SOURCE,
        )
        for segment, message in told
    ]


def to_diagnostic(
    lines: Lines, document: Document, segment: Segment, finding: Finding
) -> lsp.Diagnostic:
    """A fact is a warning, and a doubt is information."""
    is_doubt, rule = finding.kind in DOUBTS, rule_of(finding)
    return lsp.Diagnostic(
        range=to_range(lines, document.file_span(segment, finding)),
        message=one_line(finding.message),
        severity=lsp.DiagnosticSeverity.Information if is_doubt else lsp.DiagnosticSeverity.Warning,
        code=finding.kind.value,
        source=_SOURCE,
        data={
            "segment": segment.id,
            "confidence": round(finding.confidence, 3),
            "rule": rule.name,
            "severity": rule.severity.value,
        },
    )


def _unreadable(lines: Lines, span: Span, message: str) -> lsp.Diagnostic:
    return lsp.Diagnostic(
        range=to_range(lines, span),
        message=one_line(f"Not checked: {message}"),
        severity=lsp.DiagnosticSeverity.Error,
        code="unreadable",
        source=_SOURCE,
    )
