"""A run's folder: each stage's result is kept under a fingerprint of all that it depends on."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from training import ranks

GENERAL, FINE_TUNE, MINIMUM_RISK = "general", "fine-tune", "min-risk"


def fingerprint(*causes: object) -> str:
    return hashlib.sha256(repr(causes).encode()).hexdigest()[:10]


def run_stage(
    folder: Path,
    name: str,
    causes: object,
    make: Callable[[Path, Path], None],
    suffix: str = ".safetensors",
    on_all_ranks: bool = False,
) -> Path:
    """The stage's result. Unless it is there, `make(stem, path)` is to write it to `path`.

    A stage that learns runs `on_all_ranks`. Any other is the leader's.
    """
    stem = folder / f"{name}-{fingerprint(causes)}"
    result = Path(f"{stem}{suffix}")
    if ranks.leader_says(result.exists()):
        return result
    if ranks.is_leader():
        folder.mkdir(parents=True, exist_ok=True)
        partial = Path(f"{stem}.partial")
        make(stem, partial)
        partial.replace(result)
    elif on_all_ranks:
        with TemporaryDirectory() as scratch:
            make(stem, Path(scratch, "unused"))
    ranks.wait()
    Path(f"{stem}.checkpoint").unlink(missing_ok=True)
    return result
