"""Turns a change to a segment into the smallest edits of its unit, and reads them back."""

import re
from collections.abc import Callable, Iterator, Sequence

from apeqe_core.formats import revisions
from apeqe_core.formats.collecting import read_unit
from apeqe_core.formats.errors import EditError, cannot_hold
from apeqe_core.formats.revisions import Change, Revision
from apeqe_core.formats.segments import Layout
from apeqe_core.formats.units import Entry, Malformed, Progress
from apeqe_core.pairs import InlineTag
from apeqe_core.spans import OBJECT, Edit, apply_edits

_Escape = Callable[[str, bool], str]
_SURROGATE = re.compile("[\ud800-\udfff]")
"""Half of a character, which an editor may send."""


class UnitEditor:
    """Edits one entry. Offsets count from the start of its unit."""

    def __init__(self, unit: str, layout: Layout) -> None:
        self._unit = unit
        self._layout = layout
        self._entries = layout.read(unit)
        self.entry: Entry = self._entries[layout.index]

    def fix(self, revision: Revision) -> list[Edit]:
        """A fix may leave a faulty target faulty in another way, since more fixes may follow."""
        edits = self._revise(revision)
        self._refuse_new_faults(edits, by_kind=True)
        return edits

    def rewrite(self, target: str, tags: Sequence[InlineTag], confirmed: bool | None) -> list[Edit]:
        """Without `confirmed`, the status stays, unless the entry is no longer complete."""
        entry = self.entry
        edits = self._revise(revisions.from_text(entry.source, entry.target, target, tags))
        edits = self._confirm(confirmed, edits)
        self._refuse_new_faults(edits, by_kind=False)
        return edits

    def _revise(self, revision: Revision) -> list[Edit]:
        if not revision.changes:
            return []
        for change in revision.changes:
            if half := _SURROGATE.search(change.new.of(revision.text)):
                raise cannot_hold("a file", half[0])
        for edits in self._ways_to_write(revision):
            if self._reads_back(edits, revision):
                return _followed_by_all(edits, self._read(edits)[self._layout.index].mark_edited())
        if revision.keys and revision.keys != tuple(tag.key for tag in self.entry.target.tags):
            raise EditError("each opening tag needs its closing tag after it, properly nested")
        raise EditError("the file would not read back with this text")

    def _ways_to_write(self, revision: Revision) -> Iterator[list[Edit]]:
        """The smallest first."""
        old, writer = self.entry.target.text, self.entry.writer
        # An edit can join its neighbours into syntax (`]]>`, `\x4` and `1`). Writing those
        # neighbours again, escaped together with it, keeps them text.
        for margin in (0, 2, len(old)):
            changes = revision.widened(old, margin)
            for escape in filter(None, (writer.escape, writer.careful)):
                yield writer.finish([e for c in changes for e in self._write(c, revision, escape)])
        if writer.rewrite:
            first, *stretches = writer.rewrite(revision.text).split(OBJECT)
            rest = (markup + text for markup, text in zip(revision.markup, stretches, strict=True))
            yield [Edit(0, len(self._unit), first + "".join(rest))]

    def _confirm(self, confirmed: bool | None, edits: list[Edit]) -> list[Edit]:
        """The edits, together with those that then set the status."""
        entries = self._read(edits) if edits else self._entries
        entry = entries[self._layout.index]
        if confirmed is not None and entry.status is None:
            raise EditError("this segment has no status to set")
        if confirmed and not entry.target.text and not _is_confirmed(entry):
            raise EditError("an empty translation cannot be confirmed")
        if entry.is_form and not all(each.target.text for each in entries):
            # A program would show the missing form as an empty message.
            if edits:
                confirmed, entry = False, next(filter(_is_confirmed, entries), entry)
            elif confirmed:
                return []
        if entry.status is None or confirmed in (None, _is_confirmed(entry)):
            return edits
        return _followed_by_all(edits, entry.status.write(bool(confirmed)))

    def _refuse_new_faults(self, edits: list[Edit], by_kind: bool) -> None:
        for before, after in zip(self._entries, self._read(edits) if edits else (), strict=False):
            if faults := after.faults():
                known = [fault.kind if by_kind else fault for fault in before.faults()]
                for fault in faults:
                    if (fault.kind if by_kind else fault) not in known:
                        raise EditError(fault.message)

    def restore(self, earlier: str) -> list[Edit]:
        """The edit that turns the unit into another version of itself."""
        try:
            entries = read_unit(self._layout.read, earlier)
        except Malformed:
            entries = []
        before, after = (
            [(e.name, e.key, e.source.text) for e in v] for v in (entries, self._entries)
        )
        if before != after:
            raise EditError("the entry has changed too much to be put back as it was")
        return [] if earlier == self._unit else [Edit(0, len(self._unit), earlier)]

    def _write(self, change: Change, revision: Revision, escape: _Escape) -> Iterator[Edit]:
        target = self.entry.target
        if change.old.start == change.old.end:
            place, cdata = target.insertion_point(change.old.start)
            yield Edit(place, place, _written(change, revision, escape, cdata))
            return
        (first, cdata), *rest = target.covered(change.old)
        edit = Edit(first.start, first.end, _written(change, revision, escape, cdata))
        for span, _ in rest:
            if span.start == edit.end:
                edit = Edit(edit.start, span.end, edit.text)
            else:
                yield edit
                edit = Edit(span.start, span.end, "")
        yield edit

    def _read(self, edits: Sequence[Edit]) -> list[Entry]:
        return read_unit(self._layout.read, apply_edits(self._unit, edits))

    def _reads_back(self, edits: list[Edit], revision: Revision) -> bool:
        try:
            entries = self._read(edits)
        except Malformed:
            return False
        expected = [_content(entry) for entry in self._entries]
        name, source, _, _ = expected[self._layout.index]
        expected[self._layout.index] = name, source, revision.text, revision.keys
        return expected == [_content(entry) for entry in entries]


def _written(change: Change, revision: Revision, escape: _Escape, cdata: bool) -> str:
    first, *stretches = change.new.of(revision.text).split(OBJECT)
    parts = [escape(first, cdata)]
    tags_before = revision.text.count(OBJECT, 0, change.new.start)
    for markup, stretch in zip(revision.markup[tags_before:], stretches, strict=False):
        parts += [f"]]>{markup}<![CDATA[" if cdata else markup, escape(stretch, cdata)]
    return "".join(parts)


def _content(entry: Entry) -> tuple[str, str, str, tuple[str, ...]]:
    keys = tuple(tag.key for tag in entry.target.tags)
    return entry.name, entry.source.text, entry.target.text, keys


def _is_confirmed(entry: Entry) -> bool:
    return entry.status is not None and entry.status.progress >= Progress.CONFIRMED


def _followed_by_all(edits: list[Edit], later: list[Edit]) -> list[Edit]:
    for edit in sorted(later, key=lambda each: (each.start, each.end))[::-1]:
        edits = _followed_by(edits, edit)
    return edits


def _followed_by(edits: list[Edit], later: Edit) -> list[Edit]:
    """Adds an edit of the edited text, which lies either inside one of the edits or outside all."""
    growth = 0
    for index, edit in enumerate(edits):
        start, end = later.start - growth - edit.start, later.end - growth - edit.start
        if start >= 0 and end <= len(edit.text):
            text = edit.text[:start] + later.text + edit.text[end:]
            return [*edits[:index], Edit(edit.start, edit.end, text), *edits[index + 1 :]]
        if end <= 0:
            break
        growth += len(edit.text) - (edit.end - edit.start)
    return sorted([*edits, Edit(later.start - growth, later.end - growth, later.text)])
