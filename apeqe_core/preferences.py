"""Keeps what a user decides in an editor: words, terms, rules that are off, a job's set-up."""

import codecs
import re
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import tomlkit
from tomlkit.exceptions import TOMLKitError

from apeqe_core.folders import is_general, is_job_root
from apeqe_core.glossary.own_terms import append_term, own_glossary
from apeqe_core.pairs import Languages
from apeqe_core.paths import user_dir
from apeqe_core.project import (
    FORMAT_VERSION,
    PER_FILE,
    PROJECT_FILE,
    find_project_file,
    parse_settings,
    preferences_file,
    values_for,
)
from apeqe_core.settings import FILE_SETTINGS, Settings, SettingsError, setting_name
from apeqe_core.spans import OBJECT
from apeqe_core.windows import reachable
from apeqe_core.writing import write_whole

_OF_READING = ("source_lang", "target_lang", "only_lang", "columns")

_Table = MutableMapping[str, Any]


def bare_word(written: str) -> str:
    """Without an accelerator, a soft hyphen or a tag inside it."""
    return re.sub(f"[&_~\xad{OBJECT}]", "", written)


def add_word(file: Path, word: str) -> None:
    _change(file, "words", lambda words: [*words, bare_word(word)])


def switch_rule(file: Path, rule: str, is_on: bool) -> None:
    if not is_on:
        _change(file, "ignore", lambda names: [*names, rule])
    elif reachable(file).exists():
        _change(file, "ignore", lambda names: [name for name in names if name != rule])


def add_term(file: Path, languages: Languages, source: str, target: str, forbidden: str) -> None:
    """Into a glossary of the user's own, which the settings then name."""
    glossary = own_glossary(file, languages)
    with _editing(file) as document:
        append_term(glossary, languages, source, target, forbidden)
        _extend(document, "glossary", lambda names: [*names, glossary.name])


def choices_file(job: Path) -> Path:
    """Where a job's choices go: the `apeqe.toml` that it has, or should have.

    In a folder where any client's files land, none is made, and a file has its own in the data
    folder.
    """
    folder = job if job.is_dir() else job.parent
    project = find_project_file(job)
    if project and not is_general(project.parent):
        return project
    if not is_general(folder):
        roots = (each for each in (folder, *folder.parents) if not is_general(each))
        return next(filter(is_job_root, roots), folder) / PROJECT_FILE
    if job != folder and (file := preferences_file(job)):
        return file
    raise SettingsError(f"{job} is no one job's folder: move the job into a folder of its own")


def choose(job: Path, values: Mapping[str, object]) -> Path:
    """Keeps settings for a file or folder, by its absolute path. An empty one is taken out.

    How files are read holds for the job alone. The rest holds for its whole project.
    """
    file, earlier = choices_file(job), preferences_file(job)
    folder = file.parent
    name = job.relative_to(folder).as_posix() if file.name == PROJECT_FILE else "."
    with _editing(file) as document:
        if earlier and earlier != file and reachable(earlier).exists():
            _inherit(document, earlier, job, folder)
        for key, value in values.items():
            is_own = name != "." and (key in _OF_READING or is_general(folder))
            is_own |= _key(document.get(PER_FILE, {}).get(name, {}), key, "") != ""
            if value or not is_own or name in document.get(PER_FILE, {}):
                table = _table_for(document, name) if is_own else document
                _set(table, key, _portable(key, value, folder))
        written = {k: v for k, v in document.unwrap().items() if k != "version"}
        parse_settings(values_for(job, written, folder), folder)
    return file


def _inherit(document: tomlkit.TOMLDocument, earlier: Path, job: Path, folder: Path) -> None:
    """A new file hides the one that applied so far, so it starts with what that said."""
    written = {k: v for k, v in _read(earlier)[0].unwrap().items() if k != "version"}
    values = values_for(job, written, earlier.parent)
    settings = parse_settings(values, earlier.parent)
    for key, value in values.items():
        name = setting_name(key)
        is_place = name in (*FILE_SETTINGS, "model")
        document[key] = _portable(name, getattr(settings, name), folder) if is_place else value


def _portable(name: str, value: Any, folder: Path) -> object:
    """Files within the folder are named from there, so that it can be moved."""
    if name not in FILE_SETTINGS:
        return value
    paths = (p.relative_to(folder) if p.is_relative_to(folder) else p for p in map(Path, value))
    return [path.as_posix() for path in paths]


def _table_for(document: tomlkit.TOMLDocument, name: str) -> _Table:
    if PER_FILE not in document:
        document[PER_FILE] = tomlkit.table(is_super_table=True)
    tables = cast("_Table", document[PER_FILE])
    if name not in tables:
        tables[name] = tomlkit.table()
    return cast("_Table", tables[name])


def _set(table: _Table, name: str, value: object) -> None:
    key = _key(table, name, name)
    if isinstance(value, dict):
        (inline := tomlkit.inline_table()).update(value)
        value = inline
    if value in (None, "", []):
        table.pop(key, None)
    elif table.get(key) != value:
        table[key] = value


def _key(table: _Table, name: str, default: str) -> str:
    """The spelling that the file has for a setting."""
    keys = (key for key in table if key not in ("version", PER_FILE))
    return next((key for key in keys if setting_name(key) == name), default)


def _change(file: Path, name: str, change: Callable[[list[str]], list[str]]) -> None:
    with _editing(file) as document:
        _extend(document, name, change)


def _extend(
    document: tomlkit.TOMLDocument, name: str, change: Callable[[list[str]], list[str]]
) -> None:
    def parsed(value: object) -> list[str]:
        items = getattr(Settings().updated({key: value}), name)
        return [item.as_posix() if isinstance(item, Path) else item for item in items]

    key = _key(document, name, name)
    written = document.unwrap().get(key)
    old = parsed(written)
    new = parsed(list(dict.fromkeys(change(old))))
    if written == old and (array := document.get(key)):
        for item in set(old) - set(new):
            array.remove(item)
        array.extend(item for item in new if item not in old)
    elif new != old:
        document[key] = new


def _read(file: Path) -> tuple[tomlkit.TOMLDocument, bytes]:
    try:
        if file.is_relative_to(user_dir()):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        real = reachable(file)
        data = real.read_bytes() if real.exists() else f"version = {FORMAT_VERSION}\n".encode()
        return tomlkit.parse(data.decode("utf-8-sig").replace("\r\n", "\n")), data
    except (OSError, UnicodeDecodeError, TOMLKitError) as error:
        raise SettingsError(f"{file}: not changed, as it cannot be read: {error}") from None


@contextmanager
def _editing(file: Path) -> Iterator[tomlkit.TOMLDocument]:
    """Writes a settings file if that changes it, and leaves its comments and layout as they are."""
    document, data = _read(file)
    before = tomlkit.dumps(document)
    yield document
    if (text := tomlkit.dumps(document)) != before:
        mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        write_whole(file, mark + text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode())
