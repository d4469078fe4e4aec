"""The editor's own progress indicator."""

import contextlib
import uuid

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from lsp_server.tasks import Tasks
from lsp_server.transport.protocol import Connection


class Progress:
    """Shows the latest of what it is told, once the client has agreed to a token."""

    def __init__(self, connection: Connection, tasks: Tasks, title: str) -> None:
        self._connection = connection
        self._token = str(uuid.uuid4())
        self._latest: tuple[str, int | None] = ("", None)
        self._has_begun = False
        self._has_ended = False
        tasks.spawn(self._begin(title))

    def report(self, message: str, percent: int | None) -> None:
        if self._has_begun and (message, percent) != self._latest:
            self._send(lsp.WorkDoneProgressReport(message=message, percentage=percent))
        self._latest = (message, percent)

    def end(self) -> None:
        self._has_ended = True
        if self._has_begun:
            self._send(lsp.WorkDoneProgressEnd())

    async def _begin(self, title: str) -> None:
        with contextlib.suppress(JsonRpcException):
            await self._connection.window_work_done_progress_create_async(
                lsp.WorkDoneProgressCreateParams(self._token)
            )
            message, percent = self._latest
            self._send(lsp.WorkDoneProgressBegin(title, message=message, percentage=percent))
            self._has_begun = True
            if self._has_ended:
                self.end()

    def _send(self, value: object) -> None:
        self._connection.progress(lsp.ProgressParams(self._token, value))


class ProgressBars:
    """A client's indicators, each for as long as its subject is under way."""

    def __init__(self, connection: Connection, tasks: Tasks) -> None:
        self.is_supported = False
        self._connection = connection
        self._tasks = tasks
        self._shown: dict[object, Progress] = {}

    def __contains__(self, subject: object) -> bool:
        return subject in self._shown

    def show(self, subject: object, message: str, percent: int | None) -> None:
        if self.is_supported:
            if subject not in self._shown:
                self._shown[subject] = Progress(self._connection, self._tasks, "apeqe")
            self._shown[subject].report(message, percent)

    def hide(self, subject: object) -> None:
        if progress := self._shown.pop(subject, None):
            progress.end()
