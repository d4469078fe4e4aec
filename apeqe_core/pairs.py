"""The input of a check, free of any file."""

from dataclasses import dataclass

Languages = tuple[str | None, str | None]
"""The source's and the target's."""


@dataclass(frozen=True, slots=True)
class InlineTag:
    """The markup behind one `OBJECT` of a plain text."""

    key: str
    """Equal for a source tag and the target tag that renders it."""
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
    """What the file says of the text's syntax, in gettext's words: `c-format`, `qt-format`."""

    @property
    def languages(self) -> Languages:
        return self.source_lang, self.target_lang
