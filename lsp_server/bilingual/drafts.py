"""Changes that lie over a document without being in its text, so a key costs no reading."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import attrs

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document, Segment
from apeqe_core.pairs import InlineTag, Pair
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

    def put(self, change: Change) -> Change:
        """Takes a change by someone who sees this document. Returns it as it was placed."""
        return self._place(change, is_old=False)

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
            problem = self._problem(segment, pair)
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

    def _problem(self, segment: Segment, pair: Pair) -> str | None:
        try:
            self.document.rewrite(segment, pair.target, pair.target_tags)
        except ApeqeError as error:
            return str(error)
        return None


def _with_target(pair: Pair, target: Text) -> Pair:
    known = {tag.key: tag for tag in (*pair.source_tags, *pair.target_tags)}
    tags = tuple(known.get(tag.key) or InlineTag(tag.key, tag.label) for tag in target.tags)
    return replace(pair, target=target.text, target_tags=tags)
