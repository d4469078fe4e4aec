"""Changes that lie over a document without being in its text, merged with what it holds now.

A change keeps the base that it was made on until the user resolves its conflict. Everything else,
a conflict included, is worked out anew from the changes and the document.
"""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, replace

import attrs

from apeqe_core.formats import Document, Progress, Segment, SkipReason
from apeqe_core.formats.segments import has_text
from lsp_server.bilingual.locating import Locator
from lsp_server.bilingual.merge import (
    UNKNOWN,
    Outcome,
    descends,
    joined,
    merge,
    same_content,
    state_of,
)
from lsp_server.bilingual.messages import Change, ChangeV1, Content, State
from lsp_server.bilingual.writing import Rewrite, Writer, with_target

_SHARED_STATUS = "it shares its status with a segment that has a conflict; resolve that first"


@dataclass(frozen=True)
class Draft:
    segment: Segment
    """As it is shown. Without a conflict or a problem, that is how it reads back once written."""
    conflict: bool = False
    """Whether the user has to choose between versions. Until then the file keeps its own."""
    problem: str | None = None
    """Why it cannot be written."""


class Drafts:
    """Segments go by their identities here, which are the ids that clients know."""

    def __init__(self, document: Document, writer: Writer | None = None) -> None:
        self.document = document
        self.by_id: dict[str, Draft] = {}
        self.orphans: list[Change] = []
        """Changes to segments that are gone. They stay until the user lets them go."""
        self._writer = writer or Writer()
        self._locator = Locator(document)
        self._changes: dict[str, list[Change]] = {}
        self._order: dict[str, int] = {}
        self._count = 0
        self._rewrites: dict[str, Rewrite] = {}
        self._own: dict[str, State] = {}
        """What these drafts last wrote."""

    def changes(self) -> list[Change]:
        return [*(each for changes in self._changes.values() for each in changes), *self.orphans]

    def versions(self, identity: str) -> list[Change]:
        """A segment's changes, none of which knew of another. The last is the one shown."""
        return self._changes.get(identity, [])

    def put(self, change: Change) -> list[str]:
        """Takes a change that was just made. Returns the segments that it affects."""
        if (segment := self._locator.find(change)) is None:
            self.orphans = _orphaned(self.orphans, change)
            return []
        # Typing goes on during a save, so its base can be the text that the save replaced.
        if change.base.status != UNKNOWN and self._own.get(segment.identity) == state_of(segment):
            change = attrs.evolve(change, base=state_of(segment))
        self._add(segment, change)
        return self._changed(segment)

    def restore(self, changes: Iterable[Change | ChangeV1]) -> int:
        """Takes changes that other clients made, or that were made to an earlier document.

        Returns the number of segments for which they held something new.
        """
        before, orphans, touched = dict(self._changes), self.orphans, {}
        for each in changes:
            change = self._locator.migrate(each) if isinstance(each, ChangeV1) else each
            if segment := self._locator.find(change):
                self._add(segment, change)
                touched[segment.identity] = segment
            else:
                self.orphans = _orphaned(self.orphans, change)
        for identity, segment in touched.items():
            shown = before.get(identity, [])[-1:]
            versions = sorted(self._changes[identity], key=shown.__contains__)
            self._set(identity, _distinct(versions, state_of(segment)))
        units = {self.document.siblings(each)[0].id: each for each in touched.values()}
        for segment in units.values():
            self._merge_unit(segment)
        news = sum(self.versions(identity) != before.get(identity, []) for identity in touched)
        return news + sum(orphan not in orphans for orphan in self.orphans)

    def rebase(self, document: Document) -> None:
        changes = self.changes()
        self.document, self._locator = document, Locator(document)
        self.clear()
        self.restore(changes)

    def clear(self) -> None:
        self.by_id, self.orphans, self._changes, self._rewrites = {}, [], {}, {}

    def resolve(self, identity: str, keep: Content | None, seen: State) -> list[str]:
        """Ends a conflict for one of the versions, or else for the file's.

        `seen` is the file's as the user saw it. If it has changed again, so has the conflict.
        """
        draft, segment = self.by_id.get(identity), self.document.by_identity(identity)
        if not (draft and draft.conflict and segment):
            return []
        versions = self._changes[identity]
        if keep is None:
            # As the last change, the file's version also has the last word on a shared status.
            theirs = state_of(segment)
            self._set(identity, [])
            name = identity, segment.pair.source
            return self.put(Change(theirs.target, theirs.confirmed, *name, theirs, {}))
        if not (kept := next((each for each in versions if same_content(each, keep)), None)):
            return []
        clock = {**joined(versions), uuid.uuid4().hex: 1}
        overrules = kept.overrules or segment.progress is Progress.SIGNED_OFF
        self._set(identity, [attrs.evolve(kept, base=seen, clock=clock, overrules=overrules)])
        return self._changed(segment)

    def drop(self, identity: str) -> list[str]:
        """Discards a segment's changes. Returns the segments that this affects."""
        self._set(identity, [])
        segment = self.document.by_identity(identity)
        return self._merge_unit(segment) if segment else []

    def hold_back(self) -> bool:
        """Keeps all of a unit with a problem from being written. Says whether others are left.

        Writing the rest of it could change the status that the draft with the problem began from.
        """
        self._rewrites = {i: each for i, each in self._rewrites.items() if not each.problems}
        return bool(self._rewrites)

    def written(self) -> Document:
        """The document with every draft that has neither a conflict nor a problem."""
        return self._writer.written(self.document, self._rewrites)

    def settle(self, written: Document) -> list[str]:
        """Forgets the drafts that `written` gave, and returns them. `rebase` is still to come."""
        self._writer.remember(self.document, self._rewrites, written)
        ids = {identity for rewrite in self._rewrites.values() for identity in rewrite.segments}
        done = [i for i, d in self.by_id.items() if i in ids and not (d.conflict or d.problem)]
        for identity in done:
            self._own[identity] = state_of(self.by_id.pop(identity).segment)
            self._set(identity, [])
        self._rewrites = {}
        return done

    def _add(self, segment: Segment, change: Change) -> None:
        neighbours = self._locator.neighbours(segment)
        change = attrs.evolve(change, id=segment.identity, neighbours=neighbours)
        self._set(segment.identity, _with(self.versions(segment.identity), change))

    def _changed(self, segment: Segment) -> list[str]:
        affected = self._merge_unit(segment)
        return list(dict.fromkeys([*affected, *self._share_status(segment)]))

    def _share_status(self, segment: Segment) -> list[str]:
        """Gives each segment of a unit a change with the status that it shows."""
        changed = []
        for each in self.document.siblings(segment):
            draft, versions = self.by_id.get(each.identity), self.versions(each.identity)
            if not draft or draft.conflict or draft.problem:
                continue
            shown, base = state_of(draft.segment), state_of(each)
            if versions and versions[0].confirmed != shown.confirmed:
                self._set(each.identity, [attrs.evolve(versions[0], confirmed=shown.confirmed)])
            elif not versions and shown.confirmed != base.confirmed:
                name = each.identity, each.pair.source
                self._add(each, Change(shown.target, shown.confirmed, *name, base, {}))
            else:
                continue
            changed.append(each.identity)
        return changed

    def _set(self, identity: str, versions: list[Change]) -> None:
        """Where segments share a status the last word counts, so the order is kept."""
        if versions == self.versions(identity):
            return
        self._changes.pop(identity, None)
        if versions:
            self._count += 1
            self._changes[identity], self._order[identity] = versions, self._count

    def _merge_unit(self, segment: Segment) -> list[str]:
        unit = {each.identity: each for each in self.document.siblings(segment)}
        before = {identity: self.by_id.pop(identity, None) for identity in unit}
        clean, conflicts = [], []
        for identity in sorted(filter(self.versions, unit), key=self._order.__getitem__):
            versions = self._changes[identity]
            outcome = _outcome(versions, unit[identity])
            if outcome is Outcome.THEIRS:
                self._set(identity, [])
            elif outcome is Outcome.MINE:
                clean.append(versions[-1])
            else:
                conflicts.append(identity)
                self.by_id[identity] = Draft(_typed(unit[identity], versions[-1]), conflict=True)
        self._write_unit(unit, clean, conflicts)
        affected = (i for i in unit if _look(before[i]) != _look(self.by_id.get(i)))
        return list(dict.fromkeys([segment.identity, *affected]))

    def _write_unit(
        self, unit: dict[str, Segment], changes: list[Change], conflicts: list[str]
    ) -> None:
        first = next(iter(unit.values()))
        self._rewrites.pop(first.identity, None)
        if not changes:
            return
        rewrite = self._writer.rewrite(self.document, first, changes)
        problems = rewrite.problems
        differing = {i: s for i, s in rewrite.segments.items() if state_of(s) != state_of(unit[i])}
        if any(identity in differing for identity in conflicts):
            problems, differing = {change.id: _SHARED_STATUS for change in changes}, {}
        if differing:
            self._rewrites[first.identity] = rewrite
            self.by_id |= {identity: Draft(segment) for identity, segment in differing.items()}
        for change in changes:
            if problem := problems.get(change.id):
                self.by_id[change.id] = Draft(_typed(unit[change.id], change), problem=problem)
            elif change.id not in differing:
                self._set(change.id, [])


def _outcome(versions: list[Change], segment: Segment) -> Outcome:
    if len(versions) > 1:
        return Outcome.CONFLICT
    (mine,), theirs = versions, state_of(segment)
    outcome = merge(mine.base, mine, theirs)
    if segment.locked and outcome is Outcome.MINE:
        return Outcome.THEIRS if same_content(mine, theirs) else Outcome.CONFLICT
    return outcome


def _with(versions: list[Change], change: Change) -> list[Change]:
    """A change takes the place of those that it descends from, and of no other. It comes last."""
    if later := next((each for each in versions if descends(each, change)), None):
        return sorted(versions, key=lambda each: each is later)
    return [*(each for each in versions if not descends(change, each)), change]


def _orphaned(orphans: list[Change], change: Change) -> list[Change]:
    same = [each for each in orphans if (each.id, each.source) == (change.id, change.source)]
    return [*(each for each in orphans if each not in same), *_with(same, change)]


def _distinct(versions: list[Change], theirs: State) -> list[Change]:
    """Without those that leave nothing to choose: the file's own, and repeats."""
    kept: list[Change] = []
    for change in versions:
        if not same_content(change, theirs) and not same_content(change, change.base):
            twins = [each for each in kept if same_content(each, change)]
            kept = [each for each in kept if each not in twins]
            kept.append(attrs.evolve(change, clock=joined([*twins, change])))
    return kept or versions[-1:]


def _typed(segment: Segment, change: Change) -> Segment:
    """The segment as the translator left it, for a change that is not written."""
    pair, reason = with_target(segment.pair, change.target), segment.skip_reason
    if pair != segment.pair and reason in (None, SkipReason.EMPTY):
        reason = None if has_text(pair.target) else SkipReason.EMPTY
    progress = Progress.CONFIRMED if change.confirmed else Progress.DRAFT
    if segment.progress is None:
        return replace(segment, pair=pair, skip_reason=reason)
    return replace(segment, pair=pair, skip_reason=reason, progress=progress)


def _look(draft: Draft | None) -> object:
    return draft and (state_of(draft.segment), draft.conflict, draft.problem)
