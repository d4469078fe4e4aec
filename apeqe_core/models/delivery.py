"""Brings a bundle from its origin into a folder and checks it, before anything is installed."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.models import hub, staging
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.checksums import sha256_of, verify_files
from apeqe_core.models.downloads import Progress
from apeqe_core.models.manifest import (
    MANIFEST_NAME,
    MAX_MANIFEST_BYTES,
    BackboneSpec,
    read_manifest,
)
from apeqe_core.models.origins import Archive, Folder, Origin, Repository, Url
from apeqe_core.models.packing import unpack
from apeqe_core.models.vetting import MAX_BYTES, vet_manifest
from apeqe_core.paths import model_dir

Watch = Callable[[str, int], AbstractContextManager[Progress]]
"""Told of each download: what it is, and its size or 0."""


def unwatched(what: str, size: int) -> AbstractContextManager[Progress]:
    return nullcontext(lambda done, total: None)


class NotOnHub(ModelError):
    """The hub has no such repository, or it lacks the file that describes a model."""


@contextmanager
def delivered(origin: Origin, watch: Watch = unwatched) -> Iterator[Bundle]:
    """The bundle, sound and intact."""
    if isinstance(origin, Folder):
        with refusing(origin, origin.path):
            bundle = _checked(origin.path)
        yield bundle
        return
    with incoming(origin) as scratch:
        folder = scratch / "bundle"
        with refusing(origin, folder):
            _gather(origin, folder, watch)
            bundle = _checked(folder)
        yield bundle


@contextmanager
def incoming(origin: Origin, kind: str = "") -> Iterator[Path]:
    """A folder to fetch into. Of what is put there, only an unfinished download stays.

    Each `kind` of thing that is sought at an origin has its own.
    """
    key = hashlib.sha256((kind + ascii(origin)).encode()).hexdigest()[:16]
    place = model_dir() / "incoming" / key
    with staging.exclusive(place):
        scratch, can_resume = staging.stage(place), False
        try:
            yield scratch
        except hub.DownloadError as error:
            can_resume = True
            raise ModelError(
                f"cannot download {origin}: {error}. Try again, or fetch it in another way and "
                "run: apeqe models install PATH"
            ) from error
        except KeyboardInterrupt:
            can_resume = not isinstance(origin, Archive)
            raise
        finally:
            if not can_resume:
                shutil.rmtree(scratch, ignore_errors=True)


def carried_backbone(bundle: Bundle, name: str) -> Path | None:
    folder = bundle.folder / name
    return folder if folder.is_dir() else None


@contextmanager
def refusing(origin: Origin, folder: Path) -> Iterator[None]:
    """Words a fault by what the user named, and not by the folder where it was found."""
    try:
        yield
    except ModelError as error:
        cause = str(error)
        if folder.name:
            inside = str(folder / "x").removesuffix("x")
            cause = cause.replace(inside, "").replace(f"{folder} is a model", "it is a model")
        raise type(error)(f"refused {origin}: {cause}") from error


def _checked(folder: Path) -> Bundle:
    bundle = Bundle(folder, read_manifest(folder))
    vet_manifest(bundle.manifest)
    verify_files(folder, bundle.manifest.files)
    for name, spec in bundle.manifest.backbones.items():
        if carried := carried_backbone(bundle, name):
            verify_files(carried, spec.files)
    return bundle


def _gather(origin: Archive | Repository | Url, folder: Path, watch: Watch) -> None:
    if isinstance(origin, Repository):
        folder.mkdir(exist_ok=True)
        _download_repository(origin, folder, watch)
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if isinstance(origin, Archive):
        unpack(origin.path, folder)
        return
    archive = folder.with_name("archive")
    with watch(str(origin), 0) as progress:
        for done, total in hub.fetch_unlisted(origin.address, archive, MAX_BYTES):
            progress(done, total)
    if origin.sha256 and sha256_of(archive) != origin.sha256:
        raise ModelError("the archive does not have the checksum that its URL gives")
    unpack(archive, folder)
    archive.unlink()


def _download_repository(origin: Repository, folder: Path, watch: Watch) -> None:
    path = folder / MANIFEST_NAME
    path.unlink(missing_ok=True)
    address = hub.address_of(origin.name, origin.revision, MANIFEST_NAME)
    try:
        list(hub.fetch_unlisted(address, path, MAX_MANIFEST_BYTES))
    except hub.DownloadError as error:
        if error.is_absent:
            raise NotOnHub(
                f"the hub has no public repository of that name with a {MANIFEST_NAME} "
                f"at {origin.revision} (HTTP {error.status})"
            ) from error
        raise
    manifest = read_manifest(folder)
    vet_manifest(manifest)
    own = BackboneSpec(origin.name, origin.revision, manifest.files)
    total = sum(file.size for file in own.files)
    with watch(origin.name, total) as progress:
        for done in hub.fetch_all(own, folder):
            progress(done, total)
