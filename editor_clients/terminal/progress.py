"""Progress bars on standard error. They show only on a terminal, and leave nothing behind."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.filesize import decimal
from rich.text import Text

from apeqe_core.models import download_backbone, missing_bytes
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.downloads import Progress
from editor_clients.terminal.console import Terminal, visible
from editor_clients.terminal.exits import Exit

_GRACE_SECONDS = 2


@contextmanager
def progress_bar(
    terminal: Terminal, title: str, *counters: progress.ProgressColumn
) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how much is done, and how much there is."""
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        *counters,
        progress.TimeRemainingColumn(),
        console=terminal.err,
        transient=True,
        redirect_stdout=False,
        disable=not terminal.err.is_interactive,
    )
    task = bar.add_task(visible(title), total=None)
    with bar:
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def watch_download(terminal: Terminal, what: str, size: int) -> Iterator[Progress]:
    """`size` is 0 where it is not known."""
    notice = f"Downloading {what}" + (f" ({decimal(size)}). This happens once." if size else "")
    terminal.err.print(Text(visible(notice)))
    counters = progress.DownloadColumn(), progress.TransferSpeedColumn()
    with _ending_at_ctrl_c(terminal), progress_bar(terminal, "Downloading", *counters) as advance:
        yield lambda done, total: advance(done, total or done)


@contextmanager
def _ending_at_ctrl_c(terminal: Terminal) -> Iterator[None]:
    """On Windows, Ctrl+C does not break a wait for the network. A download may end anywhere."""
    if sys.platform == "win32":

        def end() -> None:
            terminal.err.show_cursor()
            os._exit(Exit.INTERRUPTED)

        def end_soon(_event: int) -> bool:
            timer = threading.Timer(_GRACE_SECONDS, end)
            timer.daemon = True
            timer.start()
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(end_soon)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield


def download_with_progress(terminal: Terminal, bundle: Bundle) -> None:
    for backbone in bundle.manifest.backbones.values():
        if size := missing_bytes(backbone):
            with watch_download(terminal, backbone.repository, size) as advance:
                download_backbone(backbone, advance)
