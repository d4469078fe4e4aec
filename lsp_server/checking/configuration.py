"""What a file is checked with, as read from its project's files. Reading them may take a while."""

import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from apeqe_core.checker import Checker, reading_options
from apeqe_core.dictionaries.installed import downloaded_dictionaries
from apeqe_core.formats import ReadOptions
from apeqe_core.project import (
    find_project_file,
    preferences_file,
    project_settings,
    settings_stamp,
    usual_memory,
)
from apeqe_core.resources import Resources
from apeqe_core.settings import Settings
from lsp_server.tasks import explain

Choices = Mapping[str, object]
"""The settings that the user has really set, by field name. They outrank the project's."""

_DEFAULTS = Settings()


@dataclass(frozen=True)
class Launch:
    """What the process was started with."""

    flags: Choices = field(default_factory=dict)
    anchor: Path | None = None
    """If set, its project serves every document, and clients choose nothing on disk."""
    is_anchor_chosen: bool = False
    """Whether the user named it, rather than happening to start there."""


class Place(NamedTuple):
    """Where a document's settings come from."""

    file: Path | None
    launch: Launch

    @property
    def project(self) -> Path | None:
        return self.launch.anchor or self.file

    def usual_memory(self) -> str | None:
        """A client cannot reach that of a file outside the anchor by giving the file's name."""
        anchor, file = self.launch.anchor, self.file
        if file and (anchor is None or _resolved(file).is_relative_to(_resolved(anchor))):
            return usual_memory(file)
        if anchor and (self.launch.is_anchor_chosen or find_project_file(anchor)):
            return usual_memory(anchor)
        return None


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


@dataclass(frozen=True)
class Configuration:
    settings: Settings = _DEFAULTS
    checker: Checker = field(default_factory=lambda: Checker(_DEFAULTS), compare=False)
    problems: tuple[str, ...] = ()
    origin: tuple[Choices, Hashable, Hashable] | None = None
    """The choices, and the states of the project file and the glossaries, that it came from."""
    preferences: Path | None = None
    """Where the user's words and the rules that are switched off are kept."""

    @property
    def read_options(self) -> ReadOptions:
        """A project's languages replace a file's own. An editor's hold for all jobs, so do not."""
        choices = self.origin[0] if self.origin else {}
        fallback = "source_lang" in choices or "target_lang" in choices
        return replace(reading_options(self.settings), fallback=fallback)


def up_to_date(
    known: Configuration, place: Place, choices: Choices, resources: Resources
) -> Configuration:
    """`known` itself, unless something has changed. What cannot be read is left out."""
    # Each stamp is taken before its file is read, so that no change falls between the two.
    path, memory = place.project, place.usual_memory()
    project_stamp = settings_stamp(path, _DEFAULTS, memory), memory, downloaded_dictionaries()
    if known.origin == (choices, project_stamp, settings_stamp(None, known.settings)):
        return known
    problems = []
    try:
        if path:
            settings = project_settings(path, choices, lambda: memory)
        else:
            settings = _DEFAULTS.updated(choices)
    except Exception as error:
        # The file may name the client's own memory, whose text must not go into another,
        # or may forbid the cache.
        settings = Settings(cache=False).updated(choices)
        also = "" if settings.memory else ", and nothing is learnt"
        problems.append(f"The project's settings are ignored{also}: {explain(error)}")
    origin = (choices, project_stamp, settings_stamp(None, settings))
    try:
        checker = Checker(settings, resources)
    except Exception as error:
        checker = Checker(replace(settings, glossary=(), word_list=()), resources)
        what = "Terms and word lists are ignored" if settings.word_list else "Terms are not checked"
        problems.append(f"{what}: {explain(error)}")
    preferences = preferences_file(path, lambda: memory) if path else None
    return Configuration(settings, checker, tuple(problems), origin, preferences)
