"""What a plain target is to become, and which stretches of it change on the way."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from apeqe_core.formats.errors import EditError
from apeqe_core.formats.mapped import MappedText
from apeqe_core.pairs import InlineTag
from apeqe_core.spans import OBJECT, Edit, Span, apply_edits

_TOKEN = re.compile(r"\w+|.", re.DOTALL)
_MAX_COMPARED_TOKENS = 1_000
"""Comparing takes quadratic time; a longer changed stretch is replaced as a whole."""


class Change(NamedTuple):
    old: Span
    new: Span


@dataclass(frozen=True, slots=True)
class Revision:
    text: str
    keys: tuple[str, ...]
    """Of its tags."""
    markup: tuple[str, ...]
    changes: list[Change]
    """In order. Between them, the old text and the new one are equal."""

    def widened(self, old: str, margin: int) -> list[Change]:
        """The changes with up to `margin` of their neighbours on each side, but no further tag."""
        merged: list[Change] = []
        for index, (was, now) in enumerate(self.changes):
            floor = merged[-1].old.end if merged else 0
            last = index == len(self.changes) - 1
            ceiling = len(old) if last else self.changes[index + 1].old.start
            left = len(old[max(floor, was.start - margin) : was.start].rpartition(OBJECT)[2])
            right = len(old[was.end : min(ceiling, was.end + margin)].partition(OBJECT)[0])
            starts = was.start - left, now.start - left
            if merged and starts[0] == floor:
                previous = merged.pop()
                starts = previous.old.start, previous.new.start
            merged.append(
                Change(Span(starts[0], was.end + right), Span(starts[1], now.end + right))
            )
        return merged


def from_edits(target: MappedText, edits: Iterable[Edit]) -> Revision:
    """The revision that edits make. It leaves every tag in place."""
    ordered = sorted(edits, key=lambda edit: (edit.start, edit.end))
    parts = [part for edit in ordered for part in _between_tags(target.text, edit)]
    text = apply_edits(target.text, parts)
    changes = []
    growth = 0
    for part in parts:
        start = part.start + growth
        changes.append(Change(Span(part.start, part.end), Span(start, start + len(part.text))))
        growth += len(part.text) - (part.end - part.start)
    keys = tuple(tag.key for tag in target.tags)
    return Revision(text, keys, target.markup, _trimmed(changes, target.text, text))


def from_text(
    source: MappedText, target: MappedText, text: str, tags: Sequence[InlineTag]
) -> Revision:
    """The revision that leads to a text, whose tags come from the target or the source."""
    if text.count(OBJECT) != len(tags):
        raise EditError("the text has a tag that is neither in the source nor in the target")
    keys = tuple(tag.key for tag in tags)
    old = _tokens(target.text, [tag.key for tag in target.tags])
    changes = _trimmed(_differences(old, _tokens(text, keys)), target.text, text)
    return Revision(text, keys, tuple(_markup(keys, target, source)), changes)


def _between_tags(text: str, edit: Edit) -> Iterator[Edit]:
    if not 0 <= edit.start <= edit.end <= len(text):
        raise ValueError(f"edit {edit.start}-{edit.end} leaves the target")
    old, new = edit.of(text).split(OBJECT), edit.text.split(OBJECT)
    if len(new) == 1:
        first = next((index for index, stretch in enumerate(old) if stretch), 0)
        new = [edit.text if index == first else "" for index in range(len(old))]
    if len(old) != len(new):
        raise EditError("a fix may not add or remove a tag")
    start = edit.start
    for was, now in zip(old, new, strict=True):
        yield Edit(start, start + len(was), now)
        start += len(was) + 1


def _trimmed(changes: Iterable[Change], old: str, new: str) -> list[Change]:
    """Without the characters that stay. Two tags that look alike here may differ, so they go."""
    trimmed = []
    for was, now in changes:
        before, after = was.of(old), now.of(new)
        head = _shared_start(before, after)
        tail = _shared_start(before[head:][::-1], after[head:][::-1])
        if head + tail < max(len(before), len(after)):
            spans = (Span(span.start + head, span.end - tail) for span in (was, now))
            trimmed.append(Change(*spans))
    return trimmed


def _shared_start(first: str, second: str) -> int:
    return _shared_length(first.partition(OBJECT)[0], second)


def _shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _tokens(text: str, keys: Sequence[str]) -> list[tuple[str, str]]:
    remaining = iter(keys)
    return [(token, next(remaining) if token == OBJECT else "") for token in _TOKEN.findall(text)]


def _differences(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> Iterator[Change]:
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [(0, len(before), 0, len(after))]
    if max(len(before), len(after)) <= _MAX_COMPARED_TOKENS:
        steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        blocks = [step[1:] for step in steps if step[0] != "equal"]
    was = list(accumulate((len(token) for token, _ in old), initial=0))[head:]
    now = list(accumulate((len(token) for token, _ in new), initial=0))[head:]
    for old_start, old_end, new_start, new_end in blocks:
        yield Change(Span(was[old_start], was[old_end]), Span(now[new_start], now[new_end]))


def _markup(keys: Sequence[str], target: MappedText, source: MappedText) -> Iterator[str]:
    """Tags with the same key are used in their order, and the last of them again if need be."""
    choices: dict[str, list[str]] = {}
    for text in (target, source):
        for tag, markup in zip(text.tags, text.markup, strict=True):
            choices.setdefault(tag.key, []).append(markup)
    for key in keys:
        if key not in choices:
            raise EditError("the text has a tag that is neither in the source nor in the target")
        yield choices[key].pop(0) if len(choices[key]) > 1 else choices[key][0]
