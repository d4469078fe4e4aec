"""A view of files that the server holds: changes stay in working copies until they are saved."""

import asyncio
import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import attrs

from apeqe_core.errors import ApeqeError
from apeqe_core.job_files import UnreadFile
from apeqe_core.memory import places
from lsp_server.bilingual.messages import Change, ChangeV1, Content, Job, Outline, State, Unread
from lsp_server.bilingual.part import Part, Seat
from lsp_server.bilingual.shared_job import PREFIX_LENGTH, Found, SharedJob
from lsp_server.bilingual.view import View
from lsp_server.bilingual.watching import Saves
from lsp_server.bilingual.working_copy import WorkingCopy
from lsp_server.checking.checklist import Checklist
from lsp_server.documents.teacher import Teacher, Version
from lsp_server.features.session import Session
from lsp_server.tasks import Tasks, explain
from lsp_server.transport.protocol import Connection
from lsp_server.worker import run_aside

_C = TypeVar("_C", bound=Change | ChangeV1)

_HEAD_START_SECONDS = 0.1
"""For a folder's first rows, before the rules load their tables."""
_POLL_SECONDS = 0.5
_POLLS_PER_SEARCH = 10
"""A watched folder is searched for new files less often."""


class JobView(View):
    def __init__(self, connection: Connection, session: Session, job: SharedJob) -> None:
        super().__init__(connection, session, job.id, PREFIX_LENGTH * job.is_folder)
        self.job = job
        self.copies: dict[Part, WorkingCopy] = {}
        self._unread: dict[str, UnreadFile] = {}
        self._checklists: dict[Hashable, Checklist] = {}
        self._paths: dict[Path, int] = {}
        self._pending = 0
        self._told: Job | None = None
        self._saves = Saves()
        self._has_rows = asyncio.Event()
        self._is_loaded = asyncio.Event()
        self._tasks = Tasks()

    @property
    def is_loaded(self) -> bool:
        return self._is_loaded.is_set()

    def unread_files(self) -> list[Unread]:
        return [Unread(self.job.name_of(Path(e.path)), e.reason) for e in self._unread.values()]

    async def open(self, unsent: Sequence[Change | ChangeV1], whole: bool) -> int:
        """Returns once there are rows, with the number of changed ones. The other files follow."""
        self._tasks.spawn(self._run())
        await (self._is_loaded if whole or unsent else self._has_rows).wait()
        if unsent:
            await self.recover(unsent)
        return sum(len(part.drafts.by_id) for part in self.parts.values())

    async def recover(self, unsent: Sequence[Change | ChangeV1]) -> int:
        """Also takes up the journals of clients that are gone."""
        if self.job.is_watched:
            return 0
        if unsent:
            await self._is_loaded.wait()
        own = self._assigned(unsent)
        counts = {part: copy.recover(own.get(part, ())) for part, copy in self.copies.items()}
        changed = [part for part, count in counts.items() if count]
        for part in changed:
            part.tell_teacher(part.drafts.by_id)
        self.send_documents(changed)
        return sum(counts.values())

    def change(self, changes: list[Change]) -> None:
        self._check_writable()
        own = self._assigned(changes)
        self._show({part: self.copies[part].change(some) for part, some in own.items()})

    def refresh(self) -> bool:
        """Whether a file has changed on disk. A watched one is read as soon as it does."""
        return not self.job.is_watched and self._refresh(self.copies)

    def save(self) -> bool:
        """If a file changed on disk, the user has to see that first: then it is true."""
        self._check_writable()
        parts = [p for p in self.copies if p.drafts.by_id or not self.job.is_folder]
        if self._refresh(parts):
            return True

        def save_one(part: Part) -> bool:
            saved = self.copies[part].save()
            part.teacher.finish(part.versions(saved))
            return bool(saved)

        self._for_each(parts, save_one)
        return False

    def discard_orphans(self) -> None:
        for copy in self.copies.values():
            copy.discard_orphans()
        super().discard_orphans()

    def close(self) -> None:
        self._tasks.cancel()
        super().close()
        for copy in self.copies.values():
            copy.close()
        for project in self.projects:
            project.close()
        self.copies = {}
        self._has_rows.set()
        self._is_loaded.set()

    def _resolve(self, part: Part, identity: str, keep: Content | None, seen: State) -> list[str]:
        return self.copies[part].resolve(identity, keep, seen)

    def _outline(self) -> Outline:
        first = next(iter(self.parts.values()), None)
        if first and not self.job.is_folder:
            return first.outline()
        document = first.drafts.document if first else None
        source, target = (document.source_lang, document.target_lang) if document else (None, None)
        name = Path(os.path.normpath(self.job.path.absolute())).name or str(self.job.path)
        return Outline(name, "folder" * self.job.is_folder, source, target, None, None, [])

    def _lasting_trouble(self) -> str | None:
        return self.warning or next((c.warning for c in self.copies.values() if c.warning), None)

    def _job_news(self) -> Job | None:
        unread = [] if self._pending else self.unread_files()
        job = Job(self.job.is_folder, self.job.is_watched, self._pending, unread, self._saves.count)
        known, self._told = self._told, job
        return None if job == known else job

    def _check_writable(self) -> None:
        if self.job.is_watched:
            raise ApeqeError("this job is only watched, so its files are never changed")

    def _assigned(self, changes: Sequence[_C]) -> dict[Part, list[_C]]:
        """Those whose file is gone become orphans of the first."""
        own: dict[Part, list[_C]] = {}
        for change in changes:
            if not self.parts:
                raise ApeqeError("your changes have no place, as no file of the job can be read")
            part = self.parts.get(change.id[: self._prefix_length])
            local = attrs.evolve(change, id=change.id[self._prefix_length :]) if part else change
            own.setdefault(part or next(iter(self.parts.values())), []).append(local)
        return own

    def _refresh(self, parts: Iterable[Part]) -> bool:
        def refresh_one(part: Part) -> bool:
            if reloaded := self.copies[part].refresh():
                self._meet_segments(part)
            return reloaded

        return self._for_each(parts, refresh_one)

    def _for_each(self, parts: Iterable[Part], change: Callable[[Part], bool]) -> bool:
        """Whether any changed. A file that fails does not stop the others."""
        changed, failures = [], []
        for part in parts:
            try:
                changed += [part] if change(part) else []
            except ApeqeError as error:
                failures.append(str(error))
        self.send_documents(changed)
        if failures:
            raise ApeqeError("; ".join(failures))
        return bool(changed)

    def _meet_segments(self, part: Part) -> None:
        document = part.drafts.document
        part.places = places(self.copies[part].file.path, document)
        part.teacher.meet(Version.of(segment, part.places) for segment in document.segments)

    async def _run(self) -> None:
        try:
            await self._load()
        except Exception as error:
            self.warning = f"Not all of the job was read: {explain(error)}"
        self._pending = 0
        self._send_rows({})
        self._has_rows.set()
        self._is_loaded.set()
        while self.job.is_watched:
            for _ in range(_POLLS_PER_SEARCH):
                await asyncio.sleep(_POLL_SECONDS)
                await self._follow_saves()
            await self._load()

    async def _load(self) -> None:
        """Reads the files that it has not met yet."""
        paths, closed = await run_aside(self.job.paths)
        new = [path for path in paths if path not in self._paths]
        self._unread |= {each.path: each for each in closed}
        self._pending, outdated = len(new), set()
        for path in new:
            self._paths[path] = len(self._paths)
            self._saves.watch(path)
            if part := await self._add(path):
                outdated.add(part.checklist)
            self._pending -= 1
            if part and not self._has_rows.is_set():
                await self._start_with(part)
                outdated.clear()
            elif part:
                self._send_document(part)
        sources = self.job.sources
        self._unread = {p: e for p, e in self._unread.items() if os.path.realpath(p) not in sources}
        self._check_all(outdated)
        if new:
            self._send_rows({})

    async def _start_with(self, part: Part) -> None:
        if self.job.is_folder:
            self._send_document(part)
            self._has_rows.set()
            await asyncio.sleep(_HEAD_START_SECONDS)
        self.send_documents([part])
        self._has_rows.set()

    async def _add(self, path: Path) -> Part | None:
        found = await run_aside(partial(self.job.open, path))
        self._unread.pop(str(path), None)
        if not isinstance(found, Found):
            self._unread |= {str(path): found} if found and found.may_be_job else {}
            return None
        checklist = await self._checklist_for(found)
        job, project = self.job, checklist.project
        copy = WorkingCopy(found.file)
        name = job.name_of(path) if job.is_folder else ""
        seat = Seat(job.prefix_of(path), name, self._paths[path], job.is_watched)
        part = Part(seat, copy.drafts, Teacher(project.write, project.confirm), checklist)
        self.parts[seat.prefix], self.copies[part] = part, copy
        self._meet_segments(part)
        if not job.is_watched and copy.recover(()):
            part.tell_teacher(part.drafts.by_id)
        return part

    async def _checklist_for(self, found: Found) -> Checklist:
        if (checklist := self._checklists.get(found.project)) is None:
            project = self._session.project_on_disk(found.file.path)
            checklist = self._checklists[found.project] = self._new_checklist(project)
            project.on_settings.append(
                lambda: self.send_documents([p for p in self.copies if p.project is project])
            )
        await checklist.project.ready()
        return checklist

    async def _follow_saves(self) -> None:
        """One that cannot be read, as when its tool holds it, is tried again at the next look."""
        parts: Mapping[Path, Part] = {copy.file.path: part for part, copy in self.copies.items()}
        warning = None
        for path in await run_aside(self._saves.finished):
            try:
                if part := parts.get(path):
                    await run_aside(self.copies[part].file.read)
                    self._refresh([part])
                elif part := await self._add(path):
                    self.send_documents([part])
            except ApeqeError as error:
                warning = f"The rows are those of an earlier save: {error}"
            else:
                self._saves.take(path, is_shown=part is not None)
                self._send_rows({})
        if warning != self.warning:
            self.warning = warning
            self._send_rows({})
