"""Sends a document's diagnostics and status, for its latest version only."""

import asyncio
import json

import attrs
from lsprotocol import types as lsp

from lsp_server.checking.checklist import Checklist
from lsp_server.checking.status import State, Status
from lsp_server.documents.open_document import OpenDocument
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.progress import ProgressBars
from lsp_server.features.rendering import Rendering
from lsp_server.tasks import Tasks
from lsp_server.transport.protocol import Connection

STATUS = "apeqe/status"

_WORTH_A_PROGRESS_BAR = 20
"""Segments still to check."""
_MOST_WHILE_TYPING = 1_000
"""Findings. A longer list costs the server and the editor more than the model's pass does."""
_TYPING_PAUSE_SECONDS = 1.0
_SEGMENTS_AT_A_TIME = 100


class Publisher:
    def __init__(
        self, connection: Connection, bars: ProgressBars, document: OpenDocument, sends_status: bool
    ) -> None:
        self._connection = connection
        self._bars = bars
        self._document = document
        self._uri = document.uri
        self._sends_status = sends_status
        self._rendering = Rendering(connection.converter.unstructure)
        self._tasks = Tasks()
        self._is_typing = False
        self._opened_version = document.version
        self._sent: tuple[int | None, str] = None, ""
        self._status: dict[str, object] | None = None

    def follow(self, snapshot: Snapshot) -> None:
        """Takes every snapshot that is read, whether or not it is the latest."""
        self._rendering.follow(snapshot)
        if snapshot.version != self._opened_version:
            self._is_typing = True
            self._tasks.cancel()
            self._tasks.spawn(self._publish_all_in_a_pause())

    def publish(self) -> None:
        if (snapshot := self._document.current) is None:
            return
        checklist = self._document.checklist
        counts, status = checklist.counts, _status(snapshot, checklist)
        if self._is_typing and counts.findings > _MOST_WHILE_TYPING:
            ids = counts.flagged_near(checklist.open_id, _MOST_WHILE_TYPING)
            if status.state is State.READY:
                status = attrs.evolve(status, state=State.CHECKING)
        else:
            ids = counts.flagged()
        if snapshot.is_bilingual or self._sent[1]:
            self._send(snapshot.version, self._rendering.render(snapshot, counts.checks, ids))
        self._show_progress(status)
        message = {"uri": self._uri, "version": snapshot.version, **attrs.asdict(status)}
        if self._sends_status and message != self._status:
            self._status = message
            self._connection.protocol.notify(STATUS, message)

    def stop(self) -> None:
        self._tasks.cancel()

    def close(self) -> None:
        """Takes back what the editor still shows."""
        self.stop()
        self._bars.hide(self)
        if self._sent[1]:
            self._send(None, "")

    async def _publish_all_in_a_pause(self) -> None:
        await asyncio.sleep(_TYPING_PAUSE_SECONDS)
        checklist = self._document.checklist
        ids = checklist.counts.flagged()
        # A new line moves all that follow. They are rendered in steps, for the next key may come.
        for start in range(0, len(ids), _SEGMENTS_AT_A_TIME):
            snapshot, checks = await self._document.snapshot(), checklist.checks
            some = (i for i in ids[start : start + _SEGMENTS_AT_A_TIME] if i in checks)
            self._rendering.render(snapshot, checks, some)
            await asyncio.sleep(0)
        self._is_typing = False
        self.publish()

    def _send(self, version: int | None, diagnostics: str) -> None:
        if (version, diagnostics) != self._sent:
            self._sent = version, diagnostics
            about = {"uri": self._uri} | ({} if version is None else {"version": version})
            params = f'{json.dumps(about)[:-1]},"diagnostics":[{diagnostics}]}}'
            self._connection.protocol.notify_in_json(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def _show_progress(self, status: Status) -> None:
        remaining = status.total - status.checked
        least = 1 if self in self._bars else _WORTH_A_PROGRESS_BAR
        if status.state is State.CHECKING and remaining >= least:
            self._bars.show(self, status.message, 100 * status.checked // status.total)
        else:
            self._bars.hide(self)


def _status(snapshot: Snapshot, checklist: Checklist) -> Status:
    if snapshot.document is None:
        state = State.UNREADABLE if snapshot.is_bilingual else State.NOT_BILINGUAL
        return Status(state, snapshot.refusal, memory=checklist.project.settings.memory)
    status = checklist.status()
    if snapshot.document.problems and status.state is State.READY:
        message = f"Part of the file cannot be read. {status.message}"
        return attrs.evolve(status, state=State.UNREADABLE, message=message)
    return status
