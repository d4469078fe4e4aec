"""Writes trained parts as a bundle, calibrated as it will be served."""

import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.checksums import sha256_of
from apeqe_core.models.manifest import MANIFEST_NAME, Manifest, RemoteFile, write_manifest
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.model import Model
from apeqe_core.reviewer import Device

Writers = Mapping[str, Callable[[Path], object]]
"""For each of a bundle's files by name, what writes it to a path."""


def refuse_other_content(output: Path) -> None:
    """A bundle replaces an older bundle, and nothing else."""
    is_empty = output.is_dir() and not any(output.iterdir())
    if output.exists() and not is_empty and not (output / MANIFEST_NAME).is_file():
        raise ApeqeError(f"{output} exists and is not a model bundle: choose another output")


def write_bundle(
    draft: Manifest,
    writers: Writers,
    output: Path,
    device: Device,
    calibrate: Callable[[Model], None] | None = None,
) -> None:
    """`calibrate` changes the loaded model's manifest. `output` is left alone until all is done."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, write in writers.items():
            write(folder / name)
        weights = sorted(folder.iterdir())
        files = tuple(RemoteFile(p.name, p.stat().st_size, sha256_of(p)) for p in weights)
        manifest = replace(draft, files=files)
        if calibrate:
            model = load_model(Bundle(folder, manifest), device)
            calibrate(model)
            manifest = model.manifest
        output.mkdir(parents=True, exist_ok=True)
        for path in weights:
            shutil.copyfile(path, output / path.name)
        write_manifest(output, manifest)
