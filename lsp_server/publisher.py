"""Sends a document's diagnostics and status, for its latest version only."""

import attrs
from lsprotocol import types as lsp

from lsp_server.checklist import Checklist
from lsp_server.diagnostics import diagnose
from lsp_server.progress import ProgressBars
from lsp_server.protocol import Connection
from lsp_server.snapshot import Snapshot
from lsp_server.status import State, Status

STATUS = "apeqe/status"

_WORTH_A_PROGRESS_BAR = 20
"""Segments still to check."""


class Publisher:
    def __init__(
        self, connection: Connection, bars: ProgressBars, uri: str, sends_status: bool
    ) -> None:
        self._connection = connection
        self._bars = bars
        self._uri = uri
        self._sends_status = sends_status
        self._diagnostics: lsp.PublishDiagnosticsParams | None = None
        self._status: dict[str, object] | None = None

    def publish(self, snapshot: Snapshot, checklist: Checklist) -> None:
        self._publish_diagnostics(snapshot, checklist)
        status = _status(snapshot, checklist)
        self._show_progress(status)
        message = {"uri": self._uri, "version": snapshot.version, **attrs.asdict(status)}
        if self._sends_status and message != self._status:
            self._status = message
            self._connection.protocol.notify(STATUS, message)

    def close(self) -> None:
        """Takes back what the editor still shows."""
        self._bars.hide(self)
        if self._diagnostics and self._diagnostics.diagnostics:
            self._send(lsp.PublishDiagnosticsParams(self._uri, []))

    def _publish_diagnostics(self, snapshot: Snapshot, checklist: Checklist) -> None:
        if snapshot.is_bilingual or (self._diagnostics and self._diagnostics.diagnostics):
            diagnostics = diagnose(snapshot, checklist.checks)
            self._send(lsp.PublishDiagnosticsParams(self._uri, diagnostics, snapshot.version))

    def _send(self, diagnostics: lsp.PublishDiagnosticsParams) -> None:
        if diagnostics != self._diagnostics:
            self._diagnostics = diagnostics
            self._connection.text_document_publish_diagnostics(diagnostics)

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
        return Status(state, snapshot.refusal)
    status = checklist.status()
    if snapshot.document.problems and status.state is State.READY:
        message = f"Part of the file cannot be read. {status.message}"
        return attrs.evolve(status, state=State.UNREADABLE, message=message)
    return status
