"""What each column of a glossary's table holds."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from apeqe_core.glossary.entries import EITHER, SOURCE, TARGET
from apeqe_core.glossary.statuses import read_status
from apeqe_core.languages import normalize_language


class ColumnKind(Enum):
    TERMS = auto()
    SYNONYMS = auto()
    FORBIDDEN = auto()
    """Forbidden terms, or a yes that forbids the row's own."""
    STATUS = auto()
    WORD_CLASS = auto()
    REMARK = auto()
    """Anything else, which may yet say `do not use`."""


class Column(NamedTuple):
    place: int
    kind: ColumnKind
    language: str
    name: str = ""
    """Its title, without the language."""
    about: tuple[int, ...] = ()
    """The places of the terms that it describes."""
    is_ambiguous: bool = False
    """Whether it may as well describe fewer of them."""


_KINDS = {
    ColumnKind.FORBIDDEN: "forbidden|deprecated|banned|prohibited|avoid|do not use|don['’]t use"
    "|not allowed|not recommended|obsolete|rejected|blacklist(?:ed)?|verboten|nicht verwenden"
    "|interdits?|prohibidos?|verboden",
    ColumnKind.SYNONYMS: "synonyms?|synonyme|admitted|allowed|alternatives?|variants?",
    ColumnKind.STATUS: "(?:usage |administrative ?|term)?status|statut|estado|stato|^approved$",
    ColumnKind.WORD_CLASS: "part ?of ?speech|pos|word class|wortart",
    ColumnKind.REMARK: "usage|flags?|notes?|comments?|state|type|dnt|do not translate"
    "|translation needed|(?:non-|un)?translatable",
}
_SIDES = {
    SOURCE: "source|src|original|quelle|ausgangssprache",
    TARGET: "target|tgt|trg|translations?|ziel|zielsprache|übersetzung",
}
_FILLER = re.compile(
    r"\b(?:terms?|words?|text|preferred|required|approved|begriffe?|benennung(?:en)?)\b"
)
_NOT_LANGUAGES = frozenset({"nr", "new", "sid", "to", "cat", "tag", "ref", "cid"})
"""Codes that are more often the title of some other column."""
_KEYS = ("id", "no")
"""Indonesian and Norwegian, or the titles of a column of keys."""
_CODE_WITH_SPACES = re.compile(
    r"[a-z]{2,3}(?: (?:han[st]|latn|cyrl|arab))?(?: \w\w| \d{3})?(?:@\w+)?"
)


def from_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> list[Column]:
    """Nothing if the row is no header."""
    columns = [_titled(place, cell) for place, cell in enumerate(row)]
    terms = [column for column in columns if column.kind is ColumnKind.TERMS]
    terms = [column for column in terms if not _holds_keys(column, terms, below)]
    if terms and not terms[0].language:
        terms[0] = terms[0]._replace(language=SOURCE)  # as in "Term, Translation"
    terms = [column for column in terms if column.language]
    # "English, Englisch" is a translation, and "German, Forbidden" a list of banned words.
    sides = {column.language for column in terms}
    others = [column for column in columns if column.kind is not ColumnKind.TERMS]
    if len(sides) < 2 and not (sides and any(c.kind is not ColumnKind.REMARK for c in others)):
        return []
    others += [
        column._replace(kind=ColumnKind.REMARK, language="")
        for column in columns
        if column.kind is ColumnKind.TERMS and all(column.place != term.place for term in terms)
    ]
    return [*terms, *_assigned(others, terms)]


def without_header(rows: Sequence[Sequence[str]]) -> list[Column]:
    """Source and target, and statuses in the one of the first three that mostly holds them."""
    width = max(map(len, rows), default=0)
    status = next((p for p in (2, 0, 1) if width > 2 and _holds_statuses(rows, p)), None)
    source, target, *rest = (place for place in range(max(width, 2)) if place != status)
    columns = [Column(source, ColumnKind.TERMS, SOURCE), Column(target, ColumnKind.TERMS, TARGET)]
    columns += [Column(place, ColumnKind.REMARK, "", about=(target,)) for place in rest]
    return columns + (
        [] if status is None else [Column(status, ColumnKind.STATUS, "", "status", (target,))]
    )


def _cells(rows: Sequence[Sequence[str]], place: int) -> list[str]:
    return [row[place] for row in rows if len(row) > place and row[place]]


def _holds_statuses(rows: Sequence[Sequence[str]], place: int) -> bool:
    cells = _cells(rows, place)
    known = sum(read_status(cell) is not None for cell in cells)
    if place == 2:
        return 0 < len(cells) <= 2 * known
    # Here they would be taken for terms, of which "new" and "required" may be some.
    is_beside_terms = len(_cells(rows, 2)) >= len(cells)
    return is_beside_terms and 0 < len(cells) == known


def _holds_keys(column: Column, terms: Sequence[Column], rows: Sequence[Sequence[str]]) -> bool:
    if column.name not in _KEYS:
        return False
    cells = _cells(rows, column.place)
    are_words = 2 * sum(not re.search(r"[\d_]", cell) for cell in cells) > len(cells)
    return not are_words or (column.place == 0 and len(terms) > 2)


def _assigned(others: Sequence[Column], terms: Sequence[Column]) -> Iterator[Column]:
    """Each with the terms that it describes, and the language of those that it holds."""
    languages = {column.language for column in terms}
    alike: dict[tuple[str, str], list[Column]] = {}
    for column in others:
        language = column.language if column.language in languages else ""
        if column.language not in ("", SOURCE, TARGET):
            language = column.language
        alike.setdefault((column.name, language), []).append(column)
    for (_, language), group in alike.items():
        own = [term for term in terms if language in ("", term.language)]
        for column in group:
            about = _described(column, group, own)
            is_shared = len({term.language for term in about}) > 1
            if is_shared and column.kind is ColumnKind.FORBIDDEN:
                holds_in = TARGET if TARGET in languages else EITHER
            else:
                holds_in = language or _nearest(column, about).language
            is_between = bool(about) and about[0].place < column.place < about[-1].place
            yield column._replace(
                language=holds_in,
                about=tuple(term.place for term in about),
                is_ambiguous=is_between and len({term.language for term in about}) > 2,
            )


def _described(column: Column, alike: Sequence[Column], terms: Sequence[Column]) -> list[Column]:
    """One of its kind is about the whole row, and each of several about the terms beside it."""
    before = [term for term in terms if term.place < column.place]
    after = terms[len(before) :]
    if len(alike) > 1 and terms:
        leads = alike[0].place < terms[0].place and alike[-1].place < terms[-1].place
        return list(after[:1] if leads else before[-1:] or terms)
    if not before or sum(term.language == before[-1].language for term in terms) == 1:
        return list(terms)
    return before[-1:]  # as in "en, de, de, status"


def _nearest(column: Column, terms: Sequence[Column]) -> Column:
    """The target's, or the one on its left, or the last."""
    before = [term for term in terms if term.place < column.place]
    return next((term for term in terms if term.language == TARGET), (before or terms)[-1])


def _titled(place: int, cell: str) -> Column:
    """What a column holds, and its language or side if the title names one."""
    title = unicodedata.normalize("NFC", cell[:100]).casefold().replace("_", " ").strip(" #*?")
    rest = title.removeprefix("is ")
    kind, name, side = ColumnKind.TERMS, title, ""
    for named, pattern in _KINDS.items():
        if found := re.search(rf"\b(?:{pattern})\b", rest):
            kind, name = (named, found[0]) if kind is ColumnKind.TERMS else (kind, name)
            rest = rest.replace(found[0], "")
    for role, pattern in _SIDES.items():
        rest, count = re.subn(rf"\b(?:{pattern})\b", "", rest)
        side = role if count else side
    rest = _FILLER.sub("", rest).strip(" :-–")
    if rest[:1] in ("(", "[") and rest[-1] in ")]":
        rest = rest[1:-1]
    code = rest.replace(" ", "-") if _CODE_WITH_SPACES.fullmatch(rest) else rest
    language = normalize_language(code) if rest else side
    if language is None or not title or title in _NOT_LANGUAGES:
        return Column(place, ColumnKind.REMARK, "", title)
    return Column(place, kind, language, name)
