"""Installing, verifying and removing bundles together with their backbones."""

from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.models import staging
from apeqe_core.models.backbones import backbone_folder, missing_bytes
from apeqe_core.models.catalogue import (
    SELF_TEST,
    SHIPPED_BUNDLES,
    Bundle,
    bundle_folders,
    installed_bundles,
    readable_bundles,
)
from apeqe_core.models.checksums import verify_files
from apeqe_core.models.manifest import MANIFEST_NAME
from apeqe_core.models.vetting import vet_manifest


def install_bundle(bundle: Bundle) -> Bundle:
    """Copies a bundle from its folder, so that it can be chosen by name or by language pair.

    One that equals a shipped bundle is not copied, or it would hide that one's next version.
    """
    for known in bundle_folders().values():
        if bundle.folder.resolve() == known.resolve():
            return Bundle(known, bundle.manifest)
    vet_manifest(bundle.manifest)
    verify_files(bundle.folder, bundle.manifest.files)
    folder = installed_bundles() / bundle.name
    for known_bundle in readable_bundles(include_hidden=True):
        is_shipped = known_bundle.folder.parent == SHIPPED_BUNDLES
        if is_shipped and known_bundle.manifest == bundle.manifest:
            staging.remove(folder)
            return known_bundle
    names = [MANIFEST_NAME, *(file.name for file in bundle.manifest.files)]
    with staging.exclusive(folder):
        staging.copy_in(folder, bundle.folder, names)
        verify_files(staging.stage(folder), bundle.manifest.files)
        staging.publish(folder, names)
    return Bundle(folder, bundle.manifest)


def require_files(bundle: Bundle) -> None:
    """The quick check: the bundle's own checksums, and the sizes of its backbones' files."""
    verify_files(bundle.folder, bundle.manifest.files)
    if spec := next(filter(missing_bytes, bundle.manifest.backbones.values()), None):
        raise ModelError(
            f"{spec.repository} is not installed: run apeqe models install {bundle.name}"
        )


def verify_bundle(bundle: Bundle) -> None:
    """Raises `ModelError` unless the bundle and its backbones have the manifest's checksums."""
    require_files(bundle)
    for spec in bundle.manifest.backbones.values():
        verify_files(backbone_folder(spec), spec.files)


def remove_bundle(name: str) -> list[Path]:
    """Returns the folders that were deleted. A shipped bundle stays, and loses its backbones.

    A backbone of an installed bundle stays if any other bundle builds on it. So does the encoder
    of an installed translator.
    """
    folder = bundle_folders().get(name)
    if folder is None:
        raise ModelError(f"there is no model {name!r}: see apeqe models list")
    backbones = {one.folder: one.backbone_folders for one in readable_bundles()}
    if folder.parent != installed_bundles():
        kept = (b.backbone_folders for b in readable_bundles() if SELF_TEST in b.manifest.scores)
        return _remove(backbones.get(folder, set()).difference(*kept))
    staging.remove(folder)
    return [folder, *remove_unneeded(backbones.get(folder, set()))]


def remove_unneeded(backbones: set[Path]) -> list[Path]:
    """Those of these backbones' folders that no bundle builds on."""
    needed = (one.backbone_folders for one in readable_bundles(include_hidden=True))
    return _remove(backbones.difference(*needed))


def _remove(folders: set[Path]) -> list[Path]:
    present = sorted(filter(Path.exists, folders))
    for folder in folders:
        staging.remove(folder)
    return present
