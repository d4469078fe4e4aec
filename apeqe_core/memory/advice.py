"""Lays what a memory knows over the review of the rules, the glossary and the model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse

from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.glossary import Glossary
from apeqe_core.harm import is_harmless
from apeqe_core.memory.dismissals import dismissal_key
from apeqe_core.memory.offers import GUESSES, Weighed
from apeqe_core.memory.own_words import find_own_words
from apeqe_core.memory.ranking import Offer, weigh_offers
from apeqe_core.memory.records import Records
from apeqe_core.memory.reminders import find_reminders
from apeqe_core.memory.varieties import Varieties
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.risk import with_findings
from apeqe_core.spans import apply_edits

_MAX_SUGGESTIONS = 3


def advise(
    pair: Pair, review: Review, place: str, glossary: Glossary | None, records: Records
) -> Review:
    certain = [finding for finding in review.findings if finding.kind not in GUESSES]
    guesses = [finding for finding in review.findings if finding.kind in GUESSES]
    languages = records.serving(Varieties.of(pair))
    if any(records.is_confirmed(each, pair.source, pair.target) for each in languages):
        kept = _undismissed(pair, certain, place, records)
        score = min(1.0, sum(f.confidence for f in kept) / max(1, len(pair.target.split())))
        return with_findings(replace(review, score=score, rewriting=None, model_risk=0.0), kept)
    reminders = list(find_reminders(pair, records))
    own_words = find_own_words(pair, [*guesses, *(each.finding for each in reminders)], records)
    guesses = list(filter(None, map(own_words.outrank, guesses)))
    barred = [*review.approved, *certain, *(fix for f in certain for fix in f.suggestions)]
    models, own = weigh_offers(pair, guesses, reminders, records)
    own = [
        offer
        for offer in own
        if not any(map(offer.fix.overlaps, barred))
        and not (offer.finding.source_spans and own_words.are_undone_by(offer.fix))
        and is_harmless(pair, offer.fix)
        and not (glossary and _breaks_terms(pair, offer.fix, certain, glossary))
    ]
    doubts = _gather(guesses, models, own)
    findings = [*certain, *_with_suggestions(pair, doubts, models + own, certain)]
    kept = _undismissed(pair, findings, place, records)
    rewriting = review.rewriting and tuple(filterfalse(own_words.are_undone_by, review.rewriting))
    return with_findings(
        replace(review, score=_score(pair, review, kept), rewriting=rewriting), kept
    )


def _undismissed(
    pair: Pair, findings: Sequence[Finding], place: str, records: Records
) -> tuple[Finding, ...]:
    marks = [dismissal_key(pair, finding, place) for finding in findings]
    dismissed = records.dismissed(marks) if marks else set()
    kept = [finding for finding, mark in zip(findings, marks, strict=True) if mark not in dismissed]
    return tuple(sorted(kept, key=lambda finding: (finding.start, finding.end)))


def _breaks_terms(
    pair: Pair, fix: Suggestion, findings: Sequence[Finding], glossary: Glossary
) -> bool:
    fixed = replace(pair, target=apply_edits(pair.target, [fix]))
    (review,) = check_pairs([fixed], None, glossary=glossary)
    before, after = (sum(f.kind is Kind.TERM for f in side) for side in (findings, review.findings))
    return after > before


def _gather(
    guesses: Sequence[Finding], models: Sequence[Offer], own: Sequence[Offer]
) -> list[Finding]:
    """Gives the memory's overlapping offers one finding, and the model's on the same words too."""
    doubts = {(finding.start, finding.end): finding for finding in guesses}
    leaders: dict[tuple[int, int], Finding] = {}
    for offer in sorted(own, key=lambda offer: offer.rank):
        span = offer.finding.start, offer.finding.end
        leader = leaders.get(span) or next(filter(offer.finding.overlaps, leaders.values()), None)
        if leader is None:
            confidence = max(offer.chance, doubts[span].confidence if span in doubts else 0.0)
            leader = leaders[span] = replace(offer.finding, confidence=confidence)
        offer.finding = leader
    for offer in models:
        offer.finding = leaders.get((offer.finding.start, offer.finding.end), offer.finding)
    return [*leaders.values(), *(f for f in guesses if (f.start, f.end) not in leaders)]


def _with_suggestions(
    pair: Pair, doubts: Sequence[Finding], offers: Sequence[Offer], certain: Sequence[Finding]
) -> list[Finding]:
    """The best offers of each. Of two fixes that clash, only the better stays preferred."""
    by_result: dict[Finding, dict[str, Suggestion]] = {finding: {} for finding in doubts}
    preferred = [fix for finding in certain for fix in finding.suggestions if fix.preferred]
    for offer in sorted(offers, key=lambda offer: offer.rank):
        listed, fix = by_result[offer.finding], offer.fix
        result = apply_edits(pair.target, [fix])
        if offer.fits and len(listed) < _MAX_SUGGESTIONS and result not in listed:
            prefer = offer.is_sure and not listed and not any(map(fix.touches, preferred))
            listed[result] = Weighed(fix.start, fix.end, fix.text, prefer, fix.safe, offer.sort)
            preferred += [fix] if prefer else []
    return [replace(f, suggestions=tuple(listed.values())) for f, listed in by_result.items()]


def _score(pair: Pair, review: Review, findings: Sequence[Finding]) -> float:
    """At least the share of words that the memory expects to be edited."""
    expected = sum(finding.confidence for finding in findings if finding.kind is Kind.MEMORY)
    return min(1.0, max(review.score, expected / max(1, len(pair.target.split()))))
