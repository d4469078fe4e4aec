"""Lays what a memory knows over the review of the rules, the glossary and the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from apeqe_core.checker import check_pairs
from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.glossary import Glossary
from apeqe_core.harm import is_harmless
from apeqe_core.memory.dismissals import dismissal_key
from apeqe_core.memory.offers import GUESSES, Traits, Weighed, offer_key, sort_keys, traits_of
from apeqe_core.memory.records import Record, Records
from apeqe_core.memory.reminders import find_reminders
from apeqe_core.pairs import Pair
from apeqe_core.spans import apply_edits

_OFFER_FROM = 0.35
_PREFER_FROM = 0.7
_STALE_FROM = 0.2
"""A correction that was made once, long ago, is offered while this share of such are taken."""
_MAX_SUGGESTIONS = 3
_SORT_CAUTION = 20.0
_OWN_CAUTION = 2.0
"""How many verdicts weigh as much as what was believed of a sort of offers, and of one offer."""
_BELIEF = {"preferred": 0.72, "first": 0.4, "later": 0.25}


@dataclass(slots=True)
class _Offer:
    finding: Finding
    fix: Suggestion
    traits: Traits
    chance: float
    may_be_preferred: bool
    is_stale: bool = False


def advise(
    pair: Pair, review: Review, place: str, glossary: Glossary | None, records: Records
) -> Review:
    certain = [finding for finding in review.findings if finding.kind not in GUESSES]
    guesses = [finding for finding in review.findings if finding.kind in GUESSES]
    barred = [*review.approved, *certain, *(fix for f in certain for fix in f.suggestions)]
    own = [
        _Offer(found, fix, traits_of(pair, found, fix), found.confidence, fix.preferred, is_stale)
        for found, is_stale in find_reminders(pair, records)
        for fix in found.suggestions
        if not any(map(fix.overlaps, barred))
    ]
    models = [
        _Offer(finding, fix, traits, _BELIEF[traits[0]], fix.preferred)
        for finding in guesses
        for fix in finding.suggestions
        for traits in [traits_of(pair, finding, fix)]
    ]
    keys = [[*sort_keys(pair, o.traits), offer_key(pair, o.fix)] for o in (*own, *models)]
    past = records.offers(key for group in keys for key in group) if keys else {}
    for offer, group in zip((*own, *models), keys, strict=True):
        _weigh(offer, group, past)
    own = [o for o in own if o.chance >= _OFFER_FROM and is_harmless(pair, o.fix)]
    own = [o for o in own if not (glossary and _breaks_terms(pair, o.fix, certain, glossary))]
    findings = [*certain, *_merged(pair, guesses, own, models, certain)]
    marks = [dismissal_key(pair, finding, place) for finding in findings]
    dismissed = records.dismissed(marks) if marks else set()
    kept = [finding for finding, mark in zip(findings, marks, strict=True) if mark not in dismissed]
    kept.sort(key=lambda finding: (finding.start, finding.end))
    return replace(review, findings=tuple(kept), score=_score(pair, review, kept))


def _breaks_terms(
    pair: Pair, fix: Suggestion, findings: Sequence[Finding], glossary: Glossary
) -> bool:
    fixed = replace(pair, target=apply_edits(pair.target, [fix]))
    (review,) = check_pairs([fixed], None, glossary=glossary)
    before, after = (
        [f for f in side if f.kind is Kind.TERM] for side in (findings, review.findings)
    )
    return len(after) > len(before)


def _weigh(offer: _Offer, keys: Sequence[int], past: Mapping[int, Record]) -> None:
    *sorts, own = (past.get(key, Record(0, 0)) for key in keys)
    believed = offer.chance
    for offered, taken in sorts:
        offer.chance = (taken + _SORT_CAUTION * offer.chance) / (offered + _SORT_CAUTION)
    if offer.traits == ("once",):
        offer.chance = 0.0 if offer.is_stale and offer.chance < _STALE_FROM else believed
    offer.chance = (own.taken + _OWN_CAUTION * offer.chance) / (own.offered + _OWN_CAUTION)


def _merged(
    pair: Pair,
    guesses: Sequence[Finding],
    own: Sequence[_Offer],
    models: Sequence[_Offer],
    certain: Sequence[Finding],
) -> list[Finding]:
    heads = {(finding.start, finding.end): finding for finding in guesses}
    leaders: list[Finding] = []
    for offer in sorted(own, key=_rank):
        leader = next((each for each in leaders if each.overlaps(offer.finding)), None)
        if leader is None:
            leader = replace(offer.finding, confidence=offer.chance)
            leaders.append(leader)
        offer.finding = leader
    heads |= {(finding.start, finding.end): finding for finding in reversed(leaders)}
    listed: dict[tuple[int, int], dict[str, Suggestion]] = {span: {} for span in heads}
    preferred = [fix for finding in certain for fix in finding.suggestions if fix.preferred]
    for offer in sorted([*own, *models], key=_rank):
        fixes, fix = listed[offer.finding.start, offer.finding.end], offer.fix
        result = apply_edits(pair.target, [fix])
        if len(fixes) < _MAX_SUGGESTIONS and result not in fixes:
            is_sure = offer.may_be_preferred and offer.chance >= _PREFER_FROM
            prefer = is_sure and not fixes and not any(map(fix.touches, preferred))
            fixes[result] = Weighed(fix.start, fix.end, fix.text, prefer, offer.traits)
            preferred += [fix] if prefer else []
    return [replace(f, suggestions=tuple(listed[span].values())) for span, f in heads.items()]


def _rank(offer: _Offer) -> tuple[float, int]:
    return -offer.chance, offer.fix.start - offer.fix.end


def _score(pair: Pair, review: Review, findings: Sequence[Finding]) -> float:
    """At least the share of words that the memory expects to be edited."""
    expected = sum(finding.confidence for finding in findings if finding.kind is Kind.MEMORY)
    return min(1.0, max(review.score, expected / max(1, len(pair.target.split()))))
