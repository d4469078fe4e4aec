"""A translation must be a sound format string, in the grammar of its source."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.rule import MAX_FINDINGS, Item, PairFamily, Rule, Severity
from apeqe_core.spans import Edit, apply_edits
from apeqe_core.text.branches import whole_pair
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.grammars.grammar import ANY, Directive, Fault, Grammar
from apeqe_core.text.grammars.printf import lone_percent
from apeqe_core.text.grammars.recognition import Reading, readings

_SYNTAX = Rule(
    "format-syntax",
    Kind.PLACEHOLDER,
    Severity.ERROR,
    "What the program would reject or not show: a lone `%`, brace or apostrophe, a wrong format",
    fix="Safe if it only escapes a sign or closes up a placeholder, else a guess",
    message="The translation {found}.",
)
_DOUBTFUL = Rule(
    "format-doubtful",
    Kind.PLACEHOLDER,
    Severity.WARNING,
    "The same, where the file does not name its grammar and only some would object",
    fix="A guess",
    message="The translation {found}.",
    confidence=0.7,
)
_STYLE = Rule(
    "placeholder-format",
    Kind.PLACEHOLDER,
    Severity.WARNING,
    "A placeholder that shows its value otherwise, as `%.0f` for `%.2f`",
    fix="A guess",
    message="The source has {wanted}, which shows the value otherwise than {found}.",
    confidence=0.6,
)

_SIGN = re.compile("[%{}]")
_LOCALISING = ("number", "numberinteger", "N0")
"""Styles that only give a number its separators."""
_Arguments = dict[int | str, Directive]


class Verdict(NamedTuple):
    findings: tuple[Finding, ...] = ()
    mismatches: tuple[Finding, ...] = ()
    """Of arguments. The placeholder rules, which can mend more, have the first word on these."""
    agreed: tuple[str, ...] = ()
    """The signs of the grammars in which the target has just the source's arguments."""


class _Comparison:
    """Of one target with the forms of its source."""

    def __init__(self, pair: Pair, reading: Reading) -> None:
        self._pair, self._reading = pair, reading
        grammar, _, forms = reading
        self._own = dict(_by_argument(forms[0]))
        self._passed: _Arguments = {}
        for form in sorted(forms, key=len):
            self._passed.update(_by_argument(form))
        self._types = {(name, each.type) for name, each in _by_argument(max(forms, key=len))}
        self._spellings = {each.written for form in forms for each in form}
        self.found: list[tuple[int | str, Directive]] = []
        self.faults = list(self._faults(grammar))

    def _faults(self, grammar: Grammar) -> Iterator[Fault]:
        directives = []
        for item in map(self._as_meant, grammar.parse(self._pair.target)):
            if isinstance(item, Fault):
                yield item
            else:
                directives.append(item)
        self.found = _by_argument(directives)
        odd = _mixed(directives) if grammar.is_sequential else None
        if odd and not any(map(_mixed, self._reading.forms)):
            complaint = "must number or name either all its placeholders, or none"
            yield Fault(odd.written, odd.start, complaint)
        if grammar.sign == "{":
            yield from self._misfits()

    def _as_meant(self, item: Directive | Fault) -> Directive | Fault:
        """`% d` is a directive and `{ name }` a name, but no translator means that."""
        if " " not in item.written or item.written in self._spellings:
            return item
        if item.written[0] == "%":
            is_spaced = item.written[1] == " " and all(s[1] != " " for s in self._spellings)
            return lone_percent(self._pair.target, item.start) if is_spaced else item
        closed = item.written.replace(" ", "")
        is_known = isinstance(item, Directive) and item.argument in self._passed
        if closed in self._spellings and not is_known:
            complaint = f"has {item.written}, in which the spaces break the placeholder"
            return Fault(item.written, item.start, complaint, closed)
        return item

    def _misfits(self) -> Iterator[Fault]:
        for argument, found in self.found:
            wanted = self._passed.get(argument)
            if not wanted or (argument, found.type) in self._types:
                continue
            if not self._reading.grammar.fits(wanted.type, found.type):
                complaint = f"has {found.written} for the value of the source's {wanted.written}"
                repair = wanted.written if wanted.written[0] == "{" else None
                is_universal = repair is None or not found.type
                yield Fault(found.written, found.start, complaint, repair, is_universal)

    def mismatches(self) -> Iterator[Fault]:
        grammar, is_sure, _ = self._reading
        yield from self._misfits()
        for argument, found in self.found:
            if argument not in self._passed:
                complaint = f"has {found.written}, for which the program passes no value"
                yield Fault(found.written, found.start, complaint)
        used = dict(self.found)
        needed = {} if any(s.is_single for s in whole_pair(self._pair).served) else self._own
        if is_sure and grammar.is_sequential and Flag.IF_USED not in self._pair.flags:
            last = max((each for each in used if isinstance(each, int)), default=0)
            last = len(self._passed) if grammar.uses_all else last
            needed = needed | {n: self._passed[n] for n in range(last + 1) if n in self._passed}
        for argument, wanted in needed.items():
            if argument not in used:
                yield Fault("", len(self._pair.target), f"lacks the placeholder {wanted.written}")

    def restyled(self) -> Iterator[tuple[Directive, Directive]]:
        styles = {pair for form in self._reading.forms for pair in _styles(form)}
        for argument, found in self.found:
            wanted = self._passed.get(argument)
            if (
                not wanted
                or (argument, found.style) in styles
                or ANY in (wanted.style, found.style)
            ):
                continue
            if wanted.style or found.style not in _LOCALISING:
                yield wanted, found

    def is_complete(self) -> bool:
        return dict(self.found).keys() in (self._own.keys(), self._passed.keys())


def _by_argument(directives: Sequence[Directive]) -> list[tuple[int | str, Directive]]:
    turns = iter(range(1, len(directives) + 1))
    return [(next(turns) if d.argument is None else d.argument, d) for d in directives]


def _styles(directives: Sequence[Directive]) -> list[tuple[int | str, str]]:
    return [(argument, each.style) for argument, each in _by_argument(directives)]


def _mixed(directives: Sequence[Directive]) -> Directive | None:
    """The first that takes the next argument, if others name theirs."""
    in_turn = [each for each in directives if each.argument is None]
    return in_turn[0] if 0 < len(in_turn) < len(directives) else None


@lru_cache(maxsize=8)
def verdict(pair: Pair) -> Verdict:
    findings: list[Finding] = []
    mismatches: list[Finding] = []
    agreed: list[str] = []
    for reading in readings(pair):
        try:
            comparison = _Comparison(pair, reading)
        except ChoiceError:
            continue  # It is reported as broken plural syntax.
        if faults := comparison.faults[:MAX_FINDINGS]:
            mends = _mends(pair, reading, faults)
            findings += (_finding(pair, reading, fault, mends) for fault in faults)
        elif first := next(comparison.mismatches(), None):  # Any others may follow from it.
            mismatches.append(_finding(pair, reading, first, False))
        else:
            findings += (_restyled(*each) for each in list(comparison.restyled())[:MAX_FINDINGS])
            if reading.is_sure and reading.grammar.sign and comparison.is_complete():
                agreed.append(reading.grammar.sign)
    return Verdict(tuple(findings), tuple(mismatches), tuple(agreed))


def _mends(pair: Pair, reading: Reading, faults: Sequence[Fault]) -> bool:
    """Whether the faults' repairs leave a sound string."""
    edits = {Edit(f.start, f.start + len(f.written), f.repair) for f in faults if f.repair}
    if len(edits) < len(faults):
        return False
    try:
        mended = dataclasses.replace(pair, target=apply_edits(pair.target, edits))
        comparison = _Comparison(mended, reading)
    except (ValueError, ChoiceError):  # The edits overlap, or open a branch.
        return False
    return not (comparison.faults or any(comparison.mismatches()))


def _finding(pair: Pair, reading: Reading, fault: Fault, mends: bool) -> Finding:
    start, end = fault.start, fault.start + len(fault.written)
    is_escaped_in_source = fault.repair in ("%%", "''") and fault.repair in pair.source
    is_sure = reading.is_sure or is_escaped_in_source
    is_closed_up = fault.repair == fault.written.replace(" ", "")
    # Not every program that reads a properties file formats it with MessageFormat.
    is_escape = (
        is_escaped_in_source
        or fault.repair == "%%"
        or (fault.repair == "''" and Flag.IF_USED not in pair.flags)
    )
    fix = None
    if mends and fault.repair:
        fix = Suggestion(start, end, fault.repair, True, is_closed_up or (is_sure and is_escape))
    rule = _SYNTAX if is_sure or fault.is_universal else _DOUBTFUL
    return rule.finding(Item(start, end, fault.complaint), None, fix)


def _restyled(wanted: Directive, found: Directive) -> Finding:
    own, other = (Item(d.start, d.start + len(d.written), d.written) for d in (found, wanted))
    is_alike = (wanted.argument is None) == (found.argument is None)
    finding = _STYLE.finding(own, other, Suggestion(own.start, own.end, wanted.written))
    return dataclasses.replace(finding, source_spans=(), suggestions=finding.suggestions * is_alike)


def _check(pair: Pair, _options: RuleOptions) -> Sequence[Finding]:
    if _SIGN.search(pair.source) or _SIGN.search(pair.target):
        return verdict(pair).findings
    return ()


FAMILY = PairFamily((_SYNTAX, _DOUBTFUL, _STYLE), _check)
