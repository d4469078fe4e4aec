"""The jobs that were last opened, in a file of the user's."""

import contextlib
import json
from pathlib import Path

import attrs
import cattrs

from apeqe_core.errors import ApeqeError
from apeqe_core.pairs import Languages
from apeqe_core.paths import user_dir
from apeqe_core.writing import write_whole
from lsp_server.workbench.browsing import shown_path
from lsp_server.workbench.messages import RecentJob

_FORMAT_VERSION = 1
_KEPT = 12


@attrs.frozen
class _Job:
    path: str
    watch: bool
    source_lang: str | None
    target_lang: str | None


def recent_jobs() -> list[RecentJob]:
    """The latest first."""
    return [
        RecentJob(
            name=Path(job.path).name, folder=shown_path(Path(job.path).parent), **attrs.asdict(job)
        )
        for job in _read() or ()
    ]


def remember(path: Path, watch: bool, languages: Languages) -> None:
    """A list that cannot be kept does not hold up the work."""
    with contextlib.suppress(ApeqeError, OSError):
        _replace(str(path), [_Job(str(path), watch, *languages)])


def forget(path: str) -> None:
    _replace(path, [])


def _file() -> Path:
    return user_dir() / "recent.json"


def _read() -> list[_Job] | None:
    """None if it is a newer program's, which is left as it is."""
    try:
        stored = json.loads(_file().read_bytes())
        is_ours = stored["format_version"] == _FORMAT_VERSION
        return cattrs.structure(stored["jobs"], list[_Job]) if is_ours else None
    except (OSError, ValueError, LookupError, TypeError, cattrs.BaseValidationError):
        return []


def _replace(path: str, new: list[_Job]) -> None:
    if (known := _read()) is not None:
        jobs = [*new, *(job for job in known if job.path != path)][:_KEPT]
        stored = {"format_version": _FORMAT_VERSION, "jobs": list(map(attrs.asdict, jobs))}
        user_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(_file(), json.dumps(stored).encode())
