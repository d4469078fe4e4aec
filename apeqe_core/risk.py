"""How likely a segment is to hold an error that matters, by which "worst first" sorts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from apeqe_core.findings import MODEL_KINDS, Finding, Kind, Review
from apeqe_core.reviewer import Passage
from apeqe_core.rules.registry import rule_of
from apeqe_core.rules.rule import Severity
from apeqe_core.text.negations import NEGATIONS

_OF_ERROR = 0.97
_OF_KIND = {
    Kind.NUMBER: 0.85,
    Kind.PLACEHOLDER: 0.7,
    Kind.UNTRANSLATED: 0.7,
    Kind.VERBATIM: 0.7,
    Kind.TERM: 0.6,
    Kind.LENGTH: 0.5,
    Kind.OMISSION: 0.5,
    Kind.MEMORY: 0.4,
    Kind.WORD: 0.4,
    Kind.CONSISTENCY: 0.3,
    Kind.SPELLING: 0.2,
    Kind.TYPOGRAPHY: 0.05,
}
"""What a warning weighs if it is sure. These order the kinds, and are not measured."""
_OF_NEGATION = 0.9
_OF_SCORE = 0.2


def with_findings(review: Review, findings: Iterable[Finding]) -> Review:
    """The review with these findings instead, in text order, and with the risk that they leave."""
    kept = tuple(sorted(findings, key=lambda finding: (finding.start, finding.end)))
    is_dismissed = _has_doubts(review.findings) and not _has_doubts(kept)
    model_risk = 0.0 if is_dismissed else review.model_risk
    # The findings of one kind tend to have one cause, so they do not add up.
    worst: dict[Kind, float] = {}
    for finding in kept:
        if finding.kind not in MODEL_KINDS:
            worst[finding.kind] = max(worst.get(finding.kind, 0.0), _weight(finding))
    risk = model_risk
    for weight in worst.values():
        risk += (1 - risk) * weight
    return replace(review, findings=kept, risk=risk, model_risk=model_risk)


def passage_risk(passage: Passage, review: Review) -> float:
    """The model's own estimate. If it gives none, one from its findings and its score."""
    return review.risk or max(
        [_OF_SCORE * review.score]
        + [_OF_NEGATION if _is_about_negation(passage, f) else _weight(f) for f in review.findings]
    )


def _weight(finding: Finding) -> float:
    rule = rule_of(finding)
    if rule.severity is Severity.ERROR:
        return _OF_ERROR
    return finding.confidence * (_OF_KIND[rule.kind] if rule.risk is None else rule.risk)


def _has_doubts(findings: Sequence[Finding]) -> bool:
    return any(finding.kind in MODEL_KINDS for finding in findings)


def _is_about_negation(passage: Passage, finding: Finding) -> bool:
    """Whether the source's words negate and the target's do not, or the other way round."""
    source = " ".join(span.of(passage.source) for span in finding.source_spans)
    sides = (source, finding.of(passage.target))
    return sum(any(each.search(side) for each in NEGATIONS.values()) for side in sides) == 1
