"""What the settings tell the rules."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from apeqe_core.dictionaries.installed import downloaded_dictionaries


@dataclass(frozen=True, slots=True)
class UserPattern:
    """One of `[[patterns]]` in `apeqe.toml`. Its expressions compile with the `regex` module."""

    target: str
    source: str = ""
    """If given, the pattern applies only to segments whose source has a match."""
    required: bool = False
    """Whether the target must have a match. Otherwise it must have none."""
    message: str = ""
    replacement: str | None = None
    severity: Literal["error", "warning"] = "warning"


@dataclass(frozen=True, slots=True)
class RuleOptions:
    enabled: frozenset[str]
    """The names of the rules that are on."""
    words: frozenset[str] = frozenset()
    """Spelt rightly: those of the word lists and the glossaries, as written there, in NFC."""
    do_not_translate: frozenset[str] = frozenset()
    patterns: tuple[UserPattern, ...] = ()
    reading_speed: int | None = None
    line_length: int | None = None
    line_count: int | None = None
    """The most that a subtitle may have. Without them, the usual limits hold."""
    dictionaries: tuple[Path, ...] = ()
    """Hunspell's `.dic` files, to use instead of the installed ones."""
    expects_spelling: bool = False
    """Whether the settings show that the user counts on spelling being checked."""
    downloaded: frozenset[str] = field(default_factory=downloaded_dictionaries)
    """So that what was found without a dictionary does not stand once it is there."""
