"""Turns a segment, its draft and its check into the row that a client shows."""

from apeqe_core.findings import Finding, Review, Suggestion
from apeqe_core.formats import Segment, SkipReason
from apeqe_core.formats.segments import has_text
from apeqe_core.pairs import Pair
from apeqe_core.spans import OBJECT
from lsp_server.bilingual import messages
from lsp_server.bilingual.drafts import Draft, content_of
from lsp_server.bilingual.messages import Row, Text
from lsp_server.checks import Check, Stage
from lsp_server.dismissals import finding_key


def skip_reason(segment: Segment, draft: Draft | None, include_all: bool) -> SkipReason | None:
    """Typing can fill an empty target, or empty a full one."""
    reason = None if segment.is_checked(include_all) else segment.skip_reason
    if draft and draft.pair != segment.pair and reason in (None, SkipReason.EMPTY):
        return None if has_text(draft.pair.target) else SkipReason.EMPTY
    return reason


def make_row(segment: Segment, draft: Draft | None, check: Check | None, include_all: bool) -> Row:
    pair = draft.pair if draft else segment.pair
    skipped = skip_reason(segment, draft, include_all)
    review, stage = check.shown if check else (Review(), Stage.RULES)
    return Row(
        id=segment.id,
        source=Text.of(pair.source, pair.source_tags),
        target=Text.of(pair.target, pair.target_tags),
        confirmed=draft.change.confirmed if draft else bool(segment.confirmed),
        editable=not segment.locked and skipped is not SkipReason.SIGNED_OFF,
        confirmable=segment.confirmed is not None,
        skipped=skipped,
        stage=max(stage, Stage.RULES).name.lower(),
        score=review.score,
        findings=[_finding(pair, finding) for finding in review.findings],
        saved=content_of(segment) if draft else None,
        conflict=bool(draft and draft.conflict),
        problem=draft.problem if draft else None,
    )


def _finding(pair: Pair, finding: Finding) -> messages.Finding:
    return messages.Finding(
        start=finding.start,
        end=finding.end,
        key=finding_key(pair, finding),
        kind=finding.kind,
        confidence=finding.confidence,
        message=finding.message,
        suggestions=[_suggestion(pair, suggestion) for suggestion in finding.suggestions],
        source_spans=[messages.Range(span.start, span.end) for span in finding.source_spans],
    )


def _suggestion(pair: Pair, suggestion: Suggestion) -> messages.Suggestion:
    """The tags in a suggestion's text are those that it covers, in order."""
    first = pair.target.count(OBJECT, 0, suggestion.start)
    tags = pair.target_tags[first : first + suggestion.text.count(OBJECT)]
    replacement = Text.of(suggestion.text, tags)
    return messages.Suggestion(suggestion.start, suggestion.end, replacement, suggestion.preferred)
