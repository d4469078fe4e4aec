"""A view of a text that an editor holds: changes go back to that editor as edits."""

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document, Segment
from lsp_server.bilingual.drafts import Drafts
from lsp_server.bilingual.messages import Change, Edits
from lsp_server.bilingual.part import Part, Seat
from lsp_server.bilingual.view import View
from lsp_server.difference import difference
from lsp_server.documents.conversions import to_text_edits
from lsp_server.documents.open_document import OpenDocument
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.session import Session
from lsp_server.transport.protocol import Connection


def _document_of(snapshot: Snapshot) -> Document:
    if snapshot.document is None:
        raise ApeqeError(snapshot.refusal)
    return snapshot.document


class HostedView(View):
    def __init__(
        self, connection: Connection, session: Session, text: OpenDocument, snapshot: Snapshot
    ) -> None:
        self.drafts = Drafts(_document_of(snapshot))
        super().__init__(connection, session, text.uri)
        self._part = Part(Seat(), self.drafts, text.teacher, self._new_checklist(text.project))
        self._part.places = snapshot.places
        self.parts[""] = self._part

    def open(self, changes: list[Change]) -> int:
        """Returns the number of segments that have drafts."""
        self.drafts.restore(changes)
        self.send_documents([self._part])
        return len(self.drafts.by_id)

    def follow(self, snapshot: Snapshot) -> None:
        """Shows a new version of the text. One that cannot be read leaves the rows as they are."""
        self.warning = None if snapshot.document else snapshot.refusal
        before, drafted = self.drafts.document, list(self.drafts.by_id)
        self.drafts.rebase(snapshot.document or before)
        if snapshot.document:
            self._part.places = snapshot.places
        if (edited := _edited_in_place(before, self.drafts.document)) is None:
            self.send_documents([self._part])
        else:
            self.recheck({self._part: [*edited, *drafted, *self.drafts.by_id]})

    def edits(self, snapshot: Snapshot, changes: list[Change]) -> Edits:
        """Only the changes that cannot be written stay behind as drafts."""
        document = _document_of(snapshot)
        ids = [each for change in changes for each in self.drafts.put(change)]
        self._part.tell_teacher(ids)
        written = self.drafts.written()
        self.recheck({self._part: [*ids, *self.drafts.settle(written)]})
        text = written.text
        edits = [difference(document.text, text)] if text != document.text else []
        return Edits(snapshot.version, to_text_edits(snapshot.lines, edits))

    def replace_drafts(self, changes: list[Change]) -> None:
        before = list(self.drafts.by_id)
        self.drafts.clear()
        self.drafts.restore(changes)
        self._show({self._part: [*before, *self.drafts.by_id]})


def _edited_in_place(before: Document, after: Document) -> list[str] | None:
    """The ids of the segments that differ, unless the text was read from scratch."""
    if after.changed is None or len(before.segments) != len(after.segments):
        return None
    # `changed` alone will not do: versions that came in quick succession are not reported.
    edited = []
    for old, new in zip(before.segments, after.segments, strict=True):
        if old.identity != new.identity:
            return None
        if _state(old) != _state(new):
            edited.append(new.identity)
    return edited


def _state(segment: Segment) -> object:
    return segment.pair, segment.progress, segment.marks, segment.skip_reason, segment.locked
