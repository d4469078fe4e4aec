"""Joins what the rules, the glossary and a model say of pairs into one review for each."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence

from apeqe_core.caution import with_caution
from apeqe_core.errors import Stopped
from apeqe_core.findings import Finding, Kind, Review, Suggestion, distinct
from apeqe_core.glossary import Glossary
from apeqe_core.glossary.check import TermCheck
from apeqe_core.glossary.faults import Fault
from apeqe_core.harm import is_harmless
from apeqe_core.languages import pair_name
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import (
    Passage,
    Placement,
    Reviewer,
    ReviewOptions,
    ShouldStop,
    TermWriter,
    never,
)
from apeqe_core.risk import passage_risk, with_findings
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.registry import DEFAULT_RULES, apply_rules, rule_of
from apeqe_core.spans import Edit
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import Message, read_pair
from apeqe_core.text.passages import Excerpt, find_excerpts, moved
from apeqe_core.text.rewording import original_edit

_DEFAULT_OPTIONS = ReviewOptions()
_CLEAN = Review()
_OF_FORM = (Kind.TYPOGRAPHY, Kind.LENGTH)
"""Such a finding says nothing of the words that it covers."""


def check_pairs(
    pairs: Sequence[Pair],
    reviewer: Reviewer | None,
    options: ReviewOptions = _DEFAULT_OPTIONS,
    should_stop: ShouldStop = never,
    glossary: Glossary | None = None,
    rules: RuleOptions = DEFAULT_RULES,
) -> list[Review]:
    """One review for each pair, with offsets in its target. Raises `Stopped` when asked to."""
    checks: dict[Pair, _Check] = {}
    for pair in pairs:
        if should_stop():
            raise Stopped
        if pair not in checks:
            checks[pair] = _Check(pair, glossary, rules, with_model=reviewer is not None)
    answers = _review(checks.values(), reviewer, options, should_stop) if reviewer else {}
    placements = _place_terms(checks.values(), reviewer, options, should_stop)
    reviews = {
        pair: check.review(answers.get(check.languages, {}), placements)
        for pair, check in checks.items()
    }
    return [reviews[pair] for pair in pairs]


def _review(
    checks: Iterable["_Check"], reviewer: Reviewer, options: ReviewOptions, should_stop: ShouldStop
) -> dict[str | None, dict[Passage, Review]]:
    """The model's answers, by language pair."""
    asked: dict[str | None, dict[Passage, None]] = {}
    for check in checks:
        for excerpt in check.excerpts:
            asked.setdefault(check.languages, {})[excerpt.passage] = None
    answers = {}
    for name, passages in asked.items():
        found = reviewer.review(
            list(passages), dataclasses.replace(options, pair=name), should_stop
        )
        answers[name] = dict(zip(passages, found, strict=True))
    return answers


def _place_terms(
    checks: Iterable["_Check"],
    reviewer: Reviewer | None,
    options: ReviewOptions,
    should_stop: ShouldStop,
) -> dict[Fault, Placement]:
    demands = {
        fault: demand
        for check in checks
        for fault in (check.terms.faults if check.terms else ())
        if (demand := fault.demand(check.excerpts))
    }
    if not (demands and isinstance(reviewer, TermWriter)):
        return {}
    placements = reviewer.write_terms(list(demands.values()), options, should_stop)
    return dict(zip(demands, placements, strict=True))


class _Check:
    """One pair between the rules and the model's answer."""

    def __init__(
        self, pair: Pair, glossary: Glossary | None, rules: RuleOptions, with_model: bool
    ) -> None:
        self._pair = pair
        self._enabled = rules.enabled
        self.languages = pair_name(pair.source_lang, pair.target_lang)
        self.excerpts: list[Excerpt] = []
        self.terms: TermCheck | None = None
        self._by_rules = list(apply_rules(pair, rules))
        try:
            self._messages = messages = read_pair(pair) if glossary or with_model else ()
        except ChoiceError:
            return
        if glossary:
            self.terms = TermCheck(pair, messages, glossary)
            self._by_rules = [f for f in self._by_rules if not self._is_approved_number(f)]
        if with_model:
            self.excerpts = [excerpt for message in messages for excerpt in find_excerpts(message)]

    def review(
        self, answers: Mapping[Passage, Review], placements: Mapping[Fault, Placement]
    ) -> Review:
        if not (self.excerpts or self._by_rules or self.terms):
            return _CLEAN
        by_model = distinct(
            finding
            for excerpt in self.excerpts
            for finding in self._model_findings(excerpt, answers[excerpt.passage])
        )
        certain = self._by_rules
        if terms := self.terms:
            by_terms = distinct(
                self._vetted(finding, message)
                for finding, message in terms.findings(placements, by_model)
                if self._is_on(finding)
            )
            by_model = [part for finding in by_model for part in terms.outrank(finding, by_terms)]
            certain = certain + by_terms
        score, approved = self._score(answers, certain), terms.approved if terms else ()
        risks = (passage_risk(each.passage, answers[each.passage]) for each in self.excerpts)
        review = Review(
            (), score, approved, self._rewriting(answers), model_risk=max(risks, default=0.0)
        )
        return with_findings(review, certain + by_model)

    def _is_on(self, finding: Finding) -> bool:
        return rule_of(finding).name in self._enabled

    def _rewriting(self, answers: Mapping[Passage, Review]) -> tuple[Edit, ...] | None:
        if all(answers[excerpt.passage].rewriting is None for excerpt in self.excerpts):
            return None
        kept: list[Edit] = []
        for excerpt in self.excerpts:
            for found in answers[excerpt.passage].rewriting or ():
                edit = original_edit(excerpt.message.target, moved(found, excerpt.target_start))
                # Branches that share their text have each rewritten it.
                if edit and not any(edit == other or edit.overlaps(other) for other in kept):
                    kept.append(edit)
        return tuple(kept)

    def _score(self, answers: Mapping[Passage, Review], certain: Sequence[Finding]) -> float:
        """The passages' mean by length, and at least one word for each finding of a rule."""
        passages = [excerpt.passage for excerpt in self.excerpts]
        length = sum(len(passage.target) for passage in passages)
        by_model = sum(answers[p].score * (len(p.target) / length) for p in passages)
        words = max(1, len(self._pair.target.split()))
        return min(1.0, max(by_model, sum(finding.confidence for finding in certain) / words))

    def _is_approved_number(self, finding: Finding) -> bool:
        """As the 3 of `3D`, where the glossary has that for `spatial`."""
        approved = self.terms.approved if self.terms else ()
        return finding.kind is Kind.NUMBER and any(span.covers(finding) for span in approved)

    def _model_findings(self, excerpt: Excerpt, answer: Review) -> Iterator[Finding]:
        """Less what a rule has said, and what touches a name that was rightly copied."""
        names, target = excerpt.message.target_identifiers(), self._pair.target
        said = [finding for finding in self._by_rules if finding.kind not in _OF_FORM]
        for found in filter(self._is_on, answer.findings):
            cautious = with_caution(found, excerpt.passage, self._pair.target_lang)
            finding = excerpt.carried_back(cautious)
            if finding and not any(span.covers(finding) for span in (*said, *names)):
                fixes = tuple(
                    fix
                    for fix in finding.suggestions
                    if all(name.of(target) in fix.text for name in names if fix.overlaps(name))
                )
                yield self._vetted(dataclasses.replace(finding, suggestions=fixes), excerpt.message)

    def _vetted(self, finding: Finding, message: Message) -> Finding:
        suggestions = [
            dataclasses.replace(fix, preferred=False) if self._is_shared(fix, message) else fix
            for fix in finding.suggestions
            if is_harmless(self._pair, fix)
        ]
        return dataclasses.replace(finding, suggestions=tuple(suggestions))

    def _is_shared(self, fix: Suggestion, message: Message) -> bool:
        """Whether other branches read these words too, and may need them as they are."""
        return any(
            span.start <= fix.start and fix.end <= span.end
            for other in self._messages
            if other is not message
            for span in other.branch.target
        )
