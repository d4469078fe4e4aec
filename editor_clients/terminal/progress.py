"""Progress bars on standard error. They show only on a terminal, and leave nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.filesize import decimal
from rich.text import Text

from apeqe_core.models import download_backbone, missing_bytes
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.downloads import Progress
from editor_clients.terminal.console import Terminal, visible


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
    with progress_bar(terminal, "Downloading", *counters) as advance:
        yield lambda done, total: advance(done, total or done)


def download_with_progress(terminal: Terminal, bundle: Bundle) -> None:
    for backbone in bundle.manifest.backbones.values():
        if size := missing_bytes(backbone):
            with watch_download(terminal, backbone.repository, size) as advance:
                download_backbone(backbone, advance)
