"""The options that `check`, `fix` and `edit` share."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

import click

from apeqe_core.settings import Settings

_Command = TypeVar("_Command", bound=Callable[..., Any])
_DEFAULTS = Settings()

PATH = click.Path(path_type=Path, readable=False)
"""Not checked here: one unreadable file must not stop the others."""


@dataclass(frozen=True, slots=True)
class Request:
    """How to read the files, and how to check them."""

    settings: Settings
    encoding: str | None
    source: Path | None


def parse_request(encoding: str | None, source: Path | None = None, **values: object) -> Request:
    flags = {name.replace("_", "-"): value for name, value in values.items()}
    return Request(_DEFAULTS.updated(flags), encoding, source)


def _choice(flag: str, default: StrEnum, text: str) -> Callable[[_Command], _Command]:
    choices = click.Choice([choice.value for choice in type(default)])
    return click.option(flag, type=choices, default=default.value, show_default=True, help=text)


def shared_options(command: _Command) -> _Command:
    options: list[Callable[[_Command], _Command]] = [
        click.option(
            "--source-lang", metavar="LANG", help="Source language, instead of the file's."
        ),
        click.option(
            "--target-lang", metavar="LANG", help="Target language, instead of the file's."
        ),
        click.option("--model", metavar="NAME|PATH", help="Instead of the language pair's model."),
        click.option("--all", is_flag=True, help="Check locked and signed-off segments too."),
        _choice("--sensitivity", _DEFAULTS.sensitivity, "High finds more, with more false alarms."),
        _choice("--tagger", _DEFAULTS.tagger, "What decides on the underlines."),
        _choice("--device", _DEFAULTS.device, "Where the model runs."),
        click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1252."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


source_option = click.option(
    "--source",
    type=PATH,
    metavar="FILE",
    help="A plain source text, which FILE translates line by line.",
)
