"""Writes changes into the units of a document, always starting from each unit's first text.

Writing loses things: a rejection, a match's origin, the way a string was wrapped. So a save does
not edit what the last save wrote. It makes all changes anew, and an undone one leaves no trace.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document, Segment
from apeqe_core.pairs import InlineTag, Pair
from lsp_server.bilingual.merge import same_content, same_text, state_of
from lsp_server.bilingual.messages import Change, Content, Text


@dataclass(frozen=True)
class Rewrite:
    """One unit with changes made in it. Everything is by the segments' identities."""

    first_text: str
    overruled: frozenset[str]
    """The segments whose sign-off in the first text does not pass to another target."""
    text: str
    segments: Mapping[str, Segment]
    """As they read back."""
    problems: Mapping[str, str]
    """Why changes could not be made."""


class _Step(NamedTuple):
    identity: str
    content: Content
    overrules: bool


class Writer:
    """Remembers the units that it wrote, for as long as nobody else changes them."""

    def __init__(self) -> None:
        self._saved: dict[str, Rewrite] = {}
        self._first = ""
        self._latest = ""
        """The whole text before and after a run of saves with no other change between them."""
        self._displaced: dict[str, str] = {}
        """The units that differ between those two, as they were."""
        self._trail: list[tuple[object, Document]] = []
        """The stages of the last rewrite, which typing repeats but for its end."""

    def rewrite(self, document: Document, segment: Segment, changes: Sequence[Change]) -> Rewrite:
        """What the segment's unit would become. Of changes to one status, the last counts."""
        unit, text = document.excerpt(segment), document.unit_text(segment)
        wanted = {change.id: Content(change.target, change.confirmed) for change in changes}
        overruled = frozenset(change.id for change in changes if change.overrules)
        saved = self._saved.get(unit.segments[0].identity)
        if saved and saved.text == text:
            first = unit.edited(unit.restore_unit(unit.segments[0], saved.first_text))
            held = {s.identity: state_of(s) for s in unit.segments if s.identity not in wanted}
            rewrite = self._replay(first, held | wanted, overruled | saved.overruled)
            if not rewrite.problems:
                return rewrite
        return self._replay(unit, wanted, overruled)

    def written(self, document: Document, rewrites: Mapping[str, Rewrite]) -> Document:
        """`rewrites` are by the identity of each unit's first segment."""
        edits = [
            edit
            for identity, rewrite in rewrites.items()
            for edit in document.restore_unit(_segment(document, identity), rewrite.text)
        ]
        if edits and document.text == self._latest and not self._after(document, rewrites):
            # Also takes back what was added outside the units, such as a target language.
            return document.with_text(self._first)
        return document.edited(dict.fromkeys(edits))

    def remember(self, before: Document, rewrites: Mapping[str, Rewrite], after: Document) -> None:
        """Notes that what `written` gave has taken the document's place."""
        if before.text != self._latest:
            self._first, self._displaced = before.text, {}
        self._displaced, self._latest = self._after(before, rewrites), after.text
        self._saved |= rewrites

    def _after(self, document: Document, rewrites: Mapping[str, Rewrite]) -> dict[str, str]:
        displaced = dict(self._displaced)
        for identity, rewrite in rewrites.items():
            text = displaced.setdefault(identity, document.unit_text(_segment(document, identity)))
            if text == rewrite.text:
                del displaced[identity]
        return displaced

    def _replay(
        self, unit: Document, wanted: Mapping[str, Content], overruled: frozenset[str]
    ) -> Rewrite:
        first_text = unit.unit_text(unit.segments[0])
        problems: dict[str, str] = {}
        if not _empties_again(unit, wanted):
            steps = [_Step(i, content, i in overruled) for i, content in wanted.items()]
            # An empty target cannot be confirmed, but may share the status of a later one.
            steps.sort(
                key=lambda step: bool(step.content.target.text) or not step.content.confirmed
            )
            last = self._follow(unit, steps, problems)
            if not _is_as_it_was(unit, {each.identity: state_of(each) for each in last.segments}):
                unit = last
        segments = {segment.identity: segment for segment in unit.segments}
        return Rewrite(first_text, overruled, unit.unit_text(unit.segments[0]), segments, problems)

    def _follow(self, unit: Document, steps: list[_Step], problems: dict[str, str]) -> Document:
        start = unit.text, unit.charset, unit.write_refusal, list(unit.segments)
        if not self._trail or self._trail[0][0] != start:
            self._trail = [(start, unit)]
        stage = 0
        for step in steps:
            unit, is_retry = self._trail[stage][1], problems.pop(step.identity, None)
            if same_content(step.content, state_of(_segment(unit, step.identity))):
                continue
            try:
                if stage + 1 == len(self._trail) or self._trail[stage + 1][0] != step:
                    self._trail[stage + 1 :] = [(step, _changed(unit, step))]
                stage += 1
            except ApeqeError as error:
                problems[step.identity] = str(error)
                if not is_retry:
                    steps.append(step)  # A later change to another form may clear its way.
        return self._trail[stage][1]


def with_target(pair: Pair, target: Text) -> Pair:
    known = {tag.key: tag for tag in (*pair.source_tags, *pair.target_tags)}
    tags = tuple(known.get(tag.key) or InlineTag(tag.key, tag.label) for tag in target.tags)
    return replace(pair, target=target.text, target_tags=tags)


def _is_as_it_was(unit: Document, wanted: Mapping[str, Content]) -> bool:
    return all(same_content(state_of(_segment(unit, i)), content) for i, content in wanted.items())


def _empties_again(unit: Document, wanted: Mapping[str, Content]) -> bool:
    """Whether the last change undoes the filling of a plural form, which unconfirmed the others.

    No change could confirm them again, as a plural with an empty form stays a draft.
    """
    last = _segment(unit, next(reversed(list(wanted)))).pair
    return bool(last.other_sources and not last.target) and all(
        same_text(state_of(_segment(unit, identity)), content)
        for identity, content in wanted.items()
    )


def _changed(unit: Document, step: _Step) -> Document:
    segment, content = _segment(unit, step.identity), step.content
    if step.overrules and segment.confirmed and not same_text(content, state_of(segment)):
        unit = unit.edited(unit.set_confirmed(segment, False))
        segment = _segment(unit, step.identity)
    pair = with_target(segment.pair, content.target)
    status = None if segment.confirmed is None else content.confirmed and bool(pair.target)
    # Line breaks that the format demands are added. One too many may be the start of a new line.
    completed = unit.completed(segment, pair.target)
    target = completed if status and pair.target in completed else pair.target
    return unit.edited(unit.rewrite(segment, target, pair.target_tags, status))


def _segment(document: Document, identity: str) -> Segment:
    segment = document.by_identity(identity)
    assert segment, "identities are stable under edits of targets"
    return segment
