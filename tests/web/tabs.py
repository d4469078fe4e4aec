"""A tab without a browser: the page's part of the protocol, on the server's own classes."""

import uuid

import attrs

from lsp_server.bilingual.merge import UNKNOWN, same_content
from lsp_server.bilingual.messages import Change, Content, Row, State
from lsp_server.bilingual.rows import make_row
from lsp_server.bilingual.shared_file import SharedFile
from lsp_server.bilingual.working_copy import WorkingCopy


def content(row: Content) -> Content:
    return Content(row.target, row.confirmed)


def state(row: State) -> State:
    return State(row.target, row.confirmed, row.status, row.marks)


def is_as_left(row: Row, left: Content) -> bool:
    texts = [each.target.text.strip("\n") for each in (row, left)]
    return texts[0] == texts[1] and (row.confirmed == left.confirmed or not texts[0])


class Tab:
    def __init__(self, file: SharedFile, unsent: list[Change] | None = None) -> None:
        self.copy = WorkingCopy(file)
        self.copy.recover(unsent or [])
        self.done: list[tuple[str, Content, Content]] = []

    def row(self, identity: str) -> Row | None:
        segment = self.copy.drafts.document.by_identity(identity)
        return segment and make_row(segment, self.copy.drafts, None, include_all=False)

    def continued(self, row: Row, to: Content) -> Change:
        """The change that the page makes of a row."""
        clock = {uuid.uuid4().hex: 1}
        if row.draft:
            fields = attrs.asdict(to, recurse=False)
            return attrs.evolve(row.draft, **fields, clock=row.draft.clock | clock)
        base = state(row.saved or row)
        return Change(to.target, to.confirmed, row.id, row.source.text, base, clock)

    def edit(self, row: Row, to: Content) -> None:
        self.copy.change([self.continued(row, to)])
        self.done.append((row.id, content(row), content(self.row(row.id) or to)))

    def undo(self) -> None:
        identity, before, after = self.done.pop()
        if (row := self.row(identity)) is None:
            return
        if is_as_left(row, after):
            self.copy.change([self.continued(row, before)])
        elif not same_content(row, before):
            change = self.continued(attrs.evolve(row, draft=None), before)
            base = State(after.target, after.confirmed, UNKNOWN, "")
            self.copy.change([attrs.evolve(change, base=base)])

    def save(self) -> bool:
        """As the page does: not if the file has changed."""
        if self.copy.refresh():
            return False
        self.copy.save()
        return True
