"""What a user may choose, with every default. The command line and the server share it."""

import dataclasses
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Device, ReviewOptions, Sensitivity, Tagger
from apeqe_core.rules.options import UserPattern

if TYPE_CHECKING:
    from apeqe_core.formats.column_choice import ColumnChoice

_LANGUAGE_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_@][A-Za-z0-9]{1,10})*")
_MEMORY_NAME = re.compile(r"[^\W_](?:[\w.-]{0,62}[^\W_])?")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")
_OFF = re.compile(r"off|false|no|none|null|nil|never|disabled?|no[-_]?memory|0|aus|nein|non")
_ON = re.compile(r"on|true|yes|auto|enabled?|1")

FILE_SETTINGS = ("glossary", "word_list", "dictionary", "tm", "baseline")


class SettingsError(ApeqeError):
    """A setting is unknown, or its value is not allowed."""


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, slots=True)
class Settings:
    source_lang: str | None = None
    target_lang: str | None = None
    only_lang: str | None = None
    """In a folder, the translations into any other language are passed over."""
    columns: "ColumnChoice | None" = None
    model: str | None = None
    """A bundle's name or folder. Without it, the language pair chooses."""
    all: bool = False
    """Whether locked and signed-off segments are checked too."""
    sensitivity: Sensitivity = Sensitivity.NORMAL
    tagger: Tagger = Tagger.ESTIMATOR
    device: Device = Device.AUTO
    glossary: tuple[Path, ...] = ()
    memory: str | None = None
    """The name of the job's or client's memory, fit for a file name. With None, there is none."""
    cache: bool = True
    """Whether the model's answers are kept on disk, and looked up there."""
    no_model: bool = False
    no_suggestions: bool = False
    tm: tuple[Path, ...] = ()
    baseline: tuple[Path, ...] = ()
    fail_on: FailOn = FailOn.WARNING
    select: tuple[str, ...] = ()
    """Rules and kinds to run instead of the default ones, as `rules/selection.py` reads them."""
    ignore: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    word_list: tuple[Path, ...] = ()
    dictionary: tuple[Path, ...] = ()
    """Hunspell's `.dic` files, instead of the installed ones."""
    do_not_translate: tuple[str, ...] = ()
    patterns: tuple[UserPattern, ...] = ()
    sources: tuple[tuple[str, str], ...] = ()
    """Patterns for the paths of translations, each with that of their source."""
    reading_speed: int | None = None
    line_length: int | None = None
    line_count: int | None = None
    """Limits for subtitles."""

    @property
    def files(self) -> tuple[Path, ...]:
        """All that are read beside the job."""
        return tuple(path for name in FILE_SETTINGS for path in getattr(self, name))

    @property
    def review_options(self) -> ReviewOptions:
        return ReviewOptions(self.sensitivity, self.tagger)

    def updated(self, values: Mapping[str, object]) -> "Settings":
        """A copy with the given JSON values. Null or an empty string means the default.

        `source_lang`, `source-lang` and `sourceLang` name the same setting. `glossary` is a
        path or a list of paths. `memory` is a name, or a switch (see `memory_switch`). Which memory
        is switched on depends on the file, so that is left to `project_settings`.
        """
        changes: dict[str, Any] = {}
        for key, value in values.items():
            name = setting_name(key)
            try:
                changes[name] = _parsed(name, _DEFAULTS[name], value)
            except SettingsError as error:
                raise SettingsError(f"{key}: {error}") from None
            except ValueError as error:
                raise SettingsError(f"{key} must be {error}, not {value!r}") from None
        return dataclasses.replace(self, **changes)


_DEFAULTS = {field.name: field.default for field in dataclasses.fields(Settings)}


def setting_name(key: str) -> str:
    """The field of `Settings` that a key names, in any spelling."""
    for name in _DEFAULTS:
        if _folded(name) == _folded(key):
            return name
    raise SettingsError(f"there is no setting {key!r}")


def memory_switch(value: object) -> bool | None:
    """True or false, however it is spelt. None for any other value, such as a name."""
    word = str(value).strip().lower() if isinstance(value, str | int) else ""
    return True if _ON.fullmatch(word) else False if _OFF.fullmatch(word) else None


def _folded(key: str) -> str:
    return re.sub("[-_]", "", key).lower()


def _parsed(name: str, default: object, value: object) -> object:
    """Raises `ValueError` with a description of what is allowed."""
    if value is None or value == "":
        return default
    if name in _PARSERS:
        return _PARSERS[name](value)
    if isinstance(default, StrEnum):
        choices = list(type(default))
        if value not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return type(default)(str(value))
    if isinstance(default, bool):
        if not isinstance(value, bool):
            raise ValueError("true or false")
    elif name.endswith("_lang"):
        if not (isinstance(value, str) and _LANGUAGE_CODE.fullmatch(value)):
            raise ValueError("a language code such as de or pt-BR")
    elif not isinstance(value, str):
        raise ValueError("text")
    return value


def _paths(value: object) -> tuple[Path, ...]:
    paths = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(path, str | Path) and "\0" not in str(path) for path in paths):
        raise ValueError("a file or a list of files")
    try:
        return tuple(Path(str(path)).expanduser() for path in paths if path)
    except RuntimeError:
        raise ValueError("a path whose home folder exists") from None


def _memory_name(value: object) -> str | None:
    if memory_switch(value) is not None:
        return None
    # One name must mean one file, on file systems that ignore case and on those that do not.
    name = unicodedata.normalize("NFC", value).lower() if isinstance(value, str) else ""
    if not _MEMORY_NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise ValueError("off, or a name of up to 64 letters and digits, with - _ . between them")
    return name


def _texts(value: object) -> tuple[str, ...]:
    texts = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("a list of texts")
    return tuple(filter(None, (unicodedata.normalize("NFC", str(text).strip()) for text in texts)))


def _selectors(value: object) -> tuple[str, ...]:
    from apeqe_core.rules.selection import check_selector

    selectors = " ".join(_texts(value)).replace(",", " ").replace("_", "-").lower().split()
    try:
        for selector in selectors:
            check_selector(selector)
    except ValueError as error:
        raise SettingsError(str(error)) from None
    return tuple(dict.fromkeys(selectors))


def _patterns(value: object) -> tuple[UserPattern, ...]:
    import regex

    from apeqe_core.records import parse_record

    if not isinstance(value, list):
        raise ValueError("tables, each under [[patterns]]")
    patterns = []
    for number, table in enumerate(value, 1):
        try:
            patterns.append(pattern := parse_record(UserPattern, table))
            regex.compile(pattern.source)
            regex.compile(pattern.target)
        except (ValueError, RecursionError, regex.error) as error:
            raise SettingsError(f"number {number}: {error}") from None
    return tuple(patterns)


def _columns(value: object) -> "ColumnChoice":
    from apeqe_core.formats.column_choice import ColumnChoice
    from apeqe_core.records import parse_record

    if isinstance(value, ColumnChoice):
        return value
    if not isinstance(value, dict):
        raise ValueError('a table such as {source = "B", target = "C"}')
    try:
        return parse_record(ColumnChoice, value)
    except ValueError as error:
        raise SettingsError(str(error)) from None


def _sources(value: object) -> tuple[tuple[str, str], ...]:
    """They stand for the ends of paths, and so cannot lead to another folder or machine."""
    if not isinstance(value, Mapping) or not all(isinstance(each, str) for each in value.values()):
        raise ValueError('a table such as {"texts/{lang}/*.json" = "texts/master/*.json"}')
    patterns = [
        [path.replace("\\", "/").removeprefix("./") for path in each] for each in value.items()
    ]
    for translations, source in patterns:
        if any(re.search(r"^/|:|(?<![^/])\.\./", path) for path in (translations, source)):
            raise SettingsError(f"{translations!r} and its source must be relative, without ..")
        if translations.count("{lang}") != 1 or "{lang}" in source:
            raise SettingsError(f"{translations!r} needs {{lang}} once, and its source not at all")
        if re.findall(r"\*\*/|\*", translations) != re.findall(r"\*\*/|\*", source):
            raise SettingsError(f"{translations!r} and its source need the same * and **/")
    return tuple((translations, source) for translations, source in patterns)


def _limit(value: object) -> int:
    if type(value) is not int or value < 1:
        raise ValueError("a whole number from 1")
    return value


_PARSERS: dict[str, Callable[[object], object]] = {
    **dict.fromkeys(FILE_SETTINGS, _paths),
    "memory": _memory_name,
    "select": _selectors,
    "ignore": _selectors,
    "words": _texts,
    "do_not_translate": _texts,
    "patterns": _patterns,
    "sources": _sources,
    "columns": _columns,
    **dict.fromkeys(("reading_speed", "line_length", "line_count"), _limit),
}
