"""A file or folder on disk that the user has chosen as a job, shared by the server's clients."""

import hashlib
import os
from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from apeqe_core.checker import reading_options
from apeqe_core.errors import ApeqeError
from apeqe_core.job_files import UnreadFile, open_found
from apeqe_core.project import find_project_file, project_settings
from apeqe_core.settings import Settings, SettingsError
from apeqe_core.walking import walk
from apeqe_core.windows import reachable
from lsp_server.bilingual.shared_file import SharedFile, file_id

PREFIX_LENGTH = 11
MAX_FILES = 20_000
"""Of any kind. A folder with more is no one job's."""


class Options(NamedTuple):
    """What the command line has said of a job."""

    flags: Mapping[str, object] = {}
    encoding: str | None = None
    source: Path | None = None


class Found(NamedTuple):
    file: SharedFile
    settings: Settings
    project: Hashable
    """Equal for files that are checked alike, and together."""


class SharedJob:
    """Its methods wait for the disk."""

    def __init__(self, path: Path, options: Options, is_watched: bool = False) -> None:
        self.path = path
        self.options = options
        self.is_watched = is_watched
        self.is_folder = os.path.isdir(reachable(path))  # noqa: PTH112 - never raises.
        self.id = file_id(path) + "-watched" * is_watched
        self.sources: set[str] = set()
        """The real paths of the files that others are read with."""
        self._found: dict[Path, Found] = {}

    def paths(self) -> tuple[list[Path], list[UnreadFile]]:
        """The files that may be translations, and the folders that cannot be looked into."""
        if not self.is_folder:
            return [self.path], []
        errors: list[OSError] = []
        paths: dict[str, Path] = {}
        for path in walk(self.path, errors.append):
            paths.setdefault(os.path.realpath(path), path)
            if len(paths) > MAX_FILES:
                reason = f"holds more than {MAX_FILES:,} files; choose a folder inside it"
                return [], [UnreadFile(str(self.path), reason)]
        closed = [UnreadFile(str(e.filename), f"cannot be read: {e.strerror}") for e in errors]
        return list(paths.values()), closed

    def name_of(self, path: Path) -> str:
        inside = self.is_folder and path != self.path
        return path.relative_to(self.path).as_posix() if inside else path.name

    def prefix_of(self, path: Path) -> str:
        digest = hashlib.sha256(os.fsencode(self.name_of(path))).hexdigest()
        return f"{digest[: PREFIX_LENGTH - 1]}:" if self.is_folder else ""

    def settings_for(self, path: Path) -> Settings:
        return project_settings(path, self.options.flags)

    def open(self, path: Path) -> Found | UnreadFile | None:
        """None for a file in a folder that is no translation."""
        try:
            return self.read(path)
        except ApeqeError as error:
            return UnreadFile(str(path), str(error).removeprefix(f"{path}: "))

    def read(self, path: Path) -> Found | UnreadFile | None:
        """Raises `ApeqeError`. A file stays the same object for as long as it is read alike."""
        if known := self._found.get(path):
            known.file.read()
            try:
                settings = self.settings_for(path)
            except SettingsError:
                return known  # Its project says what is wrong, and work goes on.
            if _reading(settings) == _reading(known.settings):
                return self._keep(known.file, settings)
        _, encoding, source = self.options
        if not self.is_folder:
            settings = self.settings_for(path)
            options = reading_options(settings, encoding)
            return self._keep(SharedFile(path, options, source), settings)
        found = open_found(path, self.settings_for, encoding, self.sources)
        if not isinstance(found, tuple):
            return found
        opened, settings = found
        options = reading_options(settings, encoding)
        return self._keep(SharedFile(path, options, opened=opened), settings)

    def release(self) -> None:
        """Lets go of the files' texts, but for those that a client has open."""
        self._found = {}

    def _keep(self, file: SharedFile, settings: Settings) -> Found:
        checking = replace(settings, source_lang=None, target_lang=None, columns=None)
        found = Found(file, settings, (find_project_file(file.path), checking))
        self._found[file.path] = found
        return found


def _reading(settings: Settings) -> object:
    return reading_options(settings), settings.only_lang
