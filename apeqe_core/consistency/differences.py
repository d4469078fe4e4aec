"""Findings that set a target against another text."""

import re
from dataclasses import replace

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.harm import is_harmless
from apeqe_core.pairs import Pair
from apeqe_core.rules.rule import Rule
from apeqe_core.spans import OBJECT, Span, narrowed

_SYNTAX = re.compile(rf"[%{{}}<$&@`_~\\/|#{OBJECT}]|[:.]\w")
_QUOTED_LENGTH = 120
_NARROWED_UP_TO = 2_000


def quoted(text: str) -> str:
    line = " ".join(text.replace(OBJECT, " ").split())
    return f"“{line}”" if len(line) <= _QUOTED_LENGTH else f"“{line[:_QUOTED_LENGTH]}…”"


def whole(rule: Rule, pair: Pair, message: str) -> Finding:
    end = len(pair.target.rstrip())
    start = end - len(pair.target.strip())
    return Finding(start, end, rule.kind, rule.confidence, message, rule=rule.name)


def difference(rule: Rule, pair: Pair, other: str, message: str) -> Finding:
    """Marks the words in which the target differs from `other`, and offers those."""
    finding = whole(rule, pair, message)
    if max(len(other), len(pair.target)) > _NARROWED_UP_TO:
        return finding
    fix = narrowed(Suggestion(finding.start, finding.end, other.strip()), pair.target)
    place = Span(fix.start, fix.end) if fix.start < fix.end else finding
    fixes = offered(pair, fix)
    return replace(finding, start=place.start, end=place.end, suggestions=fixes)


def offered(pair: Pair, fix: Suggestion) -> tuple[Suggestion, ...]:
    """Nothing if it would move a tag, or break what the rules protect."""
    changed = fix.text + fix.of(pair.target)
    is_prose = not (_SYNTAX.search(pair.target + fix.text) or any(map(str.isdigit, changed)))
    return (fix,) if is_prose or (OBJECT not in changed and is_harmless(pair, fix)) else ()
