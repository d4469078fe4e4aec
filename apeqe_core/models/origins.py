"""What the argument of `apeqe models install` names."""

import os.path
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit, urlunsplit

from apeqe_core.errors import ModelError
from apeqe_core.models.catalogue import bundle_folders
from apeqe_core.models.manifest import MANIFEST_NAME
from apeqe_core.models.vetting import REPOSITORY, REVISION

DEFAULT_REVISION = "main"

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_REPOSITORY = re.compile(rf"(?:hf:)?({REPOSITORY})(?:@({REVISION}))?")
_REPOSITORY_PAGE = re.compile(
    rf"https://(?:huggingface|hf)\.co/({REPOSITORY})(?:/tree/({REVISION}))?/?"
)


@dataclass(frozen=True)
class Folder:
    path: Path

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class Archive:
    path: Path

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class Repository:
    """A model's files, at the top of a repository on the Hugging Face hub."""

    name: str
    revision: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Url:
    """An archive on a web server."""

    address: str
    sha256: str | None

    def __str__(self) -> str:
        """Without the query, which may hold a secret."""
        return self.address.partition("?")[0]


Origin = Folder | Archive | Repository | Url


def parse_origin(text: str) -> Origin:
    """What is on this machine comes first, and what looks like a mistyped path is not sent off."""
    known = bundle_folders()
    if text in known:
        return Folder(known[text])
    if page := _REPOSITORY_PAGE.fullmatch(text):
        return Repository(page[1], page[2] or DEFAULT_REVISION)
    if re.match(r"\w\w+://", text):
        return _url(text)
    # Unlike Path's methods, these raise nothing for an unknown user or an overlong name.
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    if os.path.isfile(path):  # noqa: PTH113
        return Folder(path.parent) if path.name == MANIFEST_NAME else Archive(path)
    if os.path.isfile(path / MANIFEST_NAME):  # noqa: PTH113
        return Folder(path)
    if (named := _REPOSITORY.fullmatch(text)) and not _looks_like_a_path(text):
        return Repository(named[1], named[2] or DEFAULT_REVISION)
    raise ModelError(
        f"there is no model {text!r}: name one of those here ({', '.join(known) or 'none'}), "
        f"a language pair such as en-nl, a folder that holds a {MANIFEST_NAME} or a Marian model, "
        "an archive, a URL or hf:OWNER/REPOSITORY"
    )


def _looks_like_a_path(text: str) -> bool:
    if text.startswith("hf:"):
        return False
    return text.lower().endswith(_ARCHIVE_SUFFIXES) or os.path.lexists(text.partition("/")[0])


def _url(text: str) -> Url:
    try:
        parts = urlsplit(text)
        is_usable = parts.scheme in ("https", "http") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise ModelError("a model's URL must begin with https:// or http:// and name a host")
    if "@" in parts.netloc:
        raise ModelError("a model's URL cannot hold a password: download the archive yourself")
    pinned = re.fullmatch(r"sha256=([0-9a-f]{64})", parts.fragment.lower())
    if parts.fragment and not pinned:
        raise ModelError("after the # of a model's URL, write sha256= and 64 hexadecimal digits")
    path, query = (quote(part, safe="%/:?@!$&'()*+,;=") for part in (parts.path, parts.query))
    address = urlunsplit((parts.scheme, parts.netloc, path, query, ""))
    return Url(address, pinned[1] if pinned else None)
