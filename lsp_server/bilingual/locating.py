"""Finds the segment that a change was made to, in a file that may have changed since."""

import uuid
import zlib
from collections import defaultdict
from functools import cached_property
from operator import eq

from apeqe_core.formats import Document, Progress, Segment
from lsp_server.bilingual.merge import UNKNOWN, state_of
from lsp_server.bilingual.messages import Change, ChangeV1, State, Text


class Locator:
    def __init__(self, document: Document) -> None:
        self._document = document

    def find(self, change: Change) -> Segment | None:
        """None unless it is certain: a change in the wrong segment would go unnoticed."""
        named = self._document.by_identity(change.id)
        name, _, count = change.id.partition("~")
        alike = named is not None and named.pair.source == change.source
        if alike and named and (not count or change.neighbours in ([], self.neighbours(named))):
            return named
        candidates = self._by_source.get(change.source, [])
        # A name that now stands for another source means that the file was numbered anew.
        renumbered = named is not None and not alike
        if not renumbered:
            candidates = [each for each in candidates if each.identity.partition("~")[0] == name]
        none_gone = len(candidates) >= int(count.rpartition("/")[2] or 1)
        scores = {}
        for each in candidates:
            fits = each.pair.target in (change.base.target.text, change.target.text)
            near = sum(map(eq, change.neighbours, self.neighbours(each)))
            # Where segments have gone, the one that is left may well be another.
            if named and renumbered:
                is_likely = bool(near) and each.unit_start > named.unit_start
            else:
                is_likely = none_gone and bool(near or fits or each.identity == change.id)
            if is_likely or near == len(change.neighbours) > 0:
                scores[each.identity] = 2 * fits + near
        most = max(scores.values(), default=0)
        best = [identity for identity, score in scores.items() if score == most]
        if alike and change.id in best:
            return named
        return self._document.by_identity(best[0]) if len(best) == 1 else None

    def neighbours(self, segment: Segment) -> list[str]:
        """Digests of the sources before and after it, which tell repeated segments apart."""
        segments, index = self._document.segments, self._document.index_of(segment)
        sources = (
            segments[i].pair.source if 0 <= i < len(segments) else ""
            for i in (index - 1, index + 1)
        )
        return [f"{zlib.crc32(source.encode(errors='replace')):x}" for source in sources]

    def migrate(self, old: ChangeV1) -> Change:
        """The first version knew a segment by its number, and of the base only the text."""
        alike = self._by_source.get(old.source, [])
        fitting = [s for s in alike if s.pair.target in (old.base, old.target.text)] or alike
        named = next((s for s in alike if s.id == old.id), None)
        segment = fitting[0] if len(fitting) == 1 else named
        base = State(Text("", []), not old.confirmed, UNKNOWN, "")
        is_certain = named is None or named is segment
        if segment and is_certain and _is_unchanged(segment, old):
            base = state_of(segment)
        identity = segment.identity if segment else old.id
        return Change(old.target, old.confirmed, identity, old.source, base, {uuid.uuid4().hex: 1})

    @cached_property
    def _by_source(self) -> dict[str, list[Segment]]:
        found = defaultdict(list)
        for segment in self._document.segments:
            found[segment.pair.source].append(segment)
        return found


def _is_unchanged(segment: Segment, old: ChangeV1) -> bool:
    """Not if the change would overwrite a status that someone may have given since."""
    if segment.pair.target != old.base or segment.progress is Progress.SIGNED_OFF:
        return False
    if segment.progress is Progress.REJECTED:
        return not old.confirmed
    return old.confirmed or not segment.confirmed or old.target.text == old.base
