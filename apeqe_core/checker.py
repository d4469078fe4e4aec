"""Checks pairs: the rules, and a model if there is one."""

import dataclasses
from collections.abc import Mapping, Sequence

from apeqe_core.errors import Stopped
from apeqe_core.findings import Finding, Kind, Review, Suggestion, distinct
from apeqe_core.glossary import Glossary
from apeqe_core.harm import is_harmless
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Passage, Reviewer, ReviewOptions, ShouldStop, never
from apeqe_core.rules import apply_rules
from apeqe_core.text.icu import IcuError
from apeqe_core.text.messages import read_pair
from apeqe_core.text.passages import Excerpt, find_excerpts

_DEFAULT_OPTIONS = ReviewOptions()


def check_pairs(
    pairs: Sequence[Pair],
    reviewer: Reviewer | None,
    options: ReviewOptions = _DEFAULT_OPTIONS,
    should_stop: ShouldStop = never,
    glossary: Glossary | None = None,
) -> list[Review]:
    """One review for each pair, with offsets in its target. Raises `Stopped` when asked to."""
    checks: dict[Pair, _Check] = {}
    for pair in pairs:
        if should_stop():
            raise Stopped
        if pair not in checks:
            checks[pair] = _Check(pair, with_model=reviewer is not None)
    passages = list({e.passage: None for check in checks.values() for e in check.excerpts})
    answers = reviewer.review(passages, options, should_stop) if reviewer and passages else []
    by_passage = dict(zip(passages, answers, strict=True))
    reviews = {pair: check.review(by_passage) for pair, check in checks.items()}
    return [reviews[pair] for pair in pairs]


class _Check:
    """One pair between the rules and the model's answer."""

    def __init__(self, pair: Pair, with_model: bool) -> None:
        self._pair = pair
        self.excerpts: list[Excerpt] = []
        try:
            messages = read_pair(pair)
        except IcuError as error:
            text = f"The plural or select syntax is broken: {error}. Its words were not checked."
            self._by_rules = [Finding(0, len(pair.target), Kind.PLACEHOLDER, 1.0, text)]
            return
        self._by_rules = distinct(apply_rules(pair, messages))
        if with_model:
            self.excerpts = [excerpt for message in messages for excerpt in find_excerpts(message)]

    def review(self, answers: Mapping[Passage, Review]) -> Review:
        by_model = [
            self._vetted(finding, excerpt)
            for excerpt in self.excerpts
            for found in answers[excerpt.passage].findings
            if (finding := excerpt.carried_back(found)) and not self._told_by_rule(finding)
        ]
        findings = [*self._by_rules, *distinct(by_model)]
        findings.sort(key=lambda finding: (finding.start, finding.end))
        return Review(tuple(findings), self._score(answers))

    def _score(self, answers: Mapping[Passage, Review]) -> float:
        """The passages' mean by length, and at least one word for each finding of a rule."""
        passages = [excerpt.passage for excerpt in self.excerpts]
        length = sum(len(passage.target) for passage in passages)
        by_model = sum(answers[p].score * (len(p.target) / length) for p in passages)
        words = max(1, len(self._pair.target.split()))
        return min(1.0, max(by_model, sum(f.confidence for f in self._by_rules) / words))

    def _told_by_rule(self, finding: Finding) -> bool:
        return any(
            rule.overlaps(finding) and rule.start <= finding.start and finding.end <= rule.end
            for rule in self._by_rules
        )

    def _vetted(self, finding: Finding, excerpt: Excerpt) -> Finding:
        suggestions = [
            dataclasses.replace(fix, preferred=False) if self._is_shared(fix, excerpt) else fix
            for fix in finding.suggestions
            if is_harmless(self._pair, fix)
        ]
        return dataclasses.replace(finding, suggestions=tuple(suggestions))

    def _is_shared(self, fix: Suggestion, excerpt: Excerpt) -> bool:
        """Whether other branches read these words too, and may need them as they are."""
        return any(
            span.start <= fix.start and fix.end <= span.end
            for other in self.excerpts
            if other.message is not excerpt.message
            for span in other.message.branch.target
        )
