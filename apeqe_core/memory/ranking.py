"""How likely each offer is to be taken, given the fate of earlier ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.memory.offers import Sort, offer_key, sort_key, sort_of
from apeqe_core.memory.records import Record, Records
from apeqe_core.memory.reminders import Reminder
from apeqe_core.pairs import Pair

_OFFER_FROM = 0.35
_PREFER_FROM = 0.7
_STAYS_PREFERRED_FROM = 0.5
"""For a fix that the model prefers, since the model's own bar is lower than the memory's."""
_STALE_FROM = 0.2
"""A correction that was made once, long ago, is offered while this share of such are taken."""
_BELIEF = {Sort.SURE: 0.65, Sort.FIRST: 0.4, Sort.LATER: 0.25}
_SORT_CAUTION = 20.0
_OWN_CAUTION = 2.0
"""How many verdicts weigh as much as what was believed of a sort of offers, and of one offer."""
_MOST_TIMES = 5
"""Each time that a correction was made adds to that weight, up to this many."""


@dataclass(slots=True)
class Offer:
    finding: Finding
    fix: Suggestion
    sort: Sort
    chance: float
    times: int = 1
    is_stale: bool = False
    fits: bool = True

    @property
    def is_worth_showing(self) -> bool:
        return self.sort in _BELIEF or self.chance >= _OFFER_FROM

    @property
    def is_sure(self) -> bool:
        bar = _STAYS_PREFERRED_FROM if self.sort in _BELIEF else _PREFER_FROM
        return self.fix.preferred and self.chance >= bar

    @property
    def rank(self) -> tuple[bool, bool, float, float, int]:
        """Of the memory's equals, the wider comes first. The model's keep their order."""
        if self.sort in _BELIEF:
            return not self.is_sure, not self.fits, -self.chance, -self.finding.confidence, 0
        return not self.is_sure, not self.fits, -self.chance, 0.0, self.fix.start - self.fix.end


def weigh_offers(
    pair: Pair, guesses: Sequence[Finding], reminders: Sequence[Reminder], records: Records
) -> tuple[list[Offer], list[Offer]]:
    """Those of the model, and those of the memory."""
    models = [
        Offer(finding, fix, sort, _BELIEF.get(sort, finding.confidence))
        for finding in guesses
        for fix in finding.suggestions
        for sort in [sort_of(finding, fix)]
    ]
    own = [
        Offer(finding, fix, sort_of(finding, fix), finding.confidence, times, is_stale, fits)
        for finding, times, is_stale, fits in reminders
        for fix in finding.suggestions
    ]
    keys = [(sort_key(pair, each.sort), offer_key(pair, each.fix)) for each in models + own]
    past = records.offers(key for both in keys for key in both) if keys else {}
    for offer, both in zip(models + own, keys, strict=True):
        offer.chance = _chance(offer, *(past.get(key, Record(0, 0)) for key in both))
    return models, [offer for offer in own if offer.is_worth_showing]


def _chance(offer: Offer, of_sort: Record, of_offer: Record) -> float:
    by_sort = _updated(offer.chance, of_sort, _SORT_CAUTION)
    if offer.is_stale and by_sort < _STALE_FROM:
        return 0.0
    belief = by_sort if offer.sort in _BELIEF else offer.chance
    return _updated(belief, of_offer, _OWN_CAUTION * min(offer.times, _MOST_TIMES))


def _updated(belief: float, record: Record, caution: float) -> float:
    return (record.taken + caution * belief) / (record.offered + caution)
