"""Installing, verifying and removing bundles together with their backbones."""

import re
import shutil
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.models import staging
from apeqe_core.models.backbones import backbone_folder
from apeqe_core.models.catalogue import (
    Bundle,
    bundle_folders,
    installed_bundles,
    readable_bundles,
)
from apeqe_core.models.checksums import verify_files
from apeqe_core.models.loading import require_files
from apeqe_core.models.manifest import MANIFEST_NAME


def install_bundle(bundle: Bundle) -> None:
    """Copies a bundle from its folder, so that it can be chosen by name or by language pair."""
    if bundle.folder.resolve() in (folder.resolve() for folder in bundle_folders().values()):
        return
    if not re.fullmatch(r"\w[\w.-]*", bundle.name):
        raise ModelError(f"{bundle.name!r} cannot be a model's name: use letters, digits and -")
    verify_files(bundle.folder, bundle.manifest.files)
    folder = installed_bundles() / bundle.name
    with staging.exclusive(folder):
        staged = staging.stage(folder)
        for name in (MANIFEST_NAME, *(file.name for file in bundle.manifest.files)):
            shutil.copyfile(bundle.folder / name, staged / name)
        staging.publish(folder)


def verify_bundle(bundle: Bundle) -> None:
    """Raises `ModelError` unless the bundle and its backbone have the manifest's checksums."""
    backbone = bundle.manifest.backbone
    require_files(bundle)
    verify_files(backbone_folder(backbone), backbone.files)


def remove_bundle(name: str) -> list[Path]:
    """Returns the folders that were deleted. A shipped bundle stays, and loses its backbone.

    The backbone of an installed bundle stays if any other bundle builds on it.
    """
    folder = bundle_folders().get(name)
    if folder is None:
        raise ModelError(f"there is no model {name!r}: see apeqe models list")
    backbones = {one.folder: backbone_folder(one.manifest.backbone) for one in readable_bundles()}
    own = backbones.get(folder)
    is_installed = folder.parent == installed_bundles()
    removed = [folder] if is_installed else []
    if is_installed:
        staging.remove(folder)
    needed = {backbone_folder(one.manifest.backbone) for one in readable_bundles()}
    if own and not (is_installed and own in needed):
        removed += [own] if own.exists() else []
        staging.remove(own)
    return removed
