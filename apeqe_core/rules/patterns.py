"""The user's own regular expressions."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.pairs import Pair
from apeqe_core.rules.options import RuleOptions, UserPattern
from apeqe_core.rules.places import quoted
from apeqe_core.rules.rule import MAX_FINDINGS, Item, PairFamily, Rule, Severity

if TYPE_CHECKING:
    from regex import Pattern

_rule = partial(Rule, kind=Kind.VERBATIM, severity=Severity.WARNING, message="{found}")
_WARNING = _rule("pattern", finds="What one of your `[[patterns]]` finds", fix="Your `replacement`")
_ERROR = _rule(
    "pattern-error",
    severity=Severity.ERROR,
    finds='The same, for a pattern with `severity = "error"`',
    fix=_WARNING.fix,
)
_FAILED = _rule(
    "pattern-failed",
    finds="A segment on which a pattern ran out of time, or its replacement could not be made",
    message="Not checked by the pattern {found}.",
    risk=0.05,
)

_SECONDS = 0.25
_SECONDS_ONCE_SLOW = 0.005
"""So that a pattern which never ends costs a long job minutes, not hours."""


class _Compiled:
    def __init__(self, pattern: UserPattern) -> None:
        import regex

        self.source: Pattern[str] = regex.compile(pattern.source)
        self.target: Pattern[str] = regex.compile(pattern.target)
        self.errors = (regex.error, IndexError)
        self.seconds = _SECONDS


_compiled = lru_cache(maxsize=4096)(_Compiled)


def _check(pair: Pair, options: RuleOptions) -> Iterator[Finding]:
    end = partial(Item, len(pair.target), len(pair.target))
    for pattern in options.patterns:
        compiled = _compiled(pattern)
        try:
            yield from list(_matches(pair, pattern, compiled))
        except TimeoutError:
            compiled.seconds = _SECONDS_ONCE_SLOW
            yield _FAILED.finding(end(f"{quoted(pattern.target)}, which took too long"))
        except compiled.errors as error:
            yield _FAILED.finding(end(f"{quoted(pattern.target)}: its replacement has {error}"))


def _matches(pair: Pair, pattern: UserPattern, compiled: _Compiled) -> Iterator[Finding]:
    if not (trigger := compiled.source.search(pair.source, timeout=compiled.seconds)):
        return
    rule = _ERROR if pattern.severity == "error" else _WARNING
    wanted = Item(*trigger.span(), "") if trigger[0] else None
    found = compiled.target.finditer(pair.target, timeout=compiled.seconds)
    if pattern.required:
        if not any(found):
            text = pattern.message or f"The translation must match {quoted(pattern.target)}."
            yield rule.finding(Item(len(pair.target), len(pair.target), text), wanted)
        return
    for match in islice(found, MAX_FINDINGS):
        text = pattern.message or f"The translation must not match {quoted(pattern.target)}."
        fix = None
        if pattern.replacement is not None and "\ufffc" not in match[0]:
            fix = Suggestion(*match.span(), match.expand(pattern.replacement), preferred=True)
        yield rule.finding(Item(*match.span(), text), wanted, fix)


FAMILY = PairFamily((_WARNING, _ERROR, _FAILED), _check)
