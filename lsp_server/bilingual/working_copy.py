"""One client's unsaved work on a file that the server holds. It knows no protocol and no checks."""

from collections.abc import Iterable, Sequence

from lsp_server.bilingual.drafts import Drafts
from lsp_server.bilingual.journal import Entry, Journal
from lsp_server.bilingual.messages import Change, ChangeV1, Content, State
from lsp_server.bilingual.shared_file import SharedFile


class WorkingCopy:
    """Drafts that are kept in a journal. Nothing here awaits, so two saves cannot interleave."""

    def __init__(self, file: SharedFile) -> None:
        self.drafts = Drafts(file.read(), file.writer)
        self.warning: str | None = None
        """Why the journal cannot be kept."""
        self.file = file
        self._journal = Journal(file.id)

    def recover(self, unsent: Sequence[Change | ChangeV1]) -> int:
        """Takes up what clients that are gone left unsaved, then what could not be sent.

        Returns the number of segments that this changes.
        """
        left_over: list[Change | ChangeV1] = []
        try:
            left_over = self._journal.adopt()
        except OSError as error:
            self._warn(error)
        count = self.drafts.restore([*left_over, *unsent])
        self._record()
        return count

    def change(self, changes: Iterable[Change]) -> list[str]:
        """Returns the segments that the changes affect."""
        affected = [self.drafts.put(change) for change in changes]
        ids = [identity for each in affected for identity in each]
        self._record(ids if all(affected) else ())
        return ids

    def resolve(self, identity: str, keep: Content | None, seen: State) -> list[str]:
        ids = self.drafts.resolve(identity, keep, seen)
        self._record()
        return ids

    def refresh(self) -> bool:
        """Whether the file has changed on disk. If so, the drafts are merged with what is there."""
        document = self.file.read()
        if document is self.drafts.document:
            return False
        self.drafts.rebase(document)
        self._record()
        return True

    def save(self) -> list[str]:
        """Returns the segments that were written: all but those with a conflict or a problem."""
        if not self.drafts.hold_back():
            return []
        saved = self.file.save(self.drafts.written())
        ids = self.drafts.settle(saved)
        self.drafts.rebase(saved)
        self._record()
        return ids

    def discard_orphans(self) -> None:
        self.drafts.orphans.clear()
        self._record()

    def close(self) -> None:
        self._journal.close()

    def _record(self, latest: Sequence[str] = ()) -> None:
        """Brings the journal up to date: by adding `latest`, if that is all that it lacks."""
        try:
            changes = self.drafts.changes()
            is_sound = latest and changes and not self.warning
            if not (is_sound and self._journal.append(self._entries(latest))):
                self._journal.rewrite(changes)
            self.warning = None
        except OSError as error:
            self._warn(error)

    def _entries(self, ids: Sequence[str]) -> list[Entry]:
        segments = filter(None, map(self.drafts.document.by_identity, ids))
        return [
            Entry(s.identity, s.pair.source, self.drafts.versions(s.identity)) for s in segments
        ]

    def _warn(self, error: OSError) -> None:
        self.warning = (
            f"Save often: unsaved changes cannot be kept in {error.filename or 'the user folder'}"
            f" ({error.strerror})."
        )
