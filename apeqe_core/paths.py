"""Where apeqe keeps things on disk."""

import os
from pathlib import Path, PurePath
from urllib.parse import quote

from platformdirs import user_data_path


def model_dir() -> Path:
    """Downloaded and installed models."""
    return _folder("APEQE_MODEL_DIR", "models")


def user_dir() -> Path:
    """The user's own work, which no operation on models touches."""
    return _folder("APEQE_USER_DIR", "user")


def memory_file(name: str) -> Path:
    return user_dir() / "memory" / f"{name}.sqlite"


def job_file(name: str) -> Path:
    """What the user has chosen in an editor for a job that has no `apeqe.toml`."""
    return user_dir() / "jobs" / f"{name}.toml"


def sqlite_address(absolute: PurePath) -> str:
    """With `rw`, SQLite creates no file, and opens a write-protected one for reading.

    It refuses the `file://server/share` that `as_uri` makes, and takes `file:////server/share`.
    """
    path = absolute.as_posix()
    return f"file://{'' if path.startswith('/') else '/'}{quote(os.fsencode(path), '/:')}?mode=rw"


def _folder(variable: str, default: str) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).expanduser()
    return user_data_path("apeqe", appauthor=False) / default
