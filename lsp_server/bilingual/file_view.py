"""A view of a file that the server holds: changes stay in a working copy until it is saved."""

from collections.abc import Sequence

from apeqe_core.memory import places
from lsp_server.bilingual.messages import Change, ChangeV1, Content, State
from lsp_server.bilingual.shared_file import SharedFile
from lsp_server.bilingual.view import View
from lsp_server.bilingual.working_copy import WorkingCopy
from lsp_server.checking.project import Project
from lsp_server.documents.teacher import Teacher, Version
from lsp_server.features.session import Session
from lsp_server.transport.protocol import Connection


class FileView(View):
    def __init__(
        self, connection: Connection, session: Session, file: SharedFile, project: Project
    ) -> None:
        """Takes over the project, and closes it in the end."""
        self._copy = WorkingCopy(file)
        self._path = file.path
        drafts, teacher = self._copy.drafts, Teacher(project.write, project.confirm)
        super().__init__(connection, session, file.id, drafts, project, teacher)
        self._meet_segments()
        project.on_settings.append(self.send_document)

    def recover(self, unsent: Sequence[Change | ChangeV1]) -> int:
        if count := self._copy.recover(unsent):
            self.tell_teacher(self.drafts.by_id)
        return count

    def change(self, changes: list[Change]) -> None:
        self._show(self._copy.change(changes))

    def resolve(self, segment_id: str, keep: Content | None, seen: State) -> None:
        self._show(self._copy.resolve(segment_id, keep, seen))

    def refresh(self) -> bool:
        """Whether the file has changed on disk."""
        if reloaded := self._copy.refresh():
            self._meet_segments()
            self.send_document()
        return reloaded

    def save(self) -> None:
        if saved := self._copy.save():
            self.teacher.finish(self.versions(saved))
            self.send_document()

    def discard_orphans(self) -> None:
        self._copy.discard_orphans()
        self.send_rows()

    def close(self) -> None:
        super().close()
        self._copy.close()
        self.project.close()

    def _lasting_trouble(self) -> str | None:
        return self._copy.warning

    def _show(self, ids: list[str]) -> None:
        self.tell_teacher(ids)
        self.recheck(ids)

    def _meet_segments(self) -> None:
        document = self.drafts.document
        self.places = places(self._path, document)
        self.teacher.meet(Version.of(segment, self.places) for segment in document.segments)
