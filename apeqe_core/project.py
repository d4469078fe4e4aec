"""A project's settings: the nearest `apeqe.toml` at or above a file's folder.

Such a file may arrive in a client's folder, so it can only choose among what is already on this
machine. It names no place to write to, and nothing that would have to be fetched.
"""

import hashlib
import os
import re
import stat
import tomllib
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.folders import is_general, is_job_root
from apeqe_core.models.catalogue import bundle_folders, open_bundle
from apeqe_core.paths import job_file, memory_file
from apeqe_core.settings import FILE_SETTINGS, Settings, SettingsError, memory_switch, setting_name
from apeqe_core.windows import reachable

PROJECT_FILE = "apeqe.toml"
FORMAT_VERSION = 1
PER_FILE = "files"
_ADDED = ("ignore", "words")
_MAX_BYTES = 2**20
_REMOTE = re.compile(r"[/\\]{2}|[/\\]\?|[A-Za-z][A-Za-z0-9+.-]+://")
"""An address, or a Windows network path, which would be contacted by a mere look at it."""


def find_project_file(file_path: Path) -> Path | None:
    """`file_path` need not exist. A folder counts as its own folder."""
    path = Path(os.path.normpath(file_path.absolute()))
    candidates = (folder / PROJECT_FILE for folder in (path, *path.parents))
    return next((candidate for candidate in candidates if _state(candidate)), None)


def preferences_file(file_path: Path, job: Callable[[], str | None] | None = None) -> Path | None:
    """The project's file. Without one, the job's own in the data folder, which may not exist yet.

    Nothing is added to a client's folder, and no client's choices hold for another.
    """
    if project := find_project_file(file_path):
        return project
    name = job() if job else usual_memory(file_path)
    return job_file(name) if name else None


def project_settings(
    file_path: Path,
    explicit: Mapping[str, object] | None = None,
    unnamed: Callable[[], str | None] | None = None,
) -> Settings:
    """The settings for a file: the defaults, under its project's, under the explicit ones.

    `explicit` holds the flags or editor settings that the user gave, as `Settings.updated` takes
    them. A null or empty one outranks nothing. Where nothing names a memory, `unnamed` gives it,
    or else `usual_memory`. `ignore` and `words` add to the project's; `select` clears its `ignore`.
    """
    given = {k: v for k, v in (explicit or {}).items() if v not in (None, "", [], ())}
    settings, values = Settings(), {}
    usual = cache(unnamed or partial(usual_memory, file_path))
    if (path := preferences_file(file_path, usual)) and _state(path):
        outranked = set(map(setting_name, given))
        if memory_switch(_memory_choice(given)):
            outranked.remove("memory")
        outranked = outranked - {*_ADDED} | ({"ignore"} if "select" in outranked else set())
        try:
            written = values_for(file_path, _read(path), path.parent)
            values = {k: v for k, v in written.items() if setting_name(k) not in outranked}
            settings = parse_settings(values, path.parent)
        except SettingsError as error:
            raise SettingsError(f"{path}: {error}") from None
    named, choice = settings.memory, _memory_choice(values | given)
    own, settings = settings, settings.updated(given)
    ignore, words = (tuple(dict.fromkeys(getattr(own, k) + getattr(settings, k))) for k in _ADDED)
    settings = replace(settings, ignore=ignore, words=words)
    if choice is None or memory_switch(choice):
        return replace(settings, memory=named or usual())
    return settings


def usual_memory(path: Path) -> str | None:
    """The memory of a file or folder for which none was chosen.

    It is the project's, or else the repository's, or else the folder's. But the nearest of these
    that has learnt something goes first, so that a new project file or repository hides nothing.
    In a folder where any client's files land, each file has its own, and the folder has none.
    """
    is_folder = os.path.isdir(reachable(path))  # noqa: PTH112 - `is_dir` raises in a closed folder.
    here = Path(os.path.realpath(path if is_folder else path.parent))
    folders = [folder for folder in (here, *here.parents) if not is_general(folder)]
    root = next(filter(is_job_root, folders), None)
    scopes = [folder for folder in folders if folder == root or _state(folder / PROJECT_FILE)]
    own = _name(here) if here in folders else None if is_folder else _name(here / path.name)
    names = (_named_in(scope / PROJECT_FILE) or _name(scope) for scope in scopes)
    in_use = (name for name in chain([own], names) if name and _state(memory_file(name)))
    return next(in_use, _name(scopes[0]) if scopes else own)


def settings_stamp(file_path: Path | None, settings: Settings, job: str | None = None) -> Hashable:
    """Changes when the file's project file, or a file of `settings`, comes, goes or changes.

    It reads no file, so it can be asked at every edit.
    """
    project = preferences_file(file_path, lambda: job) if file_path else None
    return tuple((path, _state(path)) for path in (project, *settings.files) if path)


def _state(path: Path) -> tuple[int, ...] | None:
    """None for all but a regular file."""
    try:
        found = reachable(path).stat()
    except (OSError, ValueError):
        return None
    state = (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
    return state if stat.S_ISREG(found.st_mode) else None


def _read(path: Path) -> dict[str, object]:
    try:
        with reachable(path).open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise SettingsError("is larger than the limit of 1 MB")
        values = tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"cannot be read: {error.strerror or error}") from None
    except UnicodeDecodeError:
        raise SettingsError("is not in UTF-8, as TOML must be") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"is not valid TOML: {error}") from None
    version = values.pop("version", FORMAT_VERSION)
    if type(version) is not int or version < 1:
        raise SettingsError(f"version must be a whole number from 1, not {version!r}")
    if version > FORMAT_VERSION:
        raise SettingsError(
            f"has version {version}, and this apeqe reads up to {FORMAT_VERSION}: upgrade apeqe"
        )
    return values


def values_for(file_path: Path, values: Mapping[str, object], folder: Path) -> dict[str, object]:
    """With those of each table under `files` that names the file, or a folder above it."""
    chosen = dict(values)
    tables = chosen.pop(PER_FILE, {})
    if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
        raise SettingsError(f'{PER_FILE} must hold tables, such as [{PER_FILE}."menu.xlsx"]')
    file = Path(os.path.normpath(file_path.absolute()))
    for name in sorted(tables, key=len):
        if file.is_relative_to(folder / name):
            names = set(map(setting_name, tables[name]))
            chosen = {k: v for k, v in chosen.items() if setting_name(k) not in names}
            chosen |= tables[name]
    return chosen


def parse_settings(values: Mapping[str, object], folder: Path) -> Settings:
    """Those of a settings file in `folder`."""
    for key, value in values.items():
        for item in value if isinstance(value, list) else [value]:
            is_place = setting_name(key) in (*FILE_SETTINGS, "model")
            if is_place and isinstance(item, str) and _REMOTE.match(item):
                raise SettingsError(f"{key} must be on this machine, not {item!r}")
    settings = Settings().updated(values)
    files = {name: [folder / path for path in getattr(settings, name)] for name in FILE_SETTINGS}
    model = settings.model and _model_at_hand(settings.model, folder)
    return replace(settings.updated(files), model=model)


def _memory_choice(values: Mapping[str, object]) -> object:
    chosen = [value for key, value in values.items() if setting_name(key) == "memory"]
    return chosen[-1] if chosen and chosen[-1] != "" else None


def _named_in(project_file: Path) -> str | None:
    try:
        values = _read(project_file) if _state(project_file) else {}
        return Settings().updated({"memory": _memory_choice(values)}).memory
    except SettingsError:
        return None


def _name(job: Path) -> str:
    """Named after the job's folder or file, and different for two of one name."""
    words = re.findall(r"[^\W_]+", job.name.lower()[:40]) or ["project"]
    return "-".join([*words, hashlib.sha256(os.fsencode(job)).hexdigest()[:8]])


def _model_at_hand(model: str, folder: Path) -> str:
    chosen = model if model in bundle_folders() else str(folder / model)
    try:
        bundle = open_bundle(chosen)
    except ModelError as error:
        raise SettingsError(f"model: {error}") from None
    if bundle.missing_bytes:
        raise SettingsError(
            f"model {model!r} needs a download, which a project file cannot start: "
            f"if you trust it, run apeqe models install {chosen}"
        )
    return chosen
