"""Routes the `apeqe/bilingual/` requests of one client to its views."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from apeqe_core.errors import ApeqeError
from lsp_server.bilingual import lookups
from lsp_server.bilingual.hosted_view import HostedView
from lsp_server.bilingual.job_view import JobView
from lsp_server.bilingual.lookups import MemoryPages
from lsp_server.bilingual.messages import (
    ChangeParams,
    ConcordanceParams,
    Context,
    DismissParams,
    Edits,
    ForgetParams,
    Lessons,
    LessonsParams,
    Match,
    RecoverParams,
    ResolveParams,
    RewordParams,
    RuleParams,
    SegmentParams,
    SensitivityParams,
    Suggestion,
    TermParams,
    ViewParams,
    WordParams,
)
from lsp_server.bilingual.rewording import reword
from lsp_server.bilingual.shared_job import SharedJob
from lsp_server.bilingual.view import View
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.session import Session
from lsp_server.transport.protocol import Connection

_V = TypeVar("_V", bound=View)


class Views:
    def __init__(self, connection: Connection, session: Session) -> None:
        self.jobs: Mapping[str, SharedJob] = {}
        """All that the client can reach on disk, by giving a job's id as the `uri`."""
        self.on_job: Callable[[JobView], None] = lambda _: None
        self._memory = MemoryPages()
        self._connection = connection
        self._session = session
        self._views: dict[str, View] = {}
        self.has_ended = False
        session.on_read.append(self._follow)
        session.on_close.append(self._close)

    async def open(self, params: RecoverParams) -> dict[str, int]:
        if job := self.jobs.get(params.uri):
            return {"recovered": await self._open_job(job, params)}
        text = self._session.document(params.uri)
        snapshot = await text.snapshot()
        self._close(params.uri)
        view = self._views[params.uri] = HostedView(self._connection, self._session, text, snapshot)
        return {"recovered": view.open(params.changes)}

    def job_view(self, uri: str) -> JobView:
        return self._view(ViewParams(uri), JobView)

    def close(self, params: ViewParams) -> None:
        self._close(params.uri)

    def close_all(self) -> None:
        self.has_ended = True
        for uri in list(self._views):
            self._close(uri)

    async def recover(self, params: RecoverParams) -> dict[str, int]:
        view = self._view(params, JobView)
        return {"recovered": await view.recover([*params.changes_v1, *params.changes])}

    def resolve(self, params: ResolveParams) -> None:
        self._view(params, View).resolve(params.id, params.keep, params.seen)

    def change(self, params: ChangeParams) -> None:
        self._view(params, JobView).change(params.changes)

    async def edits(self, params: ChangeParams) -> Edits:
        snapshot = await self._session.document(params.uri).snapshot()
        return self._view(params, HostedView).edits(snapshot, params.changes)

    def replace_drafts(self, params: ChangeParams) -> None:
        self._view(params, HostedView).replace_drafts(params.changes)

    async def refresh(self, params: ViewParams) -> dict[str, bool]:
        if isinstance(view := self._view(params, View), JobView):
            return {"reloaded": view.refresh()}
        await self._session.document(params.uri).snapshot()
        return {"reloaded": False}

    def save(self, params: ViewParams) -> dict[str, bool]:
        return {"reloaded": self._view(params, JobView).save()}

    def discard_orphans(self, params: ViewParams) -> None:
        self._view(params, View).discard_orphans()

    def focus(self, params: SegmentParams) -> None:
        self._view(params, View).focus(params.id)

    def finish(self, params: SegmentParams) -> None:
        self._view(params, View).finish(params.id)

    def dismiss(self, params: DismissParams) -> None:
        self._view(params, View).set_dismissed(params.findings, params.dismissed)

    async def set_sensitivity(self, params: SensitivityParams) -> None:
        view = self._view(params, View)
        self._session.configure({"sensitivity": params.sensitivity})
        for project in view.projects:
            await project.ready()

    async def switch_rule(self, params: RuleParams) -> None:
        for project in self._view(params, View).projects:
            await project.switch_rule(params.rule, params.on)

    async def add_word(self, params: WordParams) -> None:
        await self._view(params, View).project.add_word(params.word)

    async def add_term(self, params: TermParams) -> None:
        part, segment = self._view(params, View).find(params.id)
        languages = segment.pair.languages
        await part.project.add_term(languages, params.source, params.target, params.forbidden)

    async def reword(self, params: RewordParams) -> list[Suggestion]:
        return await reword(self._session.engine, self._view(params, View), params.id, params.span)

    async def context(self, params: SegmentParams) -> Context:
        return await lookups.context(self._view(params, View), params.id)

    async def concordance(self, params: ConcordanceParams) -> list[Match]:
        return await lookups.concordance(self._view(params, View), params.id, params.words)

    async def originals(self, params: ViewParams) -> list[tuple[str, str]]:
        return list((await lookups.originals(self._view(params, View))).items())

    async def lessons(self, params: LessonsParams) -> Lessons:
        return await self._memory.lessons(self._view(params, View), params.search)

    async def forget(self, params: ForgetParams) -> None:
        await self._memory.forget(self._view(params, View), params.key, params.forgotten)

    async def _open_job(self, job: SharedJob, params: RecoverParams) -> int:
        if self.has_ended:
            raise ApeqeError("the connection has been closed")
        self._close(job.id)
        self._session.use_flags(job.options.flags)
        view = self._views[job.id] = JobView(self._connection, self._session, job)
        recovered = await view.open([*params.changes_v1, *params.changes], params.whole)
        self.on_job(view)
        return recovered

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
    connection.handle("apeqe/bilingual/term", TermParams, views.add_term)
    connection.handle("apeqe/bilingual/reword", RewordParams, views.reword)
    connection.handle("apeqe/bilingual/rules", ViewParams, lambda _: lookups.rule_words())
    connection.handle("apeqe/bilingual/context", SegmentParams, views.context)
    connection.handle("apeqe/bilingual/concordance", ConcordanceParams, views.concordance)
    connection.handle("apeqe/bilingual/originals", ViewParams, views.originals)
    connection.handle("apeqe/bilingual/lessons", LessonsParams, views.lessons)
    connection.handle("apeqe/bilingual/forget", ForgetParams, views.forget)
    connection.handle("apeqe/bilingual/download", ViewParams, lambda _: session.fetch_models())
    return views
