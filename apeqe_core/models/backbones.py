"""The pretrained models that bundles build on: on disk, downloaded, or copied from a folder."""

import re
from collections.abc import Callable
from pathlib import Path

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.models import staging
from apeqe_core.models.catalogue import installed_bundles, readable_bundles
from apeqe_core.models.checksums import size_of, verify_files
from apeqe_core.models.manifest import BackboneSpec
from apeqe_core.models.vetting import vet_backbone
from apeqe_core.paths import model_dir
from apeqe_core.reviewer import ShouldStop, never

Progress = Callable[[int, int], None]
"""Takes the bytes that are there, and the bytes in all."""


def backbone_folder(spec: BackboneSpec) -> Path:
    return model_dir() / "backbones" / re.sub(r"^\.|^$|[^\w.-]", "--", spec.repository)


def missing_bytes(spec: BackboneSpec) -> int:
    """0 if the backbone is installed. Checksums were compared when it was, and are not here."""
    folder = backbone_folder(spec)
    if all(size_of(folder / file.name) == file.size for file in spec.files):
        return 0
    return sum(file.size for file in spec.files)


def is_intact(spec: BackboneSpec) -> bool:
    """Whether it is installed, by its checksums."""
    try:
        verify_files(backbone_folder(spec), spec.files)
    except ModelError:
        return False
    return True


def download_backbone(
    spec: BackboneSpec,
    progress: Progress = lambda done, total: None,
    should_stop: ShouldStop = never,
) -> None:
    """Does nothing if it is installed, and goes on from where an earlier attempt stopped."""
    if missing_bytes(spec):
        renew_backbone(spec, progress, should_stop)


def renew_backbone(
    spec: BackboneSpec,
    progress: Progress,
    should_stop: ShouldStop = never,
    *,
    replacing: str | None = None,
) -> None:
    """Downloads it unless it is intact. The installed bundle `replacing` is about to go."""
    # Importing the network stack takes time that only a download should pay.
    from apeqe_core.models.hub import DownloadError, fetch_all

    _require_place(spec, replacing)
    folder, names = backbone_folder(spec), [file.name for file in spec.files]
    total = sum(file.size for file in spec.files)
    with staging.exclusive(folder, should_stop):
        if is_intact(spec):
            return
        try:
            for done in fetch_all(spec, staging.stage(folder)):
                if should_stop():
                    raise Stopped
                progress(done, total)
        except DownloadError as error:
            users = (one.name for one in readable_bundles() if one.manifest.backbone == spec)
            raise ModelError(
                f"cannot download {spec.repository}: {error}. Try again, or put its files "
                f"({', '.join(names)}) in a folder and run: "
                f"apeqe models install --from FOLDER {next(users, 'MODEL')}"
            ) from error
        staging.publish(folder, names)


def install_backbone(spec: BackboneSpec, source: Path, *, replacing: str | None = None) -> None:
    """Installs the backbone from a folder that holds its files."""
    _require_place(spec, replacing)
    verify_files(source, spec.files)
    folder, names = backbone_folder(spec), [file.name for file in spec.files]
    with staging.exclusive(folder):
        if not is_intact(spec):
            staging.copy_in(folder, source, names)
            verify_files(staging.stage(folder), spec.files)
            staging.publish(folder, names)


def _require_place(spec: BackboneSpec, replacing: str | None) -> None:
    """A stranger's manifest must not swap the files that another model builds on."""
    vet_backbone(spec)
    name = backbone_folder(spec).name.casefold()
    users = {
        bundle: set(bundle.manifest.backbone.files)
        for bundle in readable_bundles(include_hidden=True)
        if backbone_folder(bundle.manifest.backbone).name.casefold() == name
        and not (replacing and bundle.folder == installed_bundles() / replacing)
    }
    if set(spec.files) in users.values():
        return
    for bundle, files in users.items():
        if not files <= set(spec.files):
            raise ModelError(
                f"refused this version of {spec.repository}: it would replace the one that the "
                f"model {bundle.name} builds on"
            )
