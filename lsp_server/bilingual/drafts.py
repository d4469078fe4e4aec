"""Changes that lie over a document without being in its text, so a key costs no reading."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import attrs

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document, Segment
from apeqe_core.pairs import InlineTag, Pair
from apeqe_core.spans import Edit
from lsp_server.bilingual.messages import Change, Content, Text


@dataclass(frozen=True)
class Draft:
    change: Change
    pair: Pair
    conflict: bool
    """Whether the file's target has changed since the draft was begun."""
    problem: str | None
    """Why it cannot be written."""


def content_of(segment: Segment) -> Content:
    return Content(Text.of(segment.pair.target, segment.pair.target_tags), bool(segment.confirmed))


class Drafts:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.by_id: dict[str, Draft] = {}
        self.orphans: list[Change] = []
        """Changes to segments that are gone. They stay until the user lets them go."""

    def changes(self) -> list[Change]:
        return [*(draft.change for draft in self.by_id.values()), *self.orphans]

    def put(self, change: Change) -> list[Change]:
        """Takes a change by someone who sees this document. Returns all that it changed."""
        segment = self._find(change)
        toggles = segment and self._shown(segment).confirmed != change.confirmed
        changes = [change]
        for other in self._sharing_status(segment) if segment and toggles else ():
            target, pair = self._shown(other).target, other.pair
            changes.append(Change(target, change.confirmed, other.id, pair.source, pair.target))
        return [self._place(each, is_old=False) for each in changes]

    def restore(self, changes: Iterable[Change]) -> None:
        """Takes changes that may have been made to an earlier version of the document."""
        for change in changes:
            self._place(change, is_old=True)

    def rebase(self, document: Document) -> None:
        changes = self.changes()
        self.document, self.by_id, self.orphans = document, {}, []
        self.restore(changes)

    def _place(self, change: Change, is_old: bool) -> Change:
        segment = self._find(change)
        if segment is None or segment.locked:
            others = (o for o in self.orphans if (o.id, o.source) != (change.id, change.source))
            self.orphans = [*others, change]
            return change
        base = segment.pair.target
        conflict = is_old and base not in (change.base, change.target.text)
        if conflict and change.target.text == change.base:
            # Only the status was changed, and that was said of a text which is gone.
            return change
        change = attrs.evolve(change, id=segment.id, base=change.base if conflict else base)
        if Content(change.target, change.confirmed) == content_of(segment):
            self.by_id.pop(segment.id, None)
        else:
            pair = _with_target(segment.pair, change.target)
            problem = self._problem(segment, pair, change.confirmed)
            self.by_id[segment.id] = Draft(change, pair, conflict, problem)
        return change

    def _find(self, change: Change) -> Segment | None:
        """In most formats an inserted entry renumbers the rest, so the id is only a first guess."""
        named = self.document.segment(change.id)
        if named and named.pair.source == change.source:
            return named
        alike = [s for s in self.document.segments if s.pair.source == change.source]
        fitting = [s for s in alike if s.pair.target in (change.base, change.target.text)] or alike
        return fitting[0] if len(fitting) == 1 else None

    def _shown(self, segment: Segment) -> Content:
        return draft.change if (draft := self.by_id.get(segment.id)) else content_of(segment)

    def _sharing_status(self, segment: Segment) -> list[Segment]:
        """The others that the file confirms along with it, such as an entry's plural forms."""
        try:
            edits = self.document.set_confirmed(segment, not segment.confirmed)
        except ApeqeError:
            return []
        before, after = self.document.segments, self.document.edited(edits)
        return [
            before[i]
            for i in after.changed or ()
            if before[i].confirmed != after.segments[i].confirmed and before[i].id != segment.id
        ]

    def _problem(self, segment: Segment, pair: Pair, confirmed: bool) -> str | None:
        try:
            _edits(self.document, segment, pair, confirmed)
        except ApeqeError as error:
            return str(error)
        return None


def write_drafts(document: Document, drafts: Iterable[Draft]) -> Document:
    """One at a time, since two segments of a unit may both have to create its target."""
    for draft in drafts:
        segment = document.segment(draft.change.id)
        assert segment, "ids are stable under edits of targets"
        document = document.edited(_edits(document, segment, draft.pair, draft.change.confirmed))
    return document


def _edits(document: Document, segment: Segment, pair: Pair, confirmed: bool) -> list[Edit]:
    status = None if segment.confirmed is None else confirmed
    return document.rewrite(segment, pair.target, pair.target_tags, status)


def _with_target(pair: Pair, target: Text) -> Pair:
    known = {tag.key: tag for tag in (*pair.source_tags, *pair.target_tags)}
    tags = tuple(known.get(tag.key) or InlineTag(tag.key, tag.label) for tag in target.tags)
    return replace(pair, target=target.text, target_tags=tags)
