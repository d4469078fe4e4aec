"""Routes the `apeqe/bilingual/` requests of one client to its views."""

from typing import TypeVar

from apeqe_core.errors import ApeqeError
from lsp_server.bilingual.file_view import FileView
from lsp_server.bilingual.hosted_view import HostedView
from lsp_server.bilingual.messages import (
    ChangeParams,
    DismissParams,
    Edits,
    RecoverParams,
    ResolveParams,
    RuleParams,
    SegmentParams,
    SensitivityParams,
    ViewParams,
    WordParams,
)
from lsp_server.bilingual.shared_file import SharedFile
from lsp_server.bilingual.view import View
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.session import Session
from lsp_server.transport.protocol import Connection

_V = TypeVar("_V", bound=View)


class Views:
    def __init__(self, connection: Connection, session: Session) -> None:
        self.file: SharedFile | None = None
        """The only file on disk that the client can reach, by giving its id as the `uri`."""
        self._connection = connection
        self._session = session
        self._views: dict[str, View] = {}
        self._has_ended = False
        session.on_read.append(self._follow)
        session.on_close.append(self._close)

    async def open(self, params: RecoverParams) -> dict[str, int]:
        uri, view = params.uri, await self._create(params)
        self._views[uri] = view
        view.send_document()
        return {"recovered": len(view.drafts.by_id)}

    def close(self, params: ViewParams) -> None:
        self._close(params.uri)

    def close_all(self) -> None:
        self._has_ended = True
        for uri in list(self._views):
            self._close(uri)

    def recover(self, params: RecoverParams) -> dict[str, int]:
        view = self._view(params, FileView)
        if count := view.recover([*params.changes_v1, *params.changes]):
            view.send_document()
        return {"recovered": count}

    def resolve(self, params: ResolveParams) -> None:
        self._view(params, View).resolve(params.id, params.keep, params.seen)

    def change(self, params: ChangeParams) -> None:
        self._view(params, FileView).change(params.changes)

    async def edits(self, params: ChangeParams) -> Edits:
        snapshot = await self._session.document(params.uri).snapshot()
        return self._view(params, HostedView).edits(snapshot, params.changes)

    def replace_drafts(self, params: ChangeParams) -> None:
        self._view(params, HostedView).replace_drafts(params.changes)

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

    def focus(self, params: SegmentParams) -> None:
        self._view(params, View).focus(params.id)

    def finish(self, params: SegmentParams) -> None:
        view = self._view(params, View)
        view.teacher.finish(view.versions([params.id]), confirmed=True)

    def dismiss(self, params: DismissParams) -> None:
        self._view(params, View).set_dismissed(params.id, params.key, params.dismissed)

    async def set_sensitivity(self, params: SensitivityParams) -> None:
        view = self._view(params, View)
        self._session.configure({"sensitivity": params.sensitivity})
        await view.project.ready()

    async def switch_rule(self, params: RuleParams) -> None:
        await self._view(params, View).project.switch_rule(params.rule, params.on)

    async def add_word(self, params: WordParams) -> None:
        await self._view(params, View).project.add_word(params.word)

    async def _create(self, params: RecoverParams) -> View:
        if self.file and params.uri == self.file.id:
            return await self._create_for(self.file, params)
        text = self._session.document(params.uri)
        snapshot = await text.snapshot()
        self._close(params.uri)
        view = HostedView(self._connection, self._session, text, snapshot)
        view.drafts.restore(params.changes)
        return view

    async def _create_for(self, file: SharedFile, params: RecoverParams) -> FileView:
        project = self._session.project(file.path)
        try:
            await project.ready()
            if self._has_ended:
                raise ApeqeError("the connection has been closed")
            self._close(params.uri)
            view = FileView(self._connection, self._session, file, project)
        except BaseException:
            project.close()
            raise
        view.recover([*params.changes_v1, *params.changes])
        return view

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


def register(connection: Connection, session: Session) -> Views:
    views = Views(connection, session)

    connection.handle("apeqe/bilingual/open", RecoverParams, views.open)
    connection.handle("apeqe/bilingual/recover", RecoverParams, views.recover)
    connection.handle("apeqe/bilingual/resolve", ResolveParams, views.resolve)
    connection.handle("apeqe/bilingual/close", ViewParams, views.close)
    connection.handle("apeqe/bilingual/change", ChangeParams, views.change)
    connection.handle("apeqe/bilingual/edits", ChangeParams, views.edits)
    connection.handle("apeqe/bilingual/replaceDrafts", ChangeParams, views.replace_drafts)
    connection.handle("apeqe/bilingual/refresh", ViewParams, views.refresh)
    connection.handle("apeqe/bilingual/save", ViewParams, views.save)
    connection.handle("apeqe/bilingual/discardOrphans", ViewParams, views.discard_orphans)
    connection.handle("apeqe/bilingual/focus", SegmentParams, views.focus)
    connection.handle("apeqe/bilingual/finish", SegmentParams, views.finish)
    connection.handle("apeqe/bilingual/dismiss", DismissParams, views.dismiss)
    connection.handle("apeqe/bilingual/sensitivity", SensitivityParams, views.set_sensitivity)
    connection.handle("apeqe/bilingual/rule", RuleParams, views.switch_rule)
    connection.handle("apeqe/bilingual/word", WordParams, views.add_word)
    connection.handle("apeqe/bilingual/download", ViewParams, lambda _: session.fetch_models())
    return views
