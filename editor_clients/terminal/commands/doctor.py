"""`apeqe doctor`. Its report is made to be passed on, so it names no job, memory or user."""

import os
import platform
import re
import secrets
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path
from typing import NamedTuple

from apeqe_core import __version__
from apeqe_core.checker import device_in_words
from apeqe_core.dictionaries.dictionary import NO_HUNSPELL
from apeqe_core.dictionaries.installed import installed_dictionaries
from apeqe_core.errors import ApeqeError
from apeqe_core.memory import StoreError, memory_names, open_memory
from apeqe_core.models.catalogue import SHIPPED_BUNDLES, bundle_folders, open_bundle
from apeqe_core.models.checksums import verify_files
from apeqe_core.models.libraries import missing_torch_message
from apeqe_core.models.offers import format_size
from apeqe_core.paths import model_dir, user_dir
from apeqe_core.project import find_project_file, project_settings
from apeqe_core.settings import Settings
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.exits import Exit
from editor_clients.terminal.results import counted

_MODEL_LIBRARIES = ("torch", "numpy", "safetensors", "sentencepiece", "tokenizers", "cryptography")
_VARIABLE = re.compile(r"(APEQE|HF|OMP|CUDA)_.*|.*_PROXY|DICPATH", re.IGNORECASE)
_ROOM_BYTES = 2 * 10**9


class Fact(NamedTuple):
    name: str
    value: str


class Problem(NamedTuple):
    message: str


_Report = Iterator[Fact | Problem]


def examine(terminal: Terminal) -> Exit:
    problems = []
    parts = _versions(), _device(), _models(), _spelling(), _folders(), _memories(), _settings()
    for line in (line for part in parts for line in part):
        if isinstance(line, Problem):
            problems.append(line.message)
        else:
            terminal.say(f"{line.name:<14}{_without_home(line.value)}")
    terminal.say("")
    for problem in problems:
        terminal.say(f"Wrong: {_without_home(problem)}")
    if not problems:
        terminal.say("Nothing is wrong.")
    return Exit.FINDINGS if problems else Exit.OK


def _versions() -> _Report:
    yield Fact("apeqe", __version__)
    yield Fact("Python", f"{platform.python_version()}, SQLite {sqlite3.sqlite_version}")
    yield Fact("System", f"{platform.platform()}, {counted(os.cpu_count() or 1, 'core')}")
    yield Fact("Output", sys.stdout.encoding)
    yield Fact("Server", shutil.which("apeqe-lsp") or "not on PATH, where editors look for it")
    names = (*_MODEL_LIBRARIES, "transformers", "chunspell", "pygls")
    yield Fact("Libraries", ", ".join(f"{name} {_version(name)}" for name in names))
    # Not their values, among which may be a proxy's password.
    variables = sorted(filter(_VARIABLE.fullmatch, os.environ))
    yield Fact("Variables set", ", ".join(variables) or "none")


def _version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "absent"


def _device() -> _Report:
    if message := missing_torch_message():
        yield Fact("Device", "none")
        yield Problem(f"only the rules run: {message}")
        return
    try:
        yield Fact("Device", device_in_words())
    except ApeqeError as error:
        yield Fact("Device", "none")
        yield Problem(str(error))
        return
    for name in _MODEL_LIBRARIES:
        try:
            import_module(name)
        except (ImportError, OSError) as error:
            yield Problem(f"{name} does not load ({error}): install apeqe anew")


def _models() -> _Report:
    states: dict[str, list[str]] = {"Models": [], "Not fetched": []}
    for name, folder in bundle_folders().items():
        try:
            bundle = open_bundle(name)
            verify_files(folder, bundle.manifest.files)
        except ApeqeError as error:
            what = "apeqe" if folder.parent == SHIPPED_BUNDLES else "it"
            yield Problem(f"the model {name} is damaged ({error}): install {what} anew")
            continue
        if missing := bundle.missing_bytes:
            states["Not fetched"].append(f"{name} ({format_size(missing)})")
        else:
            states["Models"].append(name)
    yield from (Fact(state, ", ".join(names) or "none") for state, names in states.items())


def _spelling() -> _Report:
    languages = sorted(installed_dictionaries())
    yield Fact("Spelling", ", ".join(languages) or "no dictionary; see apeqe dictionaries list")
    try:
        import_module("hunspell")
    except ImportError:
        yield Problem(NO_HUNSPELL)


def _folders() -> _Report:
    for name, folder, variable in (
        ("Model folder", model_dir(), "APEQE_MODEL_DIR"),
        ("User folder", user_dir(), "APEQE_USER_DIR"),
    ):
        nearest = next(filter(os.path.exists, (folder, *folder.absolute().parents)), folder)
        try:
            # Not by `tempfile`, which on Windows tries for hours where an access list refuses it.
            probe = nearest / f".apeqe-{secrets.token_hex(4)}.tmp"
            probe.touch()
            probe.unlink()
            free = shutil.disk_usage(nearest).free
        except OSError as error:
            yield Fact(name, str(folder))
            yield Problem(f"{folder} cannot be written ({error.strerror}): set {variable}")
            continue
        yield Fact(name, f"{folder}, {format_size(free)} free")
        if free < _ROOM_BYTES and folder == model_dir():
            yield Problem(f"the disk of {folder} has no room to download a model")


def _memories() -> _Report:
    names, unusable = memory_names(), 0
    for name in names:
        try:
            if memory := open_memory(Settings(memory=name)):
                memory.revision()
        except StoreError:
            unusable += 1
    yield Fact("Memories", str(len(names)))
    if unusable:
        yield Problem(f"{unusable} of the memories cannot be read: apeqe memory list says why")


def _settings() -> _Report:
    """An error in them may quote a client's words."""
    yield Fact("apeqe.toml", "one applies here" if find_project_file(Path()) else "none here")
    try:
        settings = project_settings(Path())
    except ApeqeError:
        yield Problem("the settings for this folder cannot be used: apeqe rules says why")
        return
    if missing := sum(not os.path.exists(path) for path in settings.files):  # noqa: PTH110
        yield Problem(f"apeqe.toml names {counted(missing, 'missing file')}: see apeqe check")


def _without_home(text: str) -> str:
    home = os.path.expanduser("~").rstrip(os.sep)  # noqa: PTH111 - there may be none.
    return text.replace(f"{home}{os.sep}", f"~{os.sep}") if home else text
