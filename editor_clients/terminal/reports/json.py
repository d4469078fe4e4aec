"""The report for scripts. Keys may be added to it; none may change."""

import json

from apeqe_core.findings import Finding
from apeqe_core.rules.registry import rule_of
from editor_clients.terminal.results import CheckedSegment, FileResult, Run

_DECIMALS = 4


def json_report(run: Run) -> str:
    """Pure ASCII, so it arrives whole through a console or a pipe of any encoding."""
    files = [_file(result) for result in run.results]
    others = [{"path": file.path, "reason": file.reason} for file in run.unread]
    report = {"files": files, "unread": others, "errors": run.errors, "warnings": run.warnings}
    return json.dumps(report) + "\n"


def _file(result: FileResult) -> dict[str, object]:
    return {
        "path": result.path,
        "source_lang": result.source_lang,
        "target_lang": result.target_lang,
        "model": result.model,
        "memory": result.settings.memory,
        "in_baseline": result.known,
        "skipped": [{"id": id_, "reason": reason} for id_, reason in result.skipped.items()],
        "segments": [_segment(segment) for segment in result.checked],
    }


def _segment(segment: CheckedSegment) -> dict[str, object]:
    return {
        "id": segment.id,
        "number": segment.number,
        "line": segment.line,
        "source": segment.pair.source,
        "target": segment.pair.target,
        "score": round(segment.review.score, _DECIMALS),
        "risk": round(segment.review.risk, _DECIMALS),
        "post_edit": segment.review.post_edit(segment.pair.target),
        "findings": [_finding(finding) for finding in segment.review.findings],
    }


def _finding(finding: Finding) -> dict[str, object]:
    rule = rule_of(finding)
    return {
        "kind": finding.kind,
        "rule": rule.name,
        "severity": rule.severity,
        "start": finding.start,
        "end": finding.end,
        "confidence": round(finding.confidence, _DECIMALS),
        "message": finding.message,
        "suggestions": [
            {
                "start": fix.start,
                "end": fix.end,
                "text": fix.text,
                "preferred": fix.preferred,
                "safe": fix.safe,
            }
            for fix in finding.suggestions
        ],
        "source_spans": [{"start": span.start, "end": span.end} for span in finding.source_spans],
    }
