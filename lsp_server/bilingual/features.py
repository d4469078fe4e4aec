"""Routes the `apeqe/bilingual/` requests of one client to its views."""

import asyncio
from typing import TypeVar

from apeqe_core.errors import ApeqeError
from lsp_server.bilingual.file_view import FileView
from lsp_server.bilingual.hosted_view import HostedView, document_of
from lsp_server.bilingual.messages import (
    ChangeParams,
    Edits,
    FocusParams,
    SensitivityParams,
    ViewParams,
)
from lsp_server.bilingual.shared_file import SharedFile
from lsp_server.bilingual.view import View
from lsp_server.protocol import Connection
from lsp_server.session import Session
from lsp_server.snapshot import Snapshot

_V = TypeVar("_V", bound=View)


class Views:
    def __init__(self, connection: Connection, session: Session) -> None:
        self.file: SharedFile | None = None
        """The only file on disk that the client can reach, by giving its id as the `uri`."""
        self._connection = connection
        self._session = session
        self._views: dict[str, View] = {}
        session.on_read.append(self._follow)
        session.on_close.append(self._close)

    async def open(self, params: ChangeParams) -> dict[str, int]:
        uri, view = params.uri, await self._create(params)
        self._views[uri] = view
        view.send_document()
        return {"recovered": len(view.drafts.by_id)}

    def close(self, params: ViewParams) -> None:
        self._close(params.uri)

    def change(self, params: ChangeParams) -> None:
        self._view(params, FileView).change(params.changes)

    async def edits(self, params: ChangeParams) -> Edits:
        snapshot = await self._session.document(params.uri).snapshot()
        return self._view(params, HostedView).edits(snapshot, params.changes)

    async def refresh(self, params: ViewParams) -> dict[str, bool]:
        if isinstance(view := self._view(params, View), FileView):
            return {"reloaded": view.refresh()}
        await self._session.document(params.uri).snapshot()
        return {"reloaded": False}

    def save(self, params: ViewParams) -> dict[str, bool]:
        """If the file changed on disk, the user has to see that first."""
        view = self._view(params, FileView)
        if not (reloaded := view.refresh()):
            view.save()
        return {"reloaded": reloaded}

    def discard_orphans(self, params: ViewParams) -> None:
        self._view(params, View).discard_orphans()

    def focus(self, params: FocusParams) -> None:
        self._view(params, View).checklist.look_at(params.id)

    async def _create(self, params: ChangeParams) -> View:
        if self.file and params.uri == self.file.id:
            self._close(params.uri)
            view = FileView(self._connection, self._session, self.file)
            # The session cancels its tasks when it ends, which frees the journal for others.
            self._session.tasks.spawn(_forever()).add_done_callback(lambda _: view.close())
            view.recover(params.changes)
            return view
        document = document_of(await self._session.document(params.uri).snapshot())
        self._close(params.uri)
        return HostedView(self._connection, self._session, params.uri, document)

    def _view(self, params: ViewParams, kind: type[_V]) -> _V:
        if isinstance(view := self._views.get(params.uri), kind):
            return view
        raise ApeqeError("the document is not open in a view that can do this")

    def _follow(self, snapshot: Snapshot) -> None:
        if isinstance(view := self._views.get(snapshot.uri), HostedView):
            view.follow(snapshot)

    def _close(self, uri: str) -> None:
        if view := self._views.pop(uri, None):
            view.close()


async def _forever() -> None:
    await asyncio.Event().wait()


def register(connection: Connection, session: Session) -> Views:
    views = Views(connection, session)

    def set_sensitivity(params: SensitivityParams) -> None:
        session.configure({"sensitivity": params.sensitivity})

    connection.handle("apeqe/bilingual/open", ChangeParams, views.open)
    connection.handle("apeqe/bilingual/close", ViewParams, views.close)
    connection.handle("apeqe/bilingual/change", ChangeParams, views.change)
    connection.handle("apeqe/bilingual/edits", ChangeParams, views.edits)
    connection.handle("apeqe/bilingual/refresh", ViewParams, views.refresh)
    connection.handle("apeqe/bilingual/save", ViewParams, views.save)
    connection.handle("apeqe/bilingual/discardOrphans", ViewParams, views.discard_orphans)
    connection.handle("apeqe/bilingual/focus", FocusParams, views.focus)
    connection.handle("apeqe/bilingual/sensitivity", SensitivityParams, set_sensitivity)
    connection.handle("apeqe/bilingual/download", ViewParams, lambda _: session.fetch_models())
    return views
