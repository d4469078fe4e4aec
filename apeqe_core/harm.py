"""Whether an edit of a target leaves its tags, placeholders, identifiers and numbers alone."""

import dataclasses
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from apeqe_core.pairs import Pair
from apeqe_core.rules.registry import apply_rules
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.text.icu import IcuError
from apeqe_core.text.messages import Message, read_pair
from apeqe_core.text.protected import Role

_MARK_BEFORE_LETTER = re.compile(r"[&_~]\w")


class _Condition(NamedTuple):
    protected: list[tuple[Role, str]]
    marks: int
    """Also those that were not taken for accelerators, in case one is."""
    faults: int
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
    except IcuError:
        return False
    return (
        after.protected == before.protected
        and after.marks >= before.marks
        and after.faults <= before.faults
        and all(edit.covers(span) for span in before.identifiers if edit.overlaps(span))
    )


@lru_cache(maxsize=8)
def _condition(pair: Pair) -> _Condition:
    messages = read_pair(pair)
    marks = len(_MARK_BEFORE_LETTER.findall(pair.target))
    faults = len(apply_rules(pair))
    identifiers = [span for message in messages for span in message.target_identifiers()]
    return _Condition(_protected_texts(messages), marks, faults, identifiers)


def _protected_texts(messages: Iterable[Message]) -> list[tuple[Role, str]]:
    return [
        (item.role, "" if item.role is Role.SYNTAX else item.of(message.target.original))
        for message in messages
        for item in message.target.protected
    ]
