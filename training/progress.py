"""Progress and time left, on standard error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress
from rich.progress import track as rich_track

from apeqe_core.models.downloads import download_backbone
from apeqe_core.models.manifest import BackboneSpec

Item = TypeVar("Item")

_console = Console(stderr=True, markup=False, highlight=False)


def track(items: Sequence[Item], description: str) -> Iterable[Item]:
    from training import ranks  # imports torch, which `--help` should not wait for

    if not ranks.is_leader():
        return items
    return rich_track(items, description, console=_console, refresh_per_second=1)


@contextmanager
def downloading(name: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a callback for bytes done and in all."""
    with Progress(console=_console, transient=True) as progress:
        task = progress.add_task(name, visible=False)
        yield lambda done, total: progress.update(task, completed=done, total=total, visible=True)


def fetch_backbones(specs: Iterable[BackboneSpec]) -> None:
    for spec in specs:
        with downloading(spec.repository) as progress:
            download_backbone(spec, progress)


def say(message: str) -> None:
    _console.print(message, soft_wrap=True)
