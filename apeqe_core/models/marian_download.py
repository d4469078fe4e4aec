"""Fetches a Marian model, for which no manifest says what to expect, and pins what came."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.models import hub, marian
from apeqe_core.models.checksums import sha256_of, size_of
from apeqe_core.models.delivery import NotOnHub, Watch
from apeqe_core.models.manifest import MANIFEST_NAME, BackboneSpec, RemoteFile
from apeqe_core.models.origins import DEFAULT_REVISION, Repository
from apeqe_core.models.vetting import MAX_BYTES


def fetch_description(origin: Repository, folder: Path) -> Repository:
    """All files but the weights. Returns the commit that they are from, if the hub names it."""
    try:
        commit = hub.commit_of(hub.address_of(origin.name, origin.revision, marian.CONFIG))
    except hub.DownloadError as error:
        if error.is_absent:
            raise NotOnHub(
                f"the hub has no public repository of that name with a {MANIFEST_NAME} or a "
                f"{marian.CONFIG} at {origin.revision} (HTTP {error.status})"
            ) from error
        raise
    pinned = Repository(origin.name, commit or origin.revision)
    _fetch_small(pinned, marian.CONFIG, folder)
    if not marian.is_marian(folder):
        raise ModelError("it is neither a model for apeqe nor a Marian translator")
    _fetch_small(pinned, marian.TOKENISER_CONFIG, folder)
    for name in marian.tokeniser_files(folder):
        _fetch_small(pinned, name, folder)
        if not size_of(folder / name):
            raise ModelError(f"{name} is missing")
    return pinned


def fetch_weights(origin: Repository, folder: Path, watch: Watch) -> None:
    with watch(origin.name, 0) as progress:
        for name in marian.WEIGHTS:
            try:
                for done, total in hub.fetch_unlisted(
                    hub.address_of(origin.name, origin.revision, name), folder / name, MAX_BYTES
                ):
                    progress(done, total)
                return
            except hub.DownloadError as error:
                _forget_if_absent(error, folder / name)


def pin(folder: Path, origin: Repository | None) -> BackboneSpec:
    """One that is not from the hub is named by its weights, as a folder's name is private."""
    weights = next((name for name in marian.WEIGHTS if size_of(folder / name)), None)
    if weights is None:
        raise ModelError(f"it has no weights: neither {' nor '.join(marian.WEIGHTS)}")
    optional = [marian.TOKENISER_CONFIG] if size_of(folder / marian.TOKENISER_CONFIG) else []
    files = _described(folder, [marian.CONFIG, *optional, *marian.tokeniser_files(folder), weights])
    origin = origin or Repository(f"local-marian-{files[-1].sha256[:12]}", DEFAULT_REVISION)
    return BackboneSpec(origin.name, origin.revision, files)


def _described(folder: Path, names: Sequence[str]) -> tuple[RemoteFile, ...]:
    try:
        return tuple(RemoteFile(n, size_of(folder / n), sha256_of(folder / n)) for n in names)
    except OSError as error:
        raise ModelError(f"cannot read {error.filename}: {error.strerror}") from error


def _fetch_small(origin: Repository, name: str, folder: Path) -> None:
    """Nothing is there afterwards if the repository lacks it."""
    path, address = folder / name, hub.address_of(origin.name, origin.revision, name)
    path.unlink(missing_ok=True)
    try:
        list(hub.fetch_unlisted(address, path, marian.MAX_SMALL_FILE_BYTES))
    except hub.DownloadError as error:
        _forget_if_absent(error, path)


def _forget_if_absent(error: hub.DownloadError, path: Path) -> None:
    if error.status != HTTPStatus.NOT_FOUND:
        raise error
    path.unlink(missing_ok=True)
