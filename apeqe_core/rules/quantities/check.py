"""Compares the quantities of a source and its translation."""

import re
from collections.abc import Sequence

from apeqe_core.findings import Finding
from apeqe_core.pairs import Pair
from apeqe_core.rules.quantities import rules
from apeqe_core.rules.quantities.date_check import check_dates
from apeqe_core.rules.quantities.differences import check_couples, check_formats
from apeqe_core.rules.quantities.fixes import can_take_number, is_typo, respelled
from apeqe_core.rules.quantities.pairing import Pairing, has_other_scale
from apeqe_core.rules.quantities.reading import Quantity, Reading, may_differ
from apeqe_core.rules.quantities.report import Report, replacing
from apeqe_core.rules.rule import Family
from apeqe_core.spans import Span
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message

_POWER = re.compile("10⁻?[⁰¹²³⁴-⁹]+")


def _check(pair: Pair, message: Message, other_forms: Sequence[MaskedText]) -> list[Finding]:
    if not may_differ(message.source.text, message.target.text, pair.languages):
        return []
    source = Reading(message.source.text, pair.source_lang)
    target = Reading(message.target.text, pair.target_lang)
    report, pairing = Report(message), Pairing(source, target)
    if message.branch.is_plural:
        _spare_counts(pairing, other_forms, pair.source_lang)
    check_dates(source, target, report)
    check_couples(pairing.same, report)
    is_alone = len(pairing.changed) == 1 and not (pairing.missing or pairing.added)
    for wanted, found in pairing.changed:
        if report.is_open(wanted.number, found.number):
            _report_change(wanted, found, is_alone, report)
    for one in pairing.missing:
        if report.is_open(one.number, None):
            report.add(rules.MISSING, one.amount, None, names=(_name(one, one.amount), ""))
    for one in pairing.added:
        if report.is_open(None, one.number):
            report.add(rules.ADDED, None, one.amount, names=("", _name(one, one.amount)))
    if _POWER.search(source.text.written):
        _check_exponents(source, target, report)
    check_formats(pairing.same, report)
    return report.findings


def _check_exponents(source: Reading, target: Reading, report: Report) -> None:
    wanted, found = (
        {power[0]: Span(*power.span()) for power in _POWER.finditer(side.text.written)}
        for side in (source, target)
    )
    lost = (span for written, span in wanted.items() if written not in found)
    gained = (span for written, span in found.items() if written not in wanted)
    for own, other in zip(lost, gained, strict=False):
        if report.is_open(own, other):
            report.add(rules.CHANGED, own, other, replacing(other, own.of(source.text.written)))


def _report_change(wanted: Quantity, found: Quantity, is_alone: bool, report: Report) -> None:
    if has_other_scale(wanted, found):
        report.add(rules.SCALE, wanted.amount, found.amount)
    elif can_take_number(wanted, found):
        fix, names = replacing(found.number, respelled(wanted, found)), (_name(wanted), "")
        is_sure = is_alone and is_typo(wanted, found)
        report.add(
            rules.CHANGED, wanted.number, found.number, fix, is_preferred=is_sure, names=names
        )
    else:
        report.add(rules.CHANGED, wanted.whole, found.whole)


def _name(one: Quantity, span: Span | None = None) -> str:
    return "the number " + (span or one.number).of(one.text.written)


def _spare_counts(pairing: Pairing, forms: Sequence[MaskedText], language: str | None) -> None:
    """A plural form may write out its count, or use the numbers of the source's other forms."""
    borrowed = {
        value
        for form in forms
        for one in Reading(form.text, language).in_digits
        for value in one.values
    }
    pairing.added = [one for one in pairing.added if one.values.isdisjoint({0, 1, 2, *borrowed})]
    pairing.changed = [pair for pair in pairing.changed if pair[1].values.isdisjoint(borrowed)]


FAMILY = Family(rules.RULES, _check)
