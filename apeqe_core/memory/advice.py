"""Lays what a memory knows over the review of the rules, the glossary and the model."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.harm import is_harmless
from apeqe_core.memory.dismissals import dismissal_key
from apeqe_core.memory.recall import OFFER_FROM, Recollection, recall
from apeqe_core.memory.records import Record, Records
from apeqe_core.memory.verdicts import GUESSES, offer_key
from apeqe_core.memory.wording import Languages, Sentence
from apeqe_core.pairs import Pair
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.text.icu import IcuError
from apeqe_core.text.messages import Message, read_pair
from apeqe_core.text.rewording import original_edit

PREFER_FROM = 0.7
_MAX_SUGGESTIONS = 3
_TRUST = 2.0


class Offer(NamedTuple):
    fix: Suggestion
    chance: float
    finding: Finding
    may_be_preferred: bool = True


def advise(pair: Pair, review: Review, place: str, records: Records) -> Review:
    fixed = [f for f in review.findings if f.kind not in GUESSES]
    guesses = [f for f in review.findings if f.kind in GUESSES]
    barred = [*review.approved, *fixed]
    own = [
        offer
        for offer in _remembered(pair, records)
        if not any(_clash(offer.fix, span) for span in barred)
    ]
    others = [
        Offer(fix, 0.72 if fix.preferred else 0.4 - 0.05 * rank, finding)
        for finding in guesses
        for rank, fix in enumerate(finding.suggestions)
    ]
    keys = {offer.fix: offer_key(pair, offer.fix) for offer in (*own, *others)}
    past = records.offers(keys.values()) if keys else {}

    def weighed(offer: Offer) -> Offer:
        offered, taken = past.get(keys[offer.fix], Record(0, 0))
        return offer._replace(chance=(taken + _TRUST * offer.chance) / (offered + _TRUST))

    own = [o for o in map(weighed, own) if o.chance >= OFFER_FROM and is_harmless(pair, o.fix)]
    findings = [*fixed, *_merged(pair, guesses, own, list(map(weighed, others)))]
    marks = {finding: dismissal_key(pair, finding, place) for finding in findings}
    dismissed = records.dismissed(marks.values()) if marks else set()
    kept = [finding for finding in findings if marks[finding] not in dismissed]
    kept.sort(key=lambda finding: (finding.start, finding.end))
    return dataclasses.replace(review, findings=tuple(kept))


def _clash(edit: Span, span: Span) -> bool:
    return edit.overlaps(span)


def _remembered(pair: Pair, records: Records) -> Iterator[Offer]:
    known = [each for each in records.languages() if each.may_be(Languages.of(pair))]
    try:
        messages = read_pair(pair) if known else []
    except IcuError:
        return
    for message in messages:
        for languages in known:
            for found in recall(
                Sentence(message.source.text, message.target.text, languages), records
            ):
                if edit := original_edit(message.target, found.edit):
                    fix = Suggestion(edit.start, edit.end, edit.text)
                    finding = _finding(message, found, fix)
                    yield Offer(fix, found.chance, finding, len(messages) == 1)


def _finding(message: Message, found: Recollection, fix: Edit) -> Finding:
    old = found.edit.of(message.target.text)
    start = found.edit.end - len(old.lstrip(" "))
    span = message.target.origin(Span(start, start + len(old.strip(" ")))) if old.strip() else fix
    cues = (message.source.origin(found.cue),) if found.cue else ()
    return Finding(
        span.start, span.end, Kind.MEMORY, found.chance, "You corrected this before.", (), cues
    )


def _merged(
    pair: Pair, guesses: Sequence[Finding], own: Sequence[Offer], others: Sequence[Offer]
) -> list[Finding]:
    ranked = sorted([*own, *others], key=lambda offer: -offer.chance)
    heads: dict[tuple[int, int], Finding] = {(f.start, f.end): f for f in guesses}
    for offer in sorted(own, key=lambda offer: offer.chance):
        heads[offer.finding.start, offer.finding.end] = offer.finding
    fixes: dict[tuple[int, int], list[Suggestion]] = {span: [] for span in heads}
    preferred: list[Suggestion] = []
    for offer in ranked:
        listed = fixes[offer.finding.start, offer.finding.end]
        results = [apply_edits(pair.target, [fix]) for fix in listed]
        if len(listed) == _MAX_SUGGESTIONS or apply_edits(pair.target, [offer.fix]) in results:
            continue
        prefer = offer.may_be_preferred and offer.chance >= PREFER_FROM and not listed
        prefer = prefer and not any(offer.fix.touches(other) for other in preferred)
        listed.append(dataclasses.replace(offer.fix, preferred=prefer))
        preferred += listed[-1:] if prefer else []
    return [dataclasses.replace(f, suggestions=tuple(fixes[span])) for span, f in heads.items()]
