"""What each column of a glossary's table holds."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from apeqe_core.glossary.entries import SOURCE, TARGET, read_status
from apeqe_core.languages import normalize_language


class Holds(Enum):
    TERMS = auto()
    SYNONYMS = auto()
    FORBIDDEN = auto()
    """Forbidden terms, or a yes that forbids the row's own."""
    STATUS = auto()
    WORD_CLASS = auto()


class Column(NamedTuple):
    place: int
    holds: Holds
    language: str


_HOLDS = {
    Holds.SYNONYMS: "synonyms?|synonyme|admitted|allowed|alternatives?|variants?",
    Holds.FORBIDDEN: "forbidden|deprecated|banned|prohibited|avoid|do not use|verboten",
    Holds.STATUS: "(?:usage |administrative ?)?status",
    Holds.WORD_CLASS: "part ?of ?speech|pos|word class|wortart",
}
_SIDES = {
    SOURCE: "source|src|original|quelle|ausgangssprache",
    TARGET: "target|tgt|trg|translations?|ziel|zielsprache|übersetzung",
}
_FILLER = re.compile(r"\b(?:terms?|text|preferred|required|approved|begriff|benennung)\b")
_NOT_LANGUAGES = frozenset({"id", "no", "nr", "new", "sid", "to", "cat", "tag", "ref", "cid"})
"""Codes that are more often the title of some other column."""


def from_header(row: Sequence[str]) -> list[Column]:
    """Nothing if the row is no header."""
    titles = [(place, *title) for place, cell in enumerate(row) if (title := _title(cell))]
    terms = [Column(place, holds, side) for place, holds, side in titles if holds is Holds.TERMS]
    if terms and not terms[0].language:
        terms[0] = terms[0]._replace(language=SOURCE)  # as in "Term, Translation"
    terms = [column for column in terms if column.language]
    # "English, Englisch" is a translation, and "German, Forbidden" a list of banned words.
    sides = {column.language for column in terms}
    others = [title for title in titles if title[1] is not Holds.TERMS]
    if len(sides) < 2 and not (sides and others):
        return []
    return terms + [
        Column(place, holds, side or _described(place, terms)) for place, holds, side in others
    ]


def without_header(rows: Sequence[Sequence[str]]) -> list[Column]:
    """Source and target, and then statuses if that is what most of the third column holds."""
    third = [row[2] for row in rows if len(row) > 2 and row[2].strip()]
    has_status = 2 * sum(read_status(cell) is not None for cell in third) >= len(third)
    columns = [Column(0, Holds.TERMS, SOURCE), Column(1, Holds.TERMS, TARGET)]
    return [*columns, Column(2, Holds.STATUS, TARGET)] if has_status else columns


def _described(place: int, terms: Sequence[Column]) -> str:
    """The language that a column without one is about: the nearest on its left, or the last."""
    before = [column for column in terms if column.place < place]
    if any(column.language == TARGET for column in before):
        return TARGET
    return (before or terms)[-1].language


def _title(cell: str) -> tuple[Holds, str] | None:
    """What a column holds, and its language or side if the title names one."""
    name = unicodedata.normalize("NFC", cell).casefold().replace("_", " ").strip(" #*")
    if not name or len(name) > 80 or name.rstrip(".") in _NOT_LANGUAGES:
        return None
    holds, side = Holds.TERMS, ""
    for kind, pattern in _HOLDS.items():
        name, found = re.subn(rf"\b(?:{pattern})\b", "", name)
        holds = kind if found else holds
    for role, pattern in _SIDES.items():
        name, found = re.subn(rf"\b(?:{pattern})\b", "", name)
        side = role if found else side
    rest = _FILLER.sub("", name).strip(" :-–")
    if rest[:1] in ("(", "[") and rest[-1] in ")]":
        rest = rest[1:-1]
    if not rest:
        return holds, side
    code = rest.replace(" ", "-") if re.fullmatch("[a-z]{2,3} [a-z]{2}", rest) else rest
    language = normalize_language(code)
    return (holds, language) if language else None
