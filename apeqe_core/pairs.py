"""The input of a check, free of any file."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

CUE_BREAK = "\n\n"
"""Parts the cues in the text of a subtitle."""


class Languages(NamedTuple):
    source: str | None = None
    target: str | None = None


class Flag(StrEnum):
    """What a file may say of a text's syntax, in gettext's and Weblate's words.

    A reader sets one only where the platform certainly formats the text so: a lone `%` is an error
    in a `c-format` string. Text without a flag is read by the grammars that its source shows.
    """

    C = "c-format"
    OBJC = "objc-format"
    """Apple's: C with `%@` and `%#@name@`."""
    PYTHON = "python-format"
    PYTHON_BRACE = "python-brace-format"
    JAVA = "java-format"
    """`MessageFormat`: `{0}`, and `''` for an apostrophe."""
    JAVA_PRINTF = "java-printf-format"
    """`String.format`, as on Android."""
    CSHARP = "csharp-format"
    QT = "qt-format"
    QT_PLURAL = "qt-plural-format"
    ICU = "icu-format"
    ARB = "arb-format"
    """Flutter's ICU, in which an apostrophe is only an apostrophe unless the project says so."""
    LARAVEL = "laravel-format"
    I18NEXT = "i18next-format"
    CHROME = "chrome-format"
    RUBY = "ruby-format"
    FLUENT = "fluent-format"
    """The pattern as it is written, with its placeables and selects."""
    MARKDOWN = "md-text"
    IF_USED = "format-if-used"
    """With another flag: the platform formats only those strings that have arguments."""
    GETTEXT = "gettext"
    """msgfmt will compile it."""
    BARE_APOSTROPHE = "bare-apostrophe"
    """The target is written with one that Android needs a backslash before."""
    SUBTITLE = "subtitle"
    """Lines break where they fit, and a sentence may run on into the next segment."""


@dataclass(frozen=True, slots=True)
class PluralForm:
    """Which numbers a target serves. A file gives its `category` or its `counts`."""

    category: str = ""
    """CLDR's `zero`, `one`, `two`, `few`, `many` or `other`."""
    counts: tuple[int, ...] = ()
    """The first few numbers for which the file's own rule chooses it."""
    categories: frozenset[str] = frozenset()
    """Those of all the entry's target forms. Set on one form only, which reports any missing."""


@dataclass(frozen=True, slots=True)
class LengthLimit:
    size: int
    in_bytes: bool = False
    """Of UTF-8. Otherwise, characters."""


@dataclass(frozen=True, slots=True)
class Timing:
    """How long each cue of a subtitle is shown, in milliseconds."""

    target: tuple[int, ...]
    source: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class InlineTag:
    """The markup behind one `OBJECT` of a plain text."""

    key: str
    """Equal for a source tag and the target tag that renders it.

    That of a closing tag is `/` and the key of its opening one.
    """
    label: str
    """A short name to show, such as `<b>` or `{file}`."""
    is_word: bool = False
    """Whether it may stand for content (a variable, an image) rather than for formatting."""


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Pair:
    """A source and its translation as plain text: escapes resolved, one `OBJECT` for each tag.

    Equal pairs get equal findings, so a pair is the key of every result cache.
    """

    source: str
    target: str
    source_lang: str | None = None
    target_lang: str | None = None
    source_tags: tuple[InlineTag, ...] = ()
    target_tags: tuple[InlineTag, ...] = ()
    other_sources: tuple[str, ...] = ()
    """For a plural form, the entry's other source forms, whose placeholders it may also use."""
    flags: frozenset[str] = frozenset()
    """Values of `Flag`, and any other of gettext's, such as `php-format` or `no-c-format`."""
    plural: PluralForm | None = None
    limit: LengthLimit | None = None
    """The most that the file allows the target."""
    timing: Timing | None = None

    @property
    def languages(self) -> Languages:
        return Languages(self.source_lang, self.target_lang)
