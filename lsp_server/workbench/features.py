"""Routes the `apeqe/workbench/` requests. One workbench serves all of a process's clients."""

import asyncio
import base64
import contextlib
import os
import time
from functools import partial
from pathlib import Path
from weakref import WeakSet

from apeqe_core.checker import Checker
from apeqe_core.errors import ApeqeError
from apeqe_core.languages import normalize_language
from apeqe_core.pairs import Languages
from apeqe_core.paths import user_dir
from apeqe_core.settings import Settings
from lsp_server.bilingual.job_view import JobView
from lsp_server.bilingual.shared_job import Options, SharedJob
from lsp_server.checking.configuration import Launch
from lsp_server.checking.engine import Engine
from lsp_server.server import Server, create_server
from lsp_server.workbench import recent
from lsp_server.workbench.browsing import browse, typed_path
from lsp_server.workbench.job_setup import change_setup, read_setup
from lsp_server.workbench.messages import (
    BrowseParams,
    Folder,
    Need,
    NeedsParams,
    Nothing,
    PathParams,
    Report,
    ReportParams,
    Setup,
    SetupParams,
)
from lsp_server.workbench.needs import Needs
from lsp_server.workbench.report import WriteReport, shown_job
from lsp_server.workbench.shelf import Shelf
from lsp_server.worker import run_aside


class Workbench:
    def __init__(self, options: Options, write_report: WriteReport) -> None:
        self.engine = Engine()
        self.shelf = Shelf(options)
        self._write_report = write_report
        self._needs = Needs(self.engine)
        self._servers = WeakSet[Server]()
        self._quit = asyncio.Event()
        self._last_use = time.monotonic()
        self.engine.models.on_change.add(self._needs.follow)

    def make_server(self) -> Server:
        server = create_server(self.engine, Launch(self.shelf.options.flags, anchor=user_dir()))
        server.bilingual.jobs = self.shelf.jobs
        server.bilingual.on_job = _remember
        self._servers.add(server)
        self._last_use = time.monotonic()

        server.handle("apeqe/workbench/recent", Nothing, lambda _: recent.recent_jobs())
        server.handle("apeqe/workbench/forget", PathParams, lambda p: recent.forget(p.path))
        server.handle("apeqe/workbench/browse", BrowseParams, _browse)
        server.handle("apeqe/workbench/choose", PathParams, self._choose)
        server.handle("apeqe/workbench/example", Nothing, lambda _: self.shelf.example().id)
        server.handle("apeqe/workbench/needs", NeedsParams, partial(self._need, server))
        server.handle("apeqe/workbench/setup", SetupParams, self._setup)
        server.handle("apeqe/workbench/report", ReportParams, partial(self._report, server))
        server.handle("apeqe/workbench/quit", Nothing, lambda _: self._quit.set())
        return server

    async def until_quit(self, idle_seconds: float | None) -> None:
        """Also returns after so long without a client or a download."""
        while idle_seconds is None or time.monotonic() - self._last_use < idle_seconds:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._quit.wait(), idle_seconds and idle_seconds / 10)
                return
            if self._needs.is_busy or any(not each.bilingual.has_ended for each in self._servers):
                self._last_use = time.monotonic()

    def _choose(self, params: PathParams) -> str:
        return self.shelf.choose(typed_path(params.path), params.watch).id

    def _need(self, server: Server, params: NeedsParams) -> list[Need]:
        source, target = map(normalize_language, (params.source_lang, params.target_lang))
        if not (source and target):
            return []
        if params.uri:
            checker = server.bilingual.job_view(params.uri).project.checker
        else:
            checker = Checker(Settings().updated(self.shelf.options.flags), self.engine.resources)
        return self._needs.of(source, target, checker, params.fetch)

    async def _setup(self, params: SetupParams) -> Setup:
        job = self._job(params.uri)
        if params.values:
            await run_aside(partial(change_setup, job, params.name, params.values))
        return await run_aside(partial(read_setup, job, params.name))

    async def _report(self, server: Server, params: ReportParams) -> Report:
        view = server.bilingual.job_view(params.uri)
        data = await run_aside(partial(self._write_report, shown_job(view), params.format))
        name = f"{_absolute(view.job.path).stem} report.{params.format}"
        return Report(name, base64.b64encode(data).decode())

    def _job(self, uri: str) -> SharedJob:
        if uri not in self.shelf.jobs:
            raise ApeqeError("the job is not open")
        return self.shelf.jobs[uri]


async def _browse(params: BrowseParams) -> Folder:
    return await run_aside(partial(browse, params.path, params.kind))


def _remember(view: JobView) -> None:
    """A job of which nothing may remain is not listed, and the example has its own button."""
    path = _absolute(view.job.path)
    for part in list(view.parts.values())[:1]:
        document, settings = part.drafts.document, part.project.settings
        if (settings.memory or settings.cache) and path.parent != _absolute(user_dir()):
            languages = Languages(document.source_lang, document.target_lang)
            recent.remember(path, view.job.is_watched, languages)


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
