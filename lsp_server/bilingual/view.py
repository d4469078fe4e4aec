"""One client's view of one document: its drafts, their checks, and the rows sent for them."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath

from apeqe_core.consistency import members_of
from apeqe_core.formats import Document, Segment
from apeqe_core.pairs import Pair
from lsp_server.bilingual.drafts import Drafts
from lsp_server.bilingual.messages import Change, Checking, Content, Outline, Row, State, Update
from lsp_server.bilingual.rows import make_row
from lsp_server.checking.project import Project
from lsp_server.documents.teacher import Teacher, Version
from lsp_server.features.session import Session
from lsp_server.transport.protocol import Connection

DOCUMENT = "apeqe/bilingual/document"
ROWS = "apeqe/bilingual/rows"


class View:
    """Its `ids` are those that the client knows: the segments' identities."""

    def __init__(
        self,
        connection: Connection,
        session: Session,
        uri: str,
        drafts: Drafts,
        project: Project,
        teacher: Teacher,
    ) -> None:
        self.drafts = drafts
        self.places: Mapping[str, str] = {}
        self.project = project
        self.teacher = teacher
        self.checklist = session.checklist(project, self._send_results)
        self._status = self.checklist.status()
        self.warning: str | None = None
        self._connection = connection
        self._uri = uri
        self._sent: dict[str, Row] | None = None

    def put(self, changes: list[Change]) -> list[str]:
        """Makes the changes drafts. Returns the segments that they affect."""
        ids = [each for change in changes for each in self.drafts.put(change)]
        self.tell_teacher(ids)
        return ids

    def resolve(self, segment_id: str, keep: Content | None, seen: State) -> None:
        ids = self.drafts.resolve(segment_id, keep, seen)
        self.tell_teacher(ids)
        self.recheck(ids)

    def tell_teacher(self, ids: Iterable[str]) -> None:
        """An emptied segment is about to be retyped, so the status that it loses says nothing."""
        for version in self.versions(ids):
            if version.pair.target:
                self.teacher.follow([version], self.checklist.checks)

    def versions(self, ids: Iterable[str]) -> list[Version]:
        """Without those that cannot be written, which are unfinished."""
        return [
            Version.of(draft.segment if draft else segment, self.places)
            for segment in self._segments(ids)
            if not ((draft := self.drafts.by_id.get(segment.identity)) and draft.problem)
        ]

    def focus(self, segment_id: str) -> None:
        for segment in self._segments([segment_id]):
            self.checklist.look_at(segment.id)

    def set_dismissed(self, segment_id: str, key: str, dismissed: bool) -> None:
        for segment in self._segments([segment_id]):
            if dismissed:
                self.checklist.dismiss(segment.id, key)
            else:
                self.checklist.restore(segment.id, key)
        self.send_rows([segment_id])

    def recheck(self, ids: list[str]) -> None:
        """Catches up with changed drafts."""
        for segment in self._segments(ids):
            pair = self._checked_pair(segment)
            if (pair is not None) != (segment.id in self.checklist.checks):
                self._check_all()
            elif pair:
                self.checklist.update(segment.id, pair)
        self.send_rows(ids)

    def send_document(self) -> None:
        """Catches up with a new document. If it has the same segments, sends only the changed."""
        self._check_all()
        self._status = self.checklist.status()
        rows = {each.identity: self._row(each) for each in self.drafts.document.segments}
        if self._sent is not None and list(rows) == list(self._sent):
            self._send_changed(rows.values())
        else:
            self._sent = rows
            self._notify(DOCUMENT, list(rows.values()))

    def send_rows(self, ids: Iterable[str] = ()) -> None:
        self._send_changed(map(self._row, self._segments(ids)))

    def discard_orphans(self) -> None:
        self.drafts.orphans.clear()
        self.send_rows()

    def close(self) -> None:
        self.checklist.close()

    def _lasting_trouble(self) -> str | None:
        return self.warning

    def _send_results(self, labels: set[str]) -> None:
        # Summing up takes a pass over all segments, which the answer to a key does not wait for.
        self._status = self.checklist.status()
        self._send_changed(map(self._row, filter(None, map(self.drafts.document.segment, labels))))

    def _send_changed(self, rows: Iterable[Row]) -> None:
        if self._sent is not None:
            changed = {row.id: row for row in rows if row != self._sent.get(row.id)}
            self._sent |= changed
            self._notify(ROWS, list(changed.values()))

    def _notify(self, method: str, rows: list[Row]) -> None:
        status = self._status
        settings = self.project.settings
        checking = Checking(status.state, status.message, settings.sensitivity, [*settings.ignore])
        outline = _outline(self.drafts.document)
        news = self.drafts.orphans, self._lasting_trouble(), self.project.problems
        update = Update(self._uri, outline, rows, checking, *news, self.project.settings.memory)
        self._connection.protocol.notify(method, update)

    def _segments(self, ids: Iterable[str]) -> list[Segment]:
        return [segment for i in ids if (segment := self.drafts.document.by_identity(i))]

    def _row(self, segment: Segment) -> Row:
        check = self.checklist.checks.get(segment.id)
        return make_row(segment, self.drafts, check, self.project.settings.all)

    def _shown(self, segment: Segment) -> Segment:
        return draft.segment if (draft := self.drafts.by_id.get(segment.identity)) else segment

    def _checked_pair(self, segment: Segment) -> Pair | None:
        shown = self._shown(segment)
        return shown.pair if shown.is_checked(self.project.settings.all) else None

    def _check_all(self) -> None:
        segments = self.drafts.document.segments
        pairs = {s.id: pair for s in segments if (pair := self._checked_pair(s))}
        members = members_of(map(self._shown, segments), self.project.settings.all)
        self.checklist.replace(pairs, self.places, members)


def _outline(document: Document) -> Outline:
    problem = document.describe(document.problems[0]) if document.problems else None
    name, languages = PurePath(document.name).name, (document.source_lang, document.target_lang)
    refusal, notes = document.write_refusal, list(document.notes)
    return Outline(name, document.format, *languages, problem, refusal, notes)
