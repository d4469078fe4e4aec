"""Writes trained parts as a bundle, calibrated as it will be served."""

import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.checksums import sha256_of
from apeqe_core.models.manifest import MANIFEST_NAME, Manifest, RemoteFile, write_manifest
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.model import Model
from apeqe_core.reviewer import Device
from training import ranks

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
    finish: Callable[[Bundle], Manifest] = attrgetter("manifest"),
) -> None:
    """`finish` tries the bundle out. `output` is left alone until all is done."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, write in writers.items():
            write(folder / name)
        weights = sorted(folder.iterdir())
        files = tuple(RemoteFile(p.name, p.stat().st_size, sha256_of(p)) for p in weights)
        manifest = finish(Bundle(folder, replace(draft, files=files)))
        if not ranks.is_leader():
            return
        output.mkdir(parents=True, exist_ok=True)
        for file in manifest.files:
            shutil.copyfile(folder / file.name, output / file.name)
        write_manifest(output, manifest)


def calibrating(calibrate: Callable[[Model], None], device: Device) -> Callable[[Bundle], Manifest]:
    """`calibrate` changes the loaded model's manifest."""

    def finish(bundle: Bundle) -> Manifest:
        model = load_model(bundle, device)
        calibrate(model)
        return model.manifest

    return finish
