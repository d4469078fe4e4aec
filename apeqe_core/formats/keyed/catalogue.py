"""The one shape in which every kind of resource file is read.

A format lists its file's texts as `Resource`s. Each is a unit, so it can be read from its own text
alone; a reader refuses any text that the file as a whole would be read differently with.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from apeqe_core.formats.mapped import MappedText
from apeqe_core.formats.units import Malformed, Problem, Status, Writer
from apeqe_core.pairs import LengthLimit

Key = tuple[str, ...]
"""From the outside in. An index or a declared plural category is in brackets."""

CATEGORIES = ("zero", "one", "two", "few", "many", "other")

_LIMIT = re.compile(r"(?i)\b(?:char(?:acter)?[ _]?limit|max[ _-]?length) ?[=:] ?([0-9]{1,6})\b")
"""As in Android's `[CHAR LIMIT=20]` and .NET's `{MaxLength=20}`."""


class Value(NamedTuple):
    text: MappedText
    writer: Writer
    status: Status | None = None
    flags: frozenset[str] = frozenset()
    """Those that follow from how the text is written."""


ValueReader = Callable[[str], Value]
"""Raises `Malformed`."""


class Form(NamedTuple):
    """A text's place in a plural."""

    base: Key
    category: str
    is_declared: bool = True
    """Not so where only the key's name suggests it: `other` may be just a word."""
    is_cldr: bool = True
    """Whether the platform chooses among the forms by CLDR's rules for counts."""


class Slot(NamedTuple):
    """Where and how a key that the file lacks would be added."""

    at: int
    before: str
    empty: str
    """The new unit without a text."""
    read: ValueReader


@dataclass
class Resource:
    key: Key
    start: int
    unit: str
    """As it is written."""
    read: ValueReader
    flags: frozenset[str] = frozenset()
    form: Form | None = None
    note: str = ""
    translatable: bool = True
    is_pattern: bool = False
    """Such as a date format: it is localised, but is not language."""
    may_be_absent: bool = False
    """Whether a translation without it lacks nothing."""
    is_stale: bool = False
    """By the file's own word."""
    own_source: str = ""
    """The source as the file itself has it, which serves if the source file does not."""
    optional: str = ""
    """Placeholders that the platform fills in although the source does not use them."""
    max_length: int | None = None
    slot_after: Callable[[Key], Slot] | None = None
    """For a key that differs from this one in its last part."""

    @cached_property
    def value(self) -> Value:
        return self.read(self.unit)

    @property
    def end(self) -> int:
        return self.start + len(self.unit)

    @property
    def limit(self) -> LengthLimit | None:
        stated = _LIMIT.search(self.note)
        size = self.max_length or (stated and int(stated[1]))
        return LengthLimit(size) if size else None


@dataclass(slots=True)
class Catalogue:
    resources: list[Resource] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Each lies outside the resources."""
    fault: Problem | None = None
    """Where a parser of the whole file gave up."""
    language: str | None = None
    opaque: set[Key] = field(default_factory=set)
    """Keys that hold no text of their own, such as a number. Nothing under one is missing."""
    keys_may_be_text: bool = False
    """Whether the platform shows the key itself where it finds no translation."""


def text_of(resource: Resource | None) -> MappedText:
    """Empty if it is broken."""
    try:
        return resource.value.text if resource else MappedText()
    except Malformed:
        return MappedText()


def key_name(key: Key) -> str:
    return key[0] + "".join(part if part[:1] == "[" else f".{part}" for part in key[1:])


def is_index(part: str) -> bool:
    return bool(re.fullmatch(r"\[[0-9]+\]", part))


def indentation(text: str, offset: int) -> str:
    """The line end and the spaces before an offset, or one space if it does not start a line."""
    found = re.search(r"(?:\r\n|\r|\n)[ \t]*\Z", text[max(offset - 200, 0) : offset])
    return found[0] if found else " "
