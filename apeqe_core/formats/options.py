"""What the user can say about a file that the file may not say itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from apeqe_core.formats.column_choice import ColumnChoice
from apeqe_core.languages import base_language, normalize_language
from apeqe_core.pairs import Languages


@dataclass(frozen=True, slots=True)
class ReadOptions:
    source_lang: str | None = None
    target_lang: str | None = None
    """The two override the file's languages, and choose among them if it has more than two."""
    fallback: bool = False
    """Use the two languages only where the file names none."""
    encoding: str | None = None
    """Overrides all but a byte-order mark."""
    unasked: bool = False
    """Nobody chose the file as a job, so a table without a header must look like one."""
    sources: tuple[tuple[str, str], ...] = ()
    """Patterns for the paths of translations, each with that of their source."""
    columns: ColumnChoice | None = None
    """Of a CSV file or a workbook, in place of what its header says."""

    def wanted(self) -> Languages:
        return Languages(language_tag(self.source_lang), language_tag(self.target_lang))

    def languages(self, source: str | None = None, target: str | None = None) -> Languages:
        """The languages to check in, given those that the file declares."""
        first, second = self.wanted(), Languages(language_tag(source), language_tag(target))
        if self.fallback:
            first, second = second, first
        return Languages(first.source or second.source, first.target or second.target)


def language_tag(value: str | None) -> str | None:
    """A declared language, normalised. One that we do not know is kept if it looks like a tag."""
    if not value:
        return None
    plausible = len(value) < 36 and value.isascii() and value.replace("-", "").isalnum()
    return normalize_language(value) or (value.lower() if plausible else None)


def matching_languages(offered: Sequence[str | None], wanted: str | None) -> list[int]:
    """The indexes of the tags that equal the wanted one or, if none does, share its language."""
    if wanted is None:
        return []
    exact = [index for index, tag in enumerate(offered) if tag == wanted]
    base = base_language(wanted)
    return exact or [i for i, tag in enumerate(offered) if tag and base_language(tag) == base]


def several_languages(targets: Sequence[str]) -> str:
    """The note for a file with several translations, the first of which is read."""
    others = ", ".join(targets[1:11]) + (", ..." if targets[11:] else "")
    return f"read the {targets[0]} translation; choose another ({others}) with --target-lang"


def guessed_direction(source: str | None, target: str | None) -> str:
    """The note for a file that names its languages, but not which of them is the source."""
    return (
        f"does not say which language is the source; read {source} as the source and {target} as "
        "the target, which is a guess: name them with --source-lang and --target-lang"
    )
