"""A view of a file that the server holds: changes stay drafts, in a journal, until it is saved."""

from apeqe_core.errors import ApeqeError
from apeqe_core.memory import places
from lsp_server.bilingual.drafts import write_drafts
from lsp_server.bilingual.journal import Journal
from lsp_server.bilingual.messages import Change
from lsp_server.bilingual.shared_file import SharedFile
from lsp_server.bilingual.view import View
from lsp_server.project import Project
from lsp_server.protocol import Connection
from lsp_server.session import Session
from lsp_server.teacher import Teacher, Version


class FileView(View):
    """Nothing here awaits, so two clients' saves cannot interleave."""

    def __init__(
        self, connection: Connection, session: Session, file: SharedFile, project: Project
    ) -> None:
        """Takes over the project, and closes it in the end."""
        super().__init__(connection, session, file.id, file.read(), project, Teacher(project.write))
        self._file = file
        self._journal = Journal(file.id)
        self._meet_segments()
        project.on_settings.append(self.send_document)

    def recover(self, unsent: list[Change]) -> None:
        """Takes up what earlier clients left unsaved, then what this one could not send."""
        try:
            self.drafts.restore(self._journal.adopt())
        except OSError as error:
            self._warn(error)
        self.drafts.restore(unsent)
        self.tell_teacher(self.drafts.by_id)
        self._record()

    def change(self, changes: list[Change]) -> None:
        placed = self.put(changes)
        self._record(placed)
        self.recheck([change.id for change in placed])

    def refresh(self) -> bool:
        """Whether the file has changed on disk. If so, the drafts move over to what is there."""
        document = self._file.read()
        if document is self.drafts.document:
            return False
        self.drafts.rebase(document)
        self._meet_segments()
        self._record()
        self.send_document()
        return True

    def save(self) -> None:
        document, drafts = self.drafts.document, self.drafts.by_id
        for segment_id, draft in drafts.items():
            if draft.problem:
                number = [segment.id for segment in document.segments].index(segment_id) + 1
                raise ApeqeError(f"Not saved, because of segment {number}: {draft.problem}")
        if drafts:
            self.drafts.document = self._file.save(write_drafts(document, drafts.values()))
            self.teacher.finish(self.versions(drafts))
            drafts.clear()
            self._record()
            self.send_document()

    def discard_orphans(self) -> None:
        super().discard_orphans()
        self._record()

    def close(self) -> None:
        super().close()
        self._journal.close()
        self.project.close()

    def _meet_segments(self) -> None:
        document = self.drafts.document
        self.places = places(self._file.path, document)
        self.teacher.meet(Version.of(segment, self.places) for segment in document.segments)

    def _record(self, latest: list[Change] | None = None) -> None:
        """Brings the journal up to date: by adding `latest`, if that is all that it lacks."""
        try:
            changes = self.drafts.changes()
            if not (latest and changes and not self.warning and self._journal.append(latest)):
                self._journal.rewrite(changes)
            self.warning = None
        except OSError as error:
            self._warn(error)

    def _warn(self, error: OSError) -> None:
        self.warning = (
            f"Save often: unsaved changes cannot be kept in {error.filename or 'the user folder'}"
            f" ({error.strerror})."
        )
