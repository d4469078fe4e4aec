"""Writes changes into the units of a document, always starting from each unit's first text.

Writing loses things: a rejection, a match's origin, the way a string was wrapped. So a save does
not edit what the last save wrote. It makes all changes anew, and an undone one leaves no trace.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import attrs

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document, Segment
from apeqe_core.pairs import InlineTag, Pair
from lsp_server.bilingual.merge import same_content, same_text, state_of
from lsp_server.bilingual.messages import Change, Text


@dataclass(frozen=True)
class Rewrite:
    """One unit with changes made in it. Everything is by the segments' identities."""

    first_text: str
    changes: Mapping[str, Change]
    """Those that had an effect, in order."""
    text: str
    segments: Mapping[str, Segment]
    """As they read back."""
    problems: Mapping[str, str]
    """Why changes could not be made."""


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
        """What the segment's unit would become."""
        unit, text = document.excerpt(segment), document.unit_text(segment)
        saved = self._saved.get(unit.segments[0].identity)
        if saved and saved.text == text:
            earlier = dict(saved.changes)
            for change in changes:
                old = earlier.pop(change.id, change)
                earlier[change.id] = attrs.evolve(
                    change, overrules=change.overrules or old.overrules
                )
            first = unit.edited(unit.restore_unit(unit.segments[0], saved.first_text))
            rewrite = self._replay(first, list(earlier.values()))
            if not rewrite.problems:
                return rewrite
        return self._replay(unit, changes)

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

    def _replay(self, unit: Document, changes: Sequence[Change]) -> Rewrite:
        first_text = unit.unit_text(unit.segments[0])
        start = first_text, unit.charset, unit.write_refusal, list(unit.segments)
        if not self._trail or self._trail[0][0] != start:
            self._trail = [(start, unit)]
        made: dict[str, Change] = {}
        problems: dict[str, str] = {}
        stage, queue = 0, list(changes)
        for change in queue:
            if same_content(change, state_of(_segment(self._trail[stage][1], change.id))):
                problems.pop(change.id, None)
                continue
            try:
                if stage + 1 == len(self._trail) or self._trail[stage + 1][0] != change:
                    self._trail[stage + 1 :] = [(change, _changed(self._trail[stage][1], change))]
            except ApeqeError as error:
                if change.id not in problems:
                    queue.append(change)  # A later change to another form may clear its way.
                problems[change.id] = str(error)
            else:
                stage += 1
                made[change.id] = change
                problems.pop(change.id, None)
        last = self._trail[stage][1]
        pairs = zip(unit.segments, last.segments, strict=True)
        if all(same_content(state_of(old), state_of(new)) for old, new in pairs):
            made = {}  # Segments that share a status can take back each other's changes.
        else:
            unit = last
        segments = {segment.identity: segment for segment in unit.segments}
        return Rewrite(first_text, made, unit.unit_text(unit.segments[0]), segments, problems)


def with_target(pair: Pair, target: Text) -> Pair:
    known = {tag.key: tag for tag in (*pair.source_tags, *pair.target_tags)}
    tags = tuple(known.get(tag.key) or InlineTag(tag.key, tag.label) for tag in target.tags)
    return replace(pair, target=target.text, target_tags=tags)


def _changed(unit: Document, change: Change) -> Document:
    segment = _segment(unit, change.id)
    if change.overrules and segment.confirmed and not same_text(change, state_of(segment)):
        unit = unit.edited(unit.set_confirmed(segment, False))
        segment = _segment(unit, change.id)
    pair = with_target(segment.pair, change.target)
    status = None if segment.confirmed is None else change.confirmed and bool(pair.target)
    return unit.edited(unit.rewrite(segment, pair.target, pair.target_tags, status))


def _segment(document: Document, identity: str) -> Segment:
    segment = document.by_identity(identity)
    assert segment, "identities are stable under edits of targets"
    return segment
