"""Fetches LibreOffice's dictionaries, which `pinned.json` names by their checksums."""

import json
import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from apeqe_core.dictionaries.installed import choose, download_folder
from apeqe_core.errors import ApeqeError
from apeqe_core.models import staging
from apeqe_core.models.checksums import verify_files
from apeqe_core.models.downloads import Progress
from apeqe_core.models.manifest import RemoteFile

_RELEASE = "libreoffice-7.5.0.3"
_ADDRESS = f"https://raw.githubusercontent.com/LibreOffice/dictionaries/{_RELEASE}"


@dataclass(frozen=True)
class Offer:
    language: str
    folder: str
    """In LibreOffice's repository."""
    files: tuple[RemoteFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def terms(self) -> str:
        """Where its authors and its licence are named."""
        project = self.folder.partition("/")[0]
        return f"https://github.com/LibreOffice/dictionaries/tree/{_RELEASE}/{project}"

    @property
    def is_downloaded(self) -> bool:
        try:
            verify_files(download_folder() / self.language, self.files)
        except ApeqeError:
            return False
        return True


@cache
def offers() -> dict[str, Offer]:
    pinned = json.loads(files(__package__).joinpath("pinned.json").read_bytes())
    return {
        language: Offer(language, folder, tuple(RemoteFile(*file) for file in listed))
        for language, (folder, *listed) in pinned.items()
    }


def offers_for(language: str) -> list[Offer]:
    return choose(language, offers())


def download_dictionary(offer: Offer, progress: Progress = lambda done, total: None) -> None:
    """Goes on from where an earlier attempt stopped."""
    from apeqe_core.models.hub import DownloadError, fetch_files

    address = (os.environ.get("APEQE_DICTIONARY_URL") or _ADDRESS).rstrip("/")
    addresses = {file: f"{address}/{offer.folder}/{file.name}" for file in offer.files}
    folder, names = download_folder() / offer.language, [file.name for file in offer.files]
    with staging.exclusive(folder):
        try:
            for done in fetch_files(addresses, staging.stage(folder)):
                progress(done, offer.size)
        except DownloadError as error:
            raise ApeqeError(
                f"cannot download the dictionary for {offer.language}: {error}. Try again, or put "
                f"{' and '.join(names)} in {folder}"
            ) from error
        staging.publish(folder, names)


def remove_dictionary(offer: Offer) -> bool:
    """False if it was not there. Those of other programs are never touched."""
    folder = download_folder() / offer.language
    if was_there := folder.exists():
        staging.remove(folder)
    return was_there
