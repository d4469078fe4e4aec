"""Checks pairs: the rules, and a model if there is one."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence

from apeqe_core.errors import Stopped
from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Passage, Reviewer, ReviewOptions, ShouldStop, never
from apeqe_core.rules import apply_rules
from apeqe_core.spans import apply_edits
from apeqe_core.text.icu import IcuError
from apeqe_core.text.messages import Message, read_pair
from apeqe_core.text.passages import Excerpt, find_excerpts
from apeqe_core.text.protected import Role

_DEFAULT_OPTIONS = ReviewOptions()
_MARK_BEFORE_LETTER = re.compile(r"[&_~]\w")


def check_pairs(
    pairs: Sequence[Pair],
    reviewer: Reviewer | None,
    options: ReviewOptions = _DEFAULT_OPTIONS,
    should_stop: ShouldStop = never,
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
        self._protected: list[tuple[Role, str]] = []
        try:
            messages = read_pair(pair)
        except IcuError as error:
            text = f"The plural or select syntax is broken: {error}. Its words were not checked."
            self._by_rules = [Finding(0, len(pair.target), Kind.PLACEHOLDER, 1.0, text)]
            return
        self._by_rules = _distinct(apply_rules(pair, messages))
        if with_model:
            self.excerpts = [excerpt for message in messages for excerpt in find_excerpts(message)]
            self._protected = _protected_texts(messages)

    def review(self, answers: Mapping[Passage, Review]) -> Review:
        by_model = [
            self._vetted(finding, excerpt)
            for excerpt in self.excerpts
            for found in answers[excerpt.passage].findings
            if (finding := excerpt.carried_back(found)) and not self._told_by_rule(finding)
        ]
        findings = [*self._by_rules, *_distinct(by_model)]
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
            if self._is_harmless(fix)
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

    def _is_harmless(self, fix: Suggestion) -> bool:
        """Reads the fixed text again: all that is protected must be there, and no rule worse."""
        target = self._pair.target
        fixed = dataclasses.replace(self._pair, target=apply_edits(target, [fix]))
        try:
            messages = read_pair(fixed)
        except IcuError:
            return False
        return (
            fixed.target != target
            and _protected_texts(messages) == self._protected
            and _count_marks(fixed.target) >= _count_marks(target)
            and len(_distinct(apply_rules(fixed, messages))) <= len(self._by_rules)
        )


def _protected_texts(messages: Iterable[Message]) -> list[tuple[Role, str]]:
    return [
        (item.role, "" if item.role is Role.SYNTAX else item.of(message.target.original))
        for message in messages
        for item in message.target.protected
    ]


def _count_marks(text: str) -> int:
    """Also those that were not taken for accelerators, in case one is."""
    return len(_MARK_BEFORE_LETTER.findall(text))


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Text that several branches share is read several times. Keeps the surest finding on it."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: -finding.confidence):
        if not any(_repeats(finding, other) for other in kept):
            kept.append(finding)
    return kept


def _repeats(one: Finding, other: Finding) -> bool:
    if one.start == one.end or other.start == other.end:
        return (one.start, one.end, one.message) == (other.start, other.end, other.message)
    return one.kind is other.kind and one.overlaps(other)
