"""Where a report goes. It never takes the place of a file that holds someone's work."""

import os
from collections.abc import Iterable
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import PAIRED_FORMATS, SUFFIXES, UNREAD_SUFFIXES
from apeqe_core.job_files import is_report
from apeqe_core.windows import reachable

_JSON_REPORTS = (b'{"files": [', b'{"$schema": ')


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Raises `ApeqeError` before any work is done."""
    path, inputs = reachable(path), map(reachable, inputs)
    if not path.parent.is_dir() or path.is_dir():
        raise ApeqeError(f"{path}: cannot be written: name a file in a folder that exists")
    if not (path.is_file() and path.stat().st_size) or is_report(path):
        return
    if any(os.path.isfile(each) and path.samefile(each) for each in inputs):  # noqa: PTH113
        raise ApeqeError(f"{path} is one of the files to read, and is not overwritten")
    if _may_be_job(path):
        raise ApeqeError(f"{path} may be a translation or a glossary, and is not overwritten")


def _may_be_job(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".json":
        with path.open("rb") as file:
            return not file.read(20).startswith(_JSON_REPORTS)
    return suffix in {*SUFFIXES, *UNREAD_SUFFIXES, *PAIRED_FORMATS} - {".html", ".txt"}
