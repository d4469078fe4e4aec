"""The options that several commands share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import click

from apeqe_core.errors import ApeqeError
from apeqe_core.settings import Settings

_Command = Callable[..., Any]
_Option = Callable[[_Command], _Command]
_DEFAULTS = Settings()

PATH = click.Path(path_type=Path, readable=False)
"""Not checked here: one unreadable file must not stop the others."""


@dataclass(frozen=True, slots=True)
class Request:
    """How to read the files, and how to check them."""

    flags: Mapping[str, object]
    """The settings that were given on the command line."""
    encoding: str | None
    source: Path | None

    def settings_for(self, path: Path) -> Settings:
        """The flags, over the settings of the project that the file is in."""
        from apeqe_core.project import project_settings

        return project_settings(path, self.flags)


def parse_request(
    encoding: str | None = None,
    source: Path | None = None,
    no_memory: bool = False,
    cache: bool | None = None,
    **values: object,
) -> Request:
    flags = {name.replace("_", "-"): value for name, value in values.items() if value}
    if no_memory:
        if "memory" in flags:
            raise ApeqeError("--memory and --no-memory cannot go together")
        flags["memory"] = False
    if cache is not None:
        flags["cache"] = cache
    _DEFAULTS.updated(flags)  # A mistyped flag is told once, and before any work.
    return Request(flags, encoding, source)


def _choice(flag: str, default: StrEnum, text: str) -> _Option:
    """Without a default of its own, which would outrank the project's setting."""
    choices = click.Choice([choice.value for choice in type(default)])
    return click.option(flag, type=choices, help=f"{text} Default: {default.value}.")


def _all_of(*options: _Option) -> _Option:
    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


reading_options = _all_of(
    click.option("--source-lang", metavar="LANG", help="Source language, instead of the file's."),
    click.option("--target-lang", metavar="LANG", help="Target language, instead of the file's."),
    click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1252."),
)

memory_option = click.option(
    "--memory", metavar="NAME", help="A client's or project's memory, instead of the usual one."
)

rule_options = _all_of(
    click.option(
        "--select",
        multiple=True,
        metavar="RULE,...",
        help="Run only these rules or kinds. Add default to keep the usual ones.",
    ),
    click.option("--ignore", multiple=True, metavar="RULE,...", help="Skip these rules or kinds."),
)

ci_options = _all_of(
    click.option("--no-suggestions", is_flag=True, help="Only mark, which is faster."),
    _choice("--fail-on", _DEFAULTS.fail_on, "The least severity that makes it exit with 1."),
    click.option("--baseline", type=PATH, metavar="FILE", help="Hide the findings that are in it."),
    click.option(
        "--write-baseline", type=PATH, metavar="FILE", help="Record all findings, and exit with 0."
    ),
    click.option(
        "--skip-others",
        is_flag=True,
        help="Pass over files that are no translations, even if none is left. For hooks.",
    ),
)

shared_options = _all_of(
    reading_options,
    click.option("--model", metavar="NAME|PATH", help="Instead of the language pair's model."),
    click.option("--all", is_flag=True, help="Check locked and signed-off segments too."),
    _choice("--sensitivity", _DEFAULTS.sensitivity, "High finds more, with more false alarms."),
    _choice("--tagger", _DEFAULTS.tagger, "What decides on the underlines."),
    _choice("--device", _DEFAULTS.device, "Where the model runs."),
    click.option(
        "--glossary",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="Required and forbidden terms, as TBX, Excel or CSV. May be repeated.",
    ),
    click.option("--no-model", is_flag=True, help="Run only the rules, which is much faster."),
    rule_options,
    click.option(
        "--tm",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="A translation memory to agree with, such as a TMX file. May be repeated.",
    ),
    memory_option,
    click.option("--no-memory", is_flag=True, help="Neither use nor change any memory."),
    click.option(
        "--cache/--no-cache",
        default=None,
        help="Keep the model's answers on disk, and use those kept. Default: on.",
    ),
)

source_option = click.option(
    "--source",
    type=PATH,
    metavar="FILE",
    help="The source of a resource file or a subtitle, or a text that FILE translates by line.",
)
