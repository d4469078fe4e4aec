"""A text that an editor holds: its current version, read in the background, and its results."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lsprotocol import types as lsp

from apeqe_core.consistency import members_of
from apeqe_core.errors import ApeqeError
from apeqe_core.formats import PAIRED_FORMATS, Segment
from apeqe_core.formats.sources.conventions import source_state
from apeqe_core.positions import Lines
from apeqe_core.spans import Edit
from lsp_server.checking.checklist import Checklist
from lsp_server.difference import difference
from lsp_server.documents.conversions import to_span
from lsp_server.documents.snapshot import Snapshot, read_snapshot
from lsp_server.documents.teacher import Teacher, Version
from lsp_server.tasks import Tasks, explain
from lsp_server.worker import run_aside

_POLL_SECONDS = 1.0


class OpenDocument:
    def __init__(
        self, unread: Snapshot, checklist: Checklist, on_read: Callable[[Snapshot], None]
    ) -> None:
        """`on_read` gets every snapshot, also one that is outdated by the time it is read."""
        self.uri = unread.uri
        self.checklist = checklist
        self.project = checklist.project
        self.teacher = Teacher(self.project.write, self.project.confirm)
        self.current: Snapshot | None = None
        """The latest version, once it has been read."""
        self._unread = unread
        self._read: Snapshot | None = None
        self._listed: Snapshot | None = None
        """The version whose segments the checklist has."""
        self._on_read = on_read
        self._is_saving_by_itself = False
        self._saved_version = unread.version
        self._cursor: int | None = None
        self._is_open = True
        self._outdated = asyncio.Event()
        self._caught_up = asyncio.Event()
        self._tasks = Tasks()
        self._tasks.spawn(self._keep_reading())
        self._move_on(unread)
        self.project.on_settings.append(lambda: self._move_on(replace(self._unread)))

    @property
    def version(self) -> int:
        return self._unread.version

    @property
    def lines(self) -> Lines:
        return self._unread.lines

    def change(self, version: int, changes: Sequence[lsp.TextDocumentContentChangeEvent]) -> None:
        lines = self.lines
        for change in changes:
            if isinstance(change, lsp.TextDocumentContentChangePartial):
                span = to_span(lines, change.range)
                edit = Edit(span.start, span.end, change.text)
            else:
                edit = difference(lines.text, change.text)
            lines = lines.edited(edit)
            self._cursor = edit.start
        self._move_on(replace(self._unread, version=version, lines=lines))

    def will_save(self, reason: lsp.TextDocumentSaveReason) -> None:
        self._is_saving_by_itself = reason != lsp.TextDocumentSaveReason.Manual

    def was_saved(self) -> None:
        """Teaches the corrected segments, at once: the editor may be about to quit."""
        is_automatic, self._is_saving_by_itself = self._is_saving_by_itself, False
        if self._read is None:
            return
        saved, self._saved_version = self.current, self.version
        if saved is None:
            unread = replace(self._unread, configuration=self._read.configuration)
            saved = read_snapshot(unread, self._read)
            self.teacher.follow(_versions(saved), self.checklist.checks)
        # A save that the user did not ask for may come in the middle of a word.
        typing = self._cursor if is_automatic else None
        unfinished = None if typing is None else saved.segment_at(typing)
        versions = [each for each in _versions(saved) if not unfinished or each.id != unfinished.id]
        self.teacher.finish(versions)
        self.teacher.meet(versions)

    def look_at(self, offset: int) -> None:
        """Makes the segment at this place the open one."""
        self._cursor = offset
        if self.current and (segment := self.current.segment_at(offset)):
            self.checklist.look_at(segment.id)

    async def snapshot(self) -> Snapshot:
        """Waits until the latest version has been read."""
        while self.current is None:
            if not self._is_open:
                raise ApeqeError("the document has been closed")
            await self._caught_up.wait()
        return self.current

    def close(self) -> None:
        self._is_open, self.current = False, None
        self._caught_up.set()
        self._tasks.cancel()
        self.checklist.close()
        self.project.close()

    def _move_on(self, unread: Snapshot) -> None:
        self._unread, self.current = unread, None
        self._caught_up.clear()
        self._outdated.set()

    async def _keep_reading(self) -> None:
        """Versions that arrive while one is being read are skipped, but for the last."""
        await self.project.ready()
        if (path := self._unread.path) and path.suffix.lower() in PAIRED_FORMATS:
            state = await self._source_state(path)
            self._unread = replace(self._unread, source_state=state)
            self._tasks.spawn(self._watch_source(path))
        while await self._outdated.wait():
            self._outdated.clear()
            unread, previous = self._unread, self._read
            try:
                configured = replace(unread, configuration=self.project.configuration)
                read = await run_aside(partial(read_snapshot, configured, previous))
                self._take_in(read)
            except Exception as error:
                read = replace(unread, refusal=f"The file could not be read: {explain(error)}")
                self.checklist.replace({}, {}, {})
                self._listed = None
            self._read = read
            if unread is self._unread:
                self.current = read
                self._caught_up.set()
                if self._cursor is not None:
                    self.look_at(self._cursor)
            self._on_read(read)

    async def _watch_source(self, path: Path) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if (state := await self._source_state(path)) != self._unread.source_state:
                self._move_on(replace(self._unread, source_state=state))

    async def _source_state(self, path: Path) -> Hashable:
        return await run_aside(partial(source_state, path, self.project.configuration.read_options))

    def _take_in(self, read: Snapshot) -> None:
        if read.document and read.document.is_half_typed:
            # The list stays for when the unit is mended: making it anew takes a pass over all.
            return
        edited, self._listed = _edited_in_place(read, self._listed), read
        if not self.teacher.has_met_any:
            self.teacher.meet(_versions(read))
        elif read.version > self._saved_version:
            self.teacher.follow(_versions(read, edited), self.checklist.checks)
        if edited is not None:
            for segment in edited:
                self.checklist.update(segment.id, segment.pair)
        else:
            segments = read.document.segments if read.document else ()
            pairs = {s.id: s.pair for s in segments if read.is_checked(s)}
            members = members_of(segments, read.configuration.settings.all)
            self.checklist.replace(pairs, read.places, members)


def _versions(read: Snapshot, some: Iterable[Segment] | None = None) -> list[Version]:
    if some is None:
        some = read.document.segments if read.document else ()
    return [Version.of(segment, read.places) for segment in some]


def _edited_in_place(read: Snapshot, previous: Snapshot | None) -> list[Segment] | None:
    """The checked segments that were read again, if the list of them is otherwise the same."""
    before, after = previous and previous.document, read.document
    if not before or not after or after.changed is None:
        return None
    if len(before.segments) != len(after.segments):
        return None
    old, new = (
        [s for i in after.changed if read.is_checked(s := document.segments[i])]
        for document in (before, after)
    )
    return new if [s.id for s in old] == [s.id for s in new] else None
