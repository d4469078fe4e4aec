"""What a file is checked with, as read from its project's files. Reading them may take a while."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from apeqe_core.formats import ReadOptions
from apeqe_core.glossary import Glossary, load_glossary
from apeqe_core.project import project_settings, settings_stamp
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


@dataclass(frozen=True)
class Configuration:
    settings: Settings = _DEFAULTS
    glossary: Glossary = field(default_factory=Glossary)
    problems: tuple[str, ...] = ()
    origin: tuple[Choices, Hashable, Hashable] | None = None
    """The choices, and the states of the project file and the glossaries, that it came from."""

    @property
    def read_options(self) -> ReadOptions:
        """A project's languages replace a file's own. An editor's hold for all jobs, so do not."""
        choices = self.origin[0] if self.origin else {}
        fallback = "source_lang" in choices or "target_lang" in choices
        return ReadOptions(self.settings.source_lang, self.settings.target_lang, fallback=fallback)


def up_to_date(known: Configuration, path: Path | None, choices: Choices) -> Configuration:
    """`known` itself, unless something has changed. What cannot be read is left out."""
    # Each stamp is taken before its file is read, so that no change falls between the two.
    project_stamp = settings_stamp(path, _DEFAULTS)
    if known.origin == (choices, project_stamp, settings_stamp(None, known.settings)):
        return known
    problems = []
    try:
        settings = project_settings(path, choices) if path else _DEFAULTS.updated(choices)
    except Exception as error:
        # The file may name the client's own memory, whose text must not go into another,
        # or may forbid the cache.
        settings = Settings(memory=None, cache=False).updated(choices)
        also = "" if settings.memory else ", and nothing is learnt"
        problems.append(f"The project's settings are ignored{also}: {explain(error)}")
    origin = (choices, project_stamp, settings_stamp(None, settings))
    try:
        glossary = load_glossary(settings.glossary)
    except Exception as error:
        glossary = Glossary()
        problems.append(f"Terms are not checked: {explain(error)}")
    return Configuration(settings, glossary, tuple(problems), origin)
