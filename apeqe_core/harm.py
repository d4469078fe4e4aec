"""Whether an edit of a target leaves its tags, placeholders, identifiers and numbers alone."""

import dataclasses
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from apeqe_core.findings import Kind
from apeqe_core.pairs import Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.registry import DEFAULT_RULES, RULES, apply_rules
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import Message, read_pair
from apeqe_core.text.protected import Role

_MARK_BEFORE_LETTER = re.compile(r"[&_~]\w")
_KINDS = (Kind.PLACEHOLDER, Kind.NUMBER, Kind.VERBATIM)
_GUARDED = RuleOptions(frozenset(n for n in DEFAULT_RULES.enabled if RULES[n].kind in _KINDS))


class _Condition(NamedTuple):
    protected: list[tuple[Role, str]]
    line_breaks: int
    marks: int
    """Also those that were not taken for accelerators, in case one is."""
    identifiers: list[Span]


def is_harmless(pair: Pair, edit: Edit) -> bool:
    """Reads the edited text again: all that is protected must be there, and no rule worse.

    False for an edit that changes nothing, and for a target whose plural syntax is broken.
    """
    fixed = dataclasses.replace(pair, target=apply_edits(pair.target, [edit]))
    if fixed.target == pair.target:
        return False
    try:
        before, after = _condition(pair), _condition(fixed)
    except ChoiceError:
        return False
    return (
        after.protected == before.protected
        and after.line_breaks == before.line_breaks
        and after.marks >= before.marks
        and all(edit.covers(span) for span in before.identifiers if edit.overlaps(span))
        and not ((faults := _faults(fixed)) and faults > _faults(pair))
    )


def _faults(pair: Pair) -> int:
    return len(apply_rules(pair, _GUARDED))


@lru_cache(maxsize=8)
def _condition(pair: Pair) -> _Condition:
    messages = read_pair(pair)
    marks = len(_MARK_BEFORE_LETTER.findall(pair.target))
    identifiers = [span for message in messages for span in message.target_identifiers()]
    return _Condition(_protected_texts(messages), pair.target.count("\n"), marks, identifiers)


def _protected_texts(messages: Iterable[Message]) -> list[tuple[Role, str]]:
    return [
        (item.role, "" if item.role is Role.SYNTAX else item.of(message.target.original))
        for message in messages
        for item in message.target.protected
    ]
