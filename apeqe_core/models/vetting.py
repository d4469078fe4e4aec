"""What a manifest must satisfy before its words become paths and addresses."""

import re
from collections.abc import Sequence

from apeqe_core.errors import ModelError
from apeqe_core.models.manifest import MANIFEST_NAME, BackboneSpec, Manifest, RemoteFile

MAX_BYTES = 16_000_000_000
"""For an archive, a bundle or a backbone."""
MAX_FILES = 500

_WORD = r"\w[\w.-]{0,95}"
REPOSITORY = rf"{_WORD}/{_WORD}"
REVISION = rf"{_WORD}(?:/{_WORD}){{0,4}}"
_FILE_NAME = r"\w[\w.+ -]{0,119}"
_UNFIT_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*[. ]", re.IGNORECASE)


def vet_manifest(manifest: Manifest) -> None:
    if not _fits(_WORD, manifest.name):
        raise ModelError(f"{manifest.name!r} cannot be a model's name: use letters, digits and -")
    extractors = manifest.member_estimator.extractors if manifest.member_estimator else ()
    adapters = [own.adapter for own in extractors if own.adapter is not None]
    for name in (*adapters, *(member.name for member in manifest.members)):
        if not re.fullmatch(_FILE_NAME, name):
            raise ModelError(f"{name!r} cannot be a member's name")
    for name, spec in manifest.backbones.items():
        if not _fits("[a-z0-9][a-z0-9-]{0,39}", name):
            raise ModelError(f"{name!r} cannot be a backbone's name: use a to z, digits and -")
        vet_backbone(spec)
    _vet_files(manifest.name, manifest.files, taken=(MANIFEST_NAME, *manifest.backbones))


def vet_backbone(spec: BackboneSpec) -> None:
    if not _fits(f"{REPOSITORY}|{_WORD}", spec.repository):
        raise ModelError(f"{spec.repository!r} cannot be a backbone's repository")
    if not re.fullmatch(REVISION, spec.revision):
        raise ModelError(f"{spec.revision!r} cannot be a revision of {spec.repository}")
    _vet_files(spec.repository, spec.files)


def _vet_files(owner: str, files: Sequence[RemoteFile], taken: Sequence[str] = ()) -> None:
    if not 0 < len(files) <= MAX_FILES:
        raise ModelError(f"{owner} lists {len(files)} files")
    # Some file systems take two names that differ in case for one.
    seen = set(taken)
    for file in files:
        if not _fits(_FILE_NAME, file.name) or file.name.casefold() in seen:
            raise ModelError(f"{file.name!r} cannot be the name of a file of {owner}")
        if file.size < 1 or not re.fullmatch(r"[0-9a-f]{64}", file.sha256):
            raise ModelError(f"{file.name} of {owner} has an impossible size or checksum")
        seen.add(file.name.casefold())
    if sum(file.size for file in files) > MAX_BYTES:
        raise ModelError(f"{owner} is larger than {MAX_BYTES:,} bytes")


def _fits(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, name)) and not _UNFIT_ON_WINDOWS.fullmatch(name)
