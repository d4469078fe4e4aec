"""A view of a text that an editor holds: changes go back to that editor as edits."""

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document
from lsp_server.bilingual.messages import Change, Edits
from lsp_server.bilingual.view import View
from lsp_server.bilingual.writing import write_drafts
from lsp_server.conversions import to_text_edits
from lsp_server.difference import difference
from lsp_server.snapshot import Snapshot


def document_of(snapshot: Snapshot) -> Document:
    if snapshot.document is None:
        raise ApeqeError(snapshot.refusal)
    return snapshot.document


class HostedView(View):
    def follow(self, snapshot: Snapshot) -> None:
        """Shows a new version of the text. One that cannot be read leaves the rows as they are."""
        self.warning = None if snapshot.document else snapshot.refusal
        if snapshot.document:
            self.drafts.rebase(snapshot.document)
        self.send_document()

    def edits(self, snapshot: Snapshot, changes: list[Change]) -> Edits:
        """Only the changes that cannot be written stay behind as drafts."""
        document, drafts = document_of(snapshot), self.drafts.by_id
        ids = [self.drafts.put(change).id for change in changes]
        writable = [drafts.pop(i) for i in ids if i in drafts and not drafts[i].problem]
        self.recheck(ids)
        text = write_drafts(document, writable).text
        edits = [difference(document.text, text)] if text != document.text else []
        return Edits(snapshot.version, to_text_edits(snapshot.lines, edits))
