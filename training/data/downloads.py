"""Openly licensed corpora, by name. Debian's and Python's packages come through apt-get and pip.

A checksum covers the files that are taken out, so it outlasts a rebuild of their package.
"""

import hashlib
import io
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from apeqe_core.errors import ApeqeError
from apeqe_core.models import staging
from apeqe_core.models.hub import DownloadError, fetch_unlisted
from apeqe_core.records import parse_record
from training.progress import downloading

INDEX = Path(__file__).with_name("downloads.toml")
_MOST_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Download:
    path: str
    """Where it goes below the data folder, as recipes name it."""
    terms: str
    archives: tuple[str, ...]
    """Each is the URL of a zip or tar archive, or `apt:PACKAGE`, or `pip:REQUIREMENT`."""
    files: tuple[str, ...]
    """Patterns of the files to take."""
    sha256: str
    keep: int = 0
    """How many of a file's last path components it keeps. With 0, all after `below`."""
    below: str = ""


@dataclass(frozen=True)
class _Index:
    corpora: dict[str, Download]


def read_index(path: Path = INDEX) -> dict[str, Download]:
    try:
        return parse_record(_Index, tomllib.loads(path.read_text(encoding="utf-8"))).corpora
    except ValueError as error:
        raise ApeqeError(f"{path}: {error}") from error


def download(name: str, corpus: Download, data: Path) -> Path:
    """The corpus's folder, which appears whole or not at all. One that is there is left alone."""
    folder = data / corpus.path
    with staging.exclusive(folder):
        if folder.exists():
            return folder
        try:
            files = dict(item for one in corpus.archives for item in _take(one, corpus))
        except (DownloadError, tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
            raise ApeqeError(f"cannot download {name}: {error}") from error
        if digest(files) != corpus.sha256:
            raise ApeqeError(f"{name} has the checksum {digest(files)}, not {corpus.sha256}")
        for place, content in files.items():
            path = staging.stage(folder) / place
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        staging.publish(folder, {place.parts[0] for place in files})
    return folder


def digest(files: Mapping[PurePosixPath, bytes]) -> str:
    """Of what `sha256sum` prints for the files, in the order of their paths."""
    lines = (f"{hashlib.sha256(files[p]).hexdigest()}  {p}\n" for p in sorted(files, key=str))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _take(archive: str, corpus: Download) -> Iterator[tuple[PurePosixPath, bytes]]:
    for name, content in _members(_fetch(archive)):
        if any(fnmatchcase(name, pattern) for pattern in corpus.files):
            parts = PurePosixPath(name.removeprefix(corpus.below)).parts[-corpus.keep :]
            if ".." in parts or "/" in parts:
                raise DownloadError(f"{name} would lie outside its folder")
            yield PurePosixPath(*parts), content


def _members(archive: bytes) -> Iterator[tuple[str, bytes]]:
    if archive.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            files = (one for one in zipped.infolist() if not one.is_dir())
            yield from ((one.filename, zipped.read(one)) for one in files)
        return
    with tarfile.open(fileobj=io.BytesIO(archive)) as tarred:
        for member in tarred:
            if member.isfile() and (content := tarred.extractfile(member)):
                yield member.name.removeprefix("./"), content.read()


def _fetch(archive: str) -> bytes:
    scheme, _, package = archive.partition(":")
    with TemporaryDirectory() as scratch:
        if scheme == "apt":
            _run(scratch, "apt-get", "download", "--", package)
            return _run(scratch, "dpkg-deb", "--fsys-tarfile", str(next(Path(scratch).iterdir())))
        if scheme == "pip":
            pip = sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"
            _run(scratch, *pip, "--", package)
            return next(Path(scratch).iterdir()).read_bytes()
        path = Path(scratch, "archive")
        with downloading(archive.rpartition("/")[2]) as progress:
            for done, total in fetch_unlisted(archive, path, _MOST_BYTES):
                progress(done, total)
        return path.read_bytes()


def _run(folder: str, *command: str) -> bytes:
    try:
        return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
    except FileNotFoundError as error:
        raise DownloadError(f"it needs {command[0]}, which is not installed") from error
    except subprocess.CalledProcessError as error:
        raise DownloadError(error.stderr.decode(errors="replace").strip()) from error
