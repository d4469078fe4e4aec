"""One client's view of one document: its drafts, their checks, and the rows sent for them."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath

from apeqe_core.formats import Document, Segment
from apeqe_core.pairs import Pair
from lsp_server.bilingual.drafts import Drafts
from lsp_server.bilingual.messages import Change, Checking, Outline, Row, Update
from lsp_server.bilingual.rows import make_row, skip_reason
from lsp_server.project import Project
from lsp_server.protocol import Connection
from lsp_server.session import Session
from lsp_server.teacher import Teacher, Version

DOCUMENT = "apeqe/bilingual/document"
ROWS = "apeqe/bilingual/rows"


class View:
    def __init__(
        self,
        connection: Connection,
        session: Session,
        uri: str,
        document: Document,
        project: Project,
        teacher: Teacher,
    ) -> None:
        self.drafts = Drafts(document)
        self.places: Mapping[str, str] = {}
        self.project = project
        self.teacher = teacher
        self.checklist = session.checklist(project, self._send_results)
        self._status = self.checklist.status()
        self.warning: str | None = None
        self._connection = connection
        self._uri = uri
        self._sent: dict[str, Row] | None = None

    def put(self, changes: list[Change]) -> list[Change]:
        """Makes the changes drafts. Returns them with those that they bring along."""
        placed = [each for change in changes for each in self.drafts.put(change)]
        self.tell_teacher(change.id for change in placed)
        return placed

    def tell_teacher(self, ids: Iterable[str]) -> None:
        for version in self.versions(ids):
            self.teacher.follow([version], self.checklist.checks)

    def versions(self, ids: Iterable[str]) -> list[Version]:
        """Without those that cannot be written, which are unfinished."""
        found = []
        for segment in self._segments(ids):
            version = Version.of(segment, self.places)
            if (draft := self.drafts.by_id.get(segment.id)) is None:
                found.append(version)
            elif not draft.problem:
                found.append(version._replace(pair=draft.pair, confirmed=draft.change.confirmed))
        return found

    def set_dismissed(self, segment_id: str, key: str, dismissed: bool) -> None:
        if dismissed:
            self.checklist.dismiss(segment_id, key)
        else:
            self.checklist.restore(segment_id, key)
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
        rows = {segment.id: self._row(segment) for segment in self.drafts.document.segments}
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

    def _send_results(self, ids: set[str]) -> None:
        # Summing up takes a pass over all segments, which the answer to a key does not wait for.
        self._status = self.checklist.status()
        self.send_rows(ids)

    def _send_changed(self, rows: Iterable[Row]) -> None:
        if self._sent is not None:
            changed = {row.id: row for row in rows if row != self._sent.get(row.id)}
            self._sent |= changed
            self._notify(ROWS, list(changed.values()))

    def _notify(self, method: str, rows: list[Row]) -> None:
        status = self._status
        checking = Checking(status.state, status.message, self.project.settings.sensitivity)
        outline = _outline(self.drafts.document)
        orphans, troubles = self.drafts.orphans, self.project.problems
        update = Update(self._uri, outline, rows, checking, orphans, self.warning, troubles)
        self._connection.protocol.notify(method, update)

    def _segments(self, ids: Iterable[str]) -> list[Segment]:
        return [segment for i in ids if (segment := self.drafts.document.segment(i))]

    def _row(self, segment: Segment) -> Row:
        draft, check = self.drafts.by_id.get(segment.id), self.checklist.checks.get(segment.id)
        return make_row(segment, draft, check, self.project.settings.all)

    def _checked_pair(self, segment: Segment) -> Pair | None:
        draft = self.drafts.by_id.get(segment.id)
        if skip_reason(segment, draft, self.project.settings.all):
            return None
        return draft.pair if draft else segment.pair

    def _check_all(self) -> None:
        segments = self.drafts.document.segments
        pairs = {s.id: pair for s in segments if (pair := self._checked_pair(s))}
        self.checklist.replace(pairs, self.places)


def _outline(document: Document) -> Outline:
    problem = document.describe(document.problems[0]) if document.problems else None
    name, languages = PurePath(document.name).name, (document.source_lang, document.target_lang)
    return Outline(name, document.format, *languages, problem, list(document.notes))
