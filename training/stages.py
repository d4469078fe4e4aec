"""A run's folder: each stage's result is kept under a fingerprint of all that it depends on."""

import hashlib
from collections.abc import Callable
from pathlib import Path


def fingerprint(*causes: object) -> str:
    return hashlib.sha256(repr(causes).encode()).hexdigest()[:10]


def run_stage(
    folder: Path,
    name: str,
    causes: object,
    make: Callable[[Path, Path], None],
    suffix: str = ".safetensors",
) -> Path:
    """The stage's result. Unless it is there, `make(stem, path)` is to write it to `path`."""
    stem = folder / f"{name}-{fingerprint(causes)}"
    result = Path(f"{stem}{suffix}")
    if not result.exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = Path(f"{stem}.partial")
        make(stem, partial)
        partial.replace(result)
        Path(f"{stem}.checkpoint").unlink(missing_ok=True)
    return result
