"""Turns a segment, its draft and its check into the row that a client shows."""

from apeqe_core.findings import Finding, Review, Suggestion
from apeqe_core.formats import Segment, SkipReason
from apeqe_core.pairs import Pair
from apeqe_core.rules.registry import rule_of
from apeqe_core.spans import OBJECT
from apeqe_core.text.plurals import numbers_by_category
from lsp_server.bilingual import messages
from lsp_server.bilingual.drafts import Drafts
from lsp_server.bilingual.merge import state_of
from lsp_server.bilingual.messages import Row, Text
from lsp_server.checking.checks import Check, Stage
from lsp_server.checking.dismissals import finding_key

_SAMPLE_NUMBERS = 4


def make_row(segment: Segment, drafts: Drafts, check: Check | None, include_all: bool) -> Row:
    draft = drafts.by_id.get(segment.identity)
    shown = draft.segment if draft else segment
    pair, state, versions = shown.pair, state_of(shown), drafts.versions(segment.identity)
    skipped = None if shown.is_checked(include_all) else shown.skip_reason
    is_protected = segment.locked or skipped is SkipReason.SIGNED_OFF
    review, stage = check.shown if check else (Review(), Stage.RULES)
    return Row(
        id=segment.identity,
        label=segment.id,
        context=segment.context,
        note=segment.note,
        limit=messages.Limit(pair.limit.size, pair.limit.in_bytes) if pair.limit else None,
        target_lang=pair.target_lang,
        source=Text.of(pair.source, pair.source_tags),
        target=state.target,
        confirmed=state.confirmed,
        status=state.status,
        marks=state.marks,
        editable=not is_protected and not drafts.document.write_refusal,
        locked=segment.locked,
        confirmable=segment.confirmed is not None,
        skipped=skipped,
        stage=max(stage, Stage.RULES).name.lower(),
        score=review.score,
        risk=review.risk,
        findings=[_finding(pair, finding) for finding in review.findings],
        saved=state_of(segment) if draft else None,
        draft=versions[-1] if versions else None,
        rivals=versions[:-1],
        conflict=bool(draft and draft.conflict),
        problem=draft.problem if draft else None,
        plural=_plural(pair),
        origin=shown.origin,
    )


def _plural(pair: Pair) -> messages.Plural | None:
    if (form := pair.plural) is None:
        return None
    counts = form.counts or numbers_by_category(pair.target_lang).get(form.category, ())
    return messages.Plural(form.category, list(counts[:_SAMPLE_NUMBERS]))


def _finding(pair: Pair, finding: Finding) -> messages.Finding:
    rule = rule_of(finding)
    return messages.Finding(
        start=finding.start,
        end=finding.end,
        key=finding_key(pair, finding),
        kind=finding.kind,
        rule=rule.name,
        severity=rule.severity,
        confidence=finding.confidence,
        message=finding.message,
        suggestions=[make_suggestion(pair, suggestion) for suggestion in finding.suggestions],
        source_spans=[messages.Range(span.start, span.end) for span in finding.source_spans],
    )


def make_suggestion(pair: Pair, suggestion: Suggestion) -> messages.Suggestion:
    """The tags in a suggestion's text are those that it covers, in order."""
    first = pair.target.count(OBJECT, 0, suggestion.start)
    tags = pair.target_tags[first : first + suggestion.text.count(OBJECT)]
    replacement = Text.of(suggestion.text, tags)
    span = suggestion.start, suggestion.end
    return messages.Suggestion(*span, replacement, suggestion.preferred, suggestion.safe)
