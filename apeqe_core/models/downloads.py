"""Brings a backbone into the model folder: downloaded, or copied from another folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.models import staging
from apeqe_core.models.backbones import backbone_folder, is_intact, missing_bytes
from apeqe_core.models.catalogue import Bundle, installed_bundles, readable_bundles
from apeqe_core.models.checksums import verify_files
from apeqe_core.models.manifest import BackboneSpec
from apeqe_core.models.vetting import vet_backbone
from apeqe_core.reviewer import ShouldStop, never

Progress = Callable[[int, int], None]
"""Takes the bytes that are there, and the bytes in all."""


def download_missing(bundle: Bundle, progress: Progress = lambda done, total: None) -> None:
    """All backbones that the bundle lacks, as one download."""
    total = bundle.missing_bytes

    def report(before: int, done: int, _: int) -> None:
        progress(before + done, total)

    for spec in bundle.manifest.backbones.values():
        download_backbone(spec, partial(report, total - bundle.missing_bytes))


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
            users = (
                one.name for one in readable_bundles() if spec in one.manifest.backbones.values()
            )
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
        bundle: set(own.files)
        for bundle in readable_bundles(include_hidden=True)
        for own in bundle.manifest.backbones.values()
        if backbone_folder(own).name.casefold() == name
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
