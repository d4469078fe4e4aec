"""Formats whose files hold only a translation, and are read together with their source."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from apeqe_core.formats.errors import UnknownFormatError
from apeqe_core.formats.newlines import line_number
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.table.likeness import english_words
from apeqe_core.formats.units import ParsedFile, Problem, TextFile
from apeqe_core.pairs import Languages

_MOST_NAMED = 20
_ENOUGH_WORDS = 150
"""So many words of English hold some of its commonest."""


class Original(NamedTuple):
    """A translation's source, and what the places of the two say of their languages."""

    files: tuple[TextFile, ...] = ()
    """The source, then any files that share its keys. None if the translation holds its source."""
    languages: Languages = Languages()

    def settled(
        self, options: ReadOptions, source: str | None, target: str | None, sample: str
    ) -> Languages:
        """With those that the files declare. A source that nothing names may be English."""
        if options.unasked and self.languages.target:
            # A project's target language must not turn all its other languages into that one.
            options = ReadOptions(options.source_lang, fallback=options.fallback)
        found = options.languages(self.languages.source or source, self.languages.target or target)
        may_be_english = sample.count(" ") < _ENOUGH_WORDS or english_words([sample]) > 1
        return found._replace(source=found.source or ("en" if may_be_english else None))


class PairedFormat(NamedTuple):
    suffixes: tuple[str, ...]
    read: Callable[[TextFile, Original, ReadOptions], ParsedFile]
    has_content: Callable[[str], bool] = lambda _text: True
    """For a suffix that other kinds of files have too."""


def no_source() -> UnknownFormatError:
    return UnknownFormatError(
        "no source was found for it; if it is a translation, name its source with --source, "
        "or under [sources] in apeqe.toml"
    )


def source_fault(source: TextFile, problem: Problem) -> Problem:
    """A translation cannot be fully checked while part of its source is unread."""
    line = line_number(source.text, problem.start)
    return Problem(0, 0, f"its source, {source.name}: line {line}: {problem.message}")


def listed(names: Sequence[str], noun: str) -> str:
    more = ", ..." if names[_MOST_NAMED:] else ""
    return f"{len(names):,} {noun}{'s' * (len(names) > 1)}: {', '.join(names[:_MOST_NAMED])}{more}"
