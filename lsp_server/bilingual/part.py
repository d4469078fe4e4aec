"""One document of a view: its drafts, what they teach, and the rows that the client has of it."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import NamedTuple

import attrs

from apeqe_core.consistency import Member, members_of
from apeqe_core.formats import Segment
from apeqe_core.pairs import Pair
from lsp_server.bilingual.drafts import Drafts
from lsp_server.bilingual.messages import Change, File, Outline, Row
from lsp_server.bilingual.numbering import Numbering
from lsp_server.bilingual.rows import make_row
from lsp_server.checking.checklist import Checklist
from lsp_server.checking.checks import Check
from lsp_server.documents.teacher import Teacher, Version


class Seat(NamedTuple):
    """Where a document stands in its job."""

    prefix: str = ""
    """Makes the ids of its segments unique, for the client and in the checklist."""
    name: str = ""
    order: int = 0
    is_watched: bool = False


class Part:
    """Its methods take the segments' identities, without the prefix."""

    def __init__(self, seat: Seat, drafts: Drafts, teacher: Teacher, checklist: Checklist) -> None:
        self.seat = seat
        self.drafts = drafts
        self.teacher = teacher
        self.checklist = checklist
        self.project = checklist.project
        self.places: Mapping[str, str] = {}
        self.numbering = Numbering(drafts.document)
        self._sent: dict[str, Row] | None = None
        self._described: File | None = None

    def key(self, segment: Segment) -> str:
        """In the checklist."""
        return self.seat.prefix + segment.id

    def check(self, segment: Segment) -> Check | None:
        return self.checklist.checks.get(self.key(segment))

    def segments(self, ids: Iterable[str]) -> list[Segment]:
        return [segment for i in ids if (segment := self.drafts.document.by_identity(i))]

    def shown(self, segment: Segment) -> Segment:
        return draft.segment if (draft := self.drafts.by_id.get(segment.identity)) else segment

    def checked_pair(self, segment: Segment) -> Pair | None:
        shown = self.shown(segment)
        return shown.pair if shown.is_checked(self.project.settings.all) else None

    def members(self) -> dict[str, Member]:
        """By key, the segments as the rest of the job sees them."""
        document, (prefix, name, _, is_watched) = self.drafts.document, self.seat
        members = members_of(map(self.shown, document.segments), self.project.settings.all, name)
        for segment in document.segments if is_watched else ():
            number = self.numbering.number(segment)
            if number.isdecimal() and (member := members.get(segment.id)):
                file = self.numbering.member(segment) or name
                members[segment.id] = member._replace(id=number, number=int(number), file=file)
        return {prefix + label: member for label, member in members.items()}

    def tell_teacher(self, ids: Iterable[str]) -> None:
        """An emptied segment is about to be retyped, so the status that it loses says nothing."""
        for version in self.versions(ids):
            if version.pair.target:
                self.teacher.follow([version], self.checklist.checks)

    def versions(self, ids: Iterable[str]) -> list[Version]:
        """Without those that cannot be written, which are unfinished."""
        return [
            Version.of(self.shown(segment), self.places)._replace(id=self.key(segment))
            for segment in self.segments(ids)
            if not ((draft := self.drafts.by_id.get(segment.identity)) and draft.problem)
        ]

    def all_rows(self) -> tuple[list[Row], bool]:
        """And whether they are all. If the segments are the same as before, only the changed."""
        document = self.drafts.document
        self.numbering = Numbering(document)
        if self._sent is not None and [s.identity for s in document.segments] == list(self._sent):
            return self.changed_rows(document.segments), False
        self._sent = {segment.identity: self._row(segment) for segment in document.segments}
        return list(self._sent.values()), True

    def changed_rows(self, segments: Iterable[Segment]) -> list[Row]:
        """Those that the client lacks, which it is then taken to have."""
        if self._sent is None:
            return []
        rows = ((segment.identity, self._row(segment)) for segment in segments)
        changed = {identity: row for identity, row in rows if row != self._sent.get(identity)}
        self._sent |= changed
        return list(changed.values())

    def description(self, even_if_known: bool) -> File | None:
        file = File(self.seat.prefix, self.seat.name, self.seat.order, self.outline())
        known, self._described = self._described, file
        return file if even_if_known or file != known else None

    def outline(self) -> Outline:
        document = self.drafts.document
        problem = document.describe(document.problems[0]) if document.problems else None
        name, languages = PurePath(document.name).name, (document.source_lang, document.target_lang)
        refusal, notes = document.write_refusal, list(document.notes)
        return Outline(name, document.format, *languages, problem, refusal, notes)

    def named(self, change: Change) -> Change:
        """As the client knows it."""
        return attrs.evolve(change, id=self.seat.prefix + change.id)

    def _row(self, segment: Segment) -> Row:
        row = make_row(segment, self.drafts, self.check(segment), self.project.settings.all)
        own: dict[str, object] = {}
        if self.seat.prefix:
            own["id"] = self.seat.prefix + row.id
            own["draft"] = row.draft and self.named(row.draft)
            own["rivals"] = list(map(self.named, row.rivals))
        if member := self.numbering.member(segment):
            own["member"] = member
        if self.seat.is_watched:
            own |= {"editable": False, "tool_number": self.numbering.number(segment)}
        return attrs.evolve(row, **own) if own else row  # type: ignore[arg-type]
