"""A model as one archive: the bundle's files, and perhaps each backbone's in a folder there."""

import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from uuid import uuid4

from apeqe_core.errors import ModelError
from apeqe_core.models.archives import open_archive
from apeqe_core.models.backbones import backbone_folder
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.manifest import MANIFEST_NAME, MAX_MANIFEST_BYTES, Manifest, read_manifest
from apeqe_core.models.vetting import vet_manifest


def pack(bundle: Bundle, path: Path) -> None:
    """Writes a zip archive, whole or not at all. Weights hardly compress, so it only stores."""
    manifest = bundle.manifest
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with zipfile.ZipFile(draft, "x", strict_timestamps=False) as archive:
            for name in (MANIFEST_NAME, *(file.name for file in manifest.files)):
                archive.write(bundle.folder / name, f"{bundle.name}/{name}")
            for name, spec in manifest.backbones.items():
                for file in spec.files:
                    own = backbone_folder(spec) / file.name
                    archive.write(own, f"{bundle.name}/{name}/{file.name}")
        draft.replace(path)
    except OSError as error:
        raise ModelError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)


def unpack(path: Path, folder: Path) -> None:
    """Fills an empty folder, if the archive holds what its manifest lists and nothing else."""
    with open_archive(path) as entries:
        root = _root(entries)
        if entries[root / MANIFEST_NAME].size > MAX_MANIFEST_BYTES:
            raise ModelError(f"{MANIFEST_NAME} is too large for a manifest")
        entries.pop(root / MANIFEST_NAME).copy_to(folder / MANIFEST_NAME)
        manifest = read_manifest(folder)
        vet_manifest(manifest)
        folders = {name.parent for name in entries}
        sizes = _listed_sizes(manifest, (n for n in manifest.backbones if root / n in folders))
        listed = {root / name: name for name in sizes}
        for name, entry in entries.items():
            if name not in listed:
                raise ModelError(f"{entry.name!r} is not listed in the manifest")
            if entry.size != (size := sizes[listed[name]]):
                raise ModelError(f"{name} has {entry.size:,} bytes, and the manifest says {size:,}")
        if missing := sorted(listed.keys() - entries.keys()):
            raise ModelError(f"{missing[0]} is missing")
        for name, entry in entries.items():
            target = folder / listed[name]
            target.parent.mkdir(exist_ok=True)
            entry.copy_to(target)


def _root(names: Iterable[PurePosixPath]) -> PurePosixPath:
    roots = [name.parent for name in names if name.name == MANIFEST_NAME]
    if not roots:
        raise ModelError(f"it holds no {MANIFEST_NAME}")
    return min(roots, key=lambda root: len(root.parts))


def _listed_sizes(manifest: Manifest, carried: Iterable[str]) -> dict[str, int]:
    sizes = {file.name: file.size for file in manifest.files}
    return sizes | {f"{n}/{f.name}": f.size for n in carried for f in manifest.backbones[n].files}
