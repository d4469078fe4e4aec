"""What a user may choose, with every default. The command line and the server share it."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Device, ReviewOptions, Sensitivity, Tagger

_LANGUAGE_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_@][A-Za-z0-9]{1,10})*")


class SettingsError(ApeqeError):
    """A setting is unknown, or its value is not allowed."""


@dataclass(frozen=True, slots=True)
class Settings:
    source_lang: str | None = None
    target_lang: str | None = None
    model: str | None = None
    """A bundle's name or folder. Without it, the language pair chooses."""
    all: bool = False
    """Whether locked and signed-off segments are checked too."""
    sensitivity: Sensitivity = Sensitivity.NORMAL
    tagger: Tagger = Tagger.ESTIMATOR
    device: Device = Device.AUTO

    @property
    def review_options(self) -> ReviewOptions:
        return ReviewOptions(self.sensitivity, self.tagger)

    def updated(self, values: Mapping[str, object]) -> "Settings":
        """A copy with the given JSON values. Null or an empty string means the default.

        `source_lang`, `source-lang` and `sourceLang` name the same setting.
        """
        fields = {_folded(field.name): field for field in dataclasses.fields(self)}
        changes: dict[str, Any] = {}
        for key, value in values.items():
            field = fields.get(_folded(key))
            if field is None:
                raise SettingsError(f"there is no setting {key!r}")
            try:
                changes[field.name] = _parsed(field.name, field.default, value)
            except ValueError as error:
                raise SettingsError(f"{key} must be {error}, not {value!r}") from None
        return dataclasses.replace(self, **changes)


def _folded(key: str) -> str:
    return re.sub("[-_]", "", key).lower()


def _parsed(name: str, default: object, value: object) -> object:
    """Raises `ValueError` with a description of what is allowed."""
    if value is None or value == "":
        return default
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
