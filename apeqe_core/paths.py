"""Where apeqe keeps things on disk."""

import os
from pathlib import Path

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


def _folder(variable: str, default: str) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).expanduser()
    return user_data_path("apeqe", appauthor=False) / default
