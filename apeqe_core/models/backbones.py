"""The pretrained models that bundles build on: on disk, downloaded, or copied from a folder."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.models import staging
from apeqe_core.models.checksums import sha256_of, size_of, verify_files
from apeqe_core.models.manifest import BackboneSpec, RemoteFile
from apeqe_core.paths import model_dir
from apeqe_core.reviewer import ShouldStop, never

Progress = Callable[[int, int], None]
"""Takes the bytes that are there, and the bytes in all."""


def backbone_folder(spec: BackboneSpec) -> Path:
    return model_dir() / "backbones" / re.sub(r"^\.|[^\w.-]", "--", spec.repository)


def missing_bytes(spec: BackboneSpec) -> int:
    """0 if the backbone is installed. Checksums were compared when it was, and are not here."""
    folder = backbone_folder(spec)
    if all(size_of(folder / file.name) == file.size for file in spec.files):
        return 0
    return sum(file.size for file in spec.files)


def download_backbone(
    spec: BackboneSpec,
    progress: Progress = lambda done, total: None,
    should_stop: ShouldStop = never,
) -> None:
    """Does nothing if it is installed, and goes on from where an earlier attempt stopped."""
    if not missing_bytes(spec):
        return
    # Importing the network stack takes time that only a download should pay.
    from apeqe_core.models.hub import DownloadError, fetch

    folder = backbone_folder(spec)
    with staging.exclusive(folder, should_stop):
        total = missing_bytes(spec)
        if not total:
            return
        staged, done = staging.stage(folder), 0
        try:
            for file in spec.files:
                for size in fetch(spec, file, staged / file.name):
                    if should_stop():
                        raise Stopped
                    progress(done + size, total)
                if not _kept_if_intact(staged / file.name, file):
                    raise DownloadError(f"{file.name} arrived with the wrong checksum")
                done += file.size
        except DownloadError as error:
            names = ", ".join(file.name for file in spec.files)
            raise ModelError(
                f"cannot download {spec.repository}: {error}. Try again, or put its files "
                f"({names}) in a folder and run: apeqe models install --from FOLDER"
            ) from error
        staging.publish(folder)


def install_backbone(spec: BackboneSpec, source: Path) -> None:
    """Installs the backbone from a folder that holds its files."""
    verify_files(source, spec.files)
    folder = backbone_folder(spec)
    with staging.exclusive(folder):
        staged = staging.stage(folder)
        for file in spec.files:
            shutil.copyfile(source / file.name, staged / file.name)
        staging.publish(folder)


def _kept_if_intact(path: Path, file: RemoteFile) -> bool:
    intact = sha256_of(path) == file.sha256
    if not intact:
        path.unlink()
    return intact
