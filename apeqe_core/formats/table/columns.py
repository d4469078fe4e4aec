"""Which columns hold the source and the target: by the header, or else by what they contain."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from apeqe_core.formats.column_choice import ColumnChoice
from apeqe_core.formats.errors import FormatError, UnknownFormatError
from apeqe_core.formats.keys import looks_like_key
from apeqe_core.formats.options import (
    ReadOptions,
    guessed_direction,
    matching_languages,
    several_languages,
)
from apeqe_core.formats.table.likeness import english_words, looks_translated
from apeqe_core.formats.units import Entry
from apeqe_core.languages import base_language, normalize_language
from apeqe_core.pairs import Languages, LengthLimit

_ROLES = {
    "source": "source|src|original|msgid|quelle|quelltext|ausgangstext|originaltext"
    "|originale|оригинал|原文|원문",
    "target": "target|tgt|trg|translation|translated|msgstr|post.?edit(?:ed)?|pe|ziel|zieltext"
    "|übersetzung|traduction|traducción|cible|traduzione|tradução|vertaling|перевод|訳文|译文|譯文|번역",
    "mt": "mt|machine translation",
}
# The longest first, or "machine translation" would be a "translation" in the language "machine".
_ROLE = re.compile(
    "|".join(rf"\b(?P<{role}>{_ROLES[role]})(?:text)?\b" for role in ("mt", "source", "target"))
)
_FILLER = re.compile(r"\b(?:text|segment|sentence|string|output)s?\b")
_NOT_LANGUAGES = frozenset({"id", "no", "nr", "new", "sid", "to"})
"""Codes that are more often the title of some other column."""
_ADVICE = "add a header row that names the columns source and target"
_KEY_TITLE = re.compile(
    r"(?:\w+[ _-]?)?(?:id|key)|identifier|name|no\.?|nr\.?|#|context|msgctxt|schlüssel|clé|clave"
)
_NOTE_TITLE = re.compile(
    r"(?:\w+ )?(?:notes?|comments?|description|instructions?|remarks?)|kommentare?|hinweise?"
    r"|anmerkung(?:en)?|commentaires?|comentarios?"
)
_LIMIT_TITLE = re.compile(
    r"(?:max(?:imum|imale|\.)?[ _-]?)(?:len(?:gth)?|char(?:acter)?s?(?: count)?|länge|zeichen)"
    r"|(?:length|char(?:acter)?s?\.?)[ _-]?(?:limit|restriction)|zeichenlimit"
)
_LIMIT = re.compile(r"(?i)(?:max\.? ?)?(\d{1,6})(?:\.0+)?(?: ?(?:char(?:acter)?s?|zeichen))?")


class HeaderError(FormatError):
    """A row names columns, but not one source and one target."""


class Title(NamedTuple):
    column: int
    role: str | None
    language: str | None


class Columns(NamedTuple):
    source: int
    target: int
    width: int
    languages: Languages = Languages()
    notes: tuple[str, ...] = ()
    guess: str | None = None
    keys: tuple[int, ...] = ()
    """The columns that name a row."""
    remarks: tuple[int, ...] = ()
    limit: int | None = None
    """The column that says how long a target may be."""
    topic: str = ""
    """What tells this pair of columns from others in the same languages, such as `title`."""

    def describe(self, entry: Entry, value: Callable[[int], str]) -> None:
        """Gives an entry what the other cells of its row say of it."""
        entry.context = " ".join(filter(None, (value(column).strip() for column in self.keys)))
        entry.note = "\n".join(filter(None, (value(column).strip() for column in self.remarks)))
        size = "" if self.limit is None else value(self.limit).strip()
        if (found := _LIMIT.fullmatch(size)) and int(found[1]):
            entry.limit = LengthLimit(int(found[1]))


def read_header(row: Sequence[str]) -> list[Title]:
    """The titles of the text columns, or nothing if the row is no header."""
    titles = [title for index, cell in enumerate(row) if (title := _title(index, cell))]
    # "Source", "Quelle" and "English", "Englisch" are translations, not titles.
    return titles if len({(title.role, title.language) for title in titles}) > 1 else []


def language_of_name(name: str) -> str | None:
    """That of a sheet or of a word in a title. Too many words of three letters are codes."""
    title = _title(0, name) if len(name.strip()) != 3 else None
    return title.language if title else None


def _title(index: int, cell: str) -> Title | None:
    name = unicodedata.normalize("NFKC", cell).casefold().strip()
    if len(name) > 80 or name.rstrip(".") in _NOT_LANGUAGES:
        return None
    name = name.replace("_", " ")
    role = _ROLE.search(name)
    rest = _FILLER.sub("", _ROLE.sub("", name)).strip(" :-–*")
    if rest[:1] in ("(", "[") and rest[-1] in ")]":
        rest = rest[1:-1]
    code = rest.replace(" ", "-") if re.fullmatch("[a-z]{2,3} [a-z]{2}", rest) else rest
    language = normalize_language(code) if rest else None
    if language is None and (rest or role is None):
        return None
    return Title(index, role.lastgroup if role else None, language)


def from_header(header: Sequence[str], options: ReadOptions) -> Columns:
    titles, wanted = read_header(header), options.wanted()
    unnamed = [title for title in titles if title.role is None]
    targets = _with_role(titles, "target") or _with_role(titles, "mt")
    sources = _with_role(titles, "source")
    if not sources:
        reserved = set(_in_language(unnamed, wanted.target))
        others = [title for title in unnamed if title not in reserved]
        english = _in_language(others, "en") if len(unnamed) > 2 else []
        sources = (_in_language(unnamed, wanted.source) or english or others or unnamed)[:1]
    targets = targets or [title for title in unnamed if title not in sources]
    sources = _in_language(sources, wanted.source) or sources
    offered = list(dict.fromkeys(title.language for title in targets if title.language))
    fitting = _in_language(targets, wanted.target)
    if wanted.target and not (fitting or options.fallback) and len(offered) > 1:
        raise HeaderError(f"has no column in {wanted.target}, only in {', '.join(offered[:20])}")
    targets = fitting or targets
    for role, candidates in (("source", sources), ("target", targets)):
        if not candidates:
            raise HeaderError(f"its header names no {role} column")
        if len(candidates) > len({title.language for title in candidates}):
            raise HeaderError(f"its header names more than one {role} column; rename the others")
    source, target = sources[0], targets[0]
    notes: tuple[str, ...] = ()
    if len(targets) > 1:
        notes = (several_languages([title.language or "?" for title in targets]),)
    languages = Languages(source.language, target.language)
    guess = None if _is_settled(source, target, options) else guessed_direction(*languages)
    found = Columns(source.column, target.column, len(header), languages, notes, guess)
    return _with_details(found, header)


def from_choice(choice: ColumnChoice, header: Sequence[str], width: int) -> Columns:
    titles = (_title(i, header[i]) if i < len(header) else None for i in choice.places)
    languages = Languages(*(title.language if title else None for title in titles))
    found = Columns(*choice.places, max(width, max(choice.places) + 1), languages)
    return _with_details(found, ["" if i in choice.places else t for i, t in enumerate(header)])


def _with_details(found: Columns, header: Sequence[str]) -> Columns:
    return found._replace(
        keys=_titled(header, _KEY_TITLE),
        remarks=_titled(header, _NOTE_TITLE),
        limit=next(iter(_titled(header, _LIMIT_TITLE)), None),
    )


def _titled(header: Sequence[str], title: re.Pattern[str]) -> tuple[int, ...]:
    return tuple(
        index
        for index, cell in enumerate(header)
        if len(cell) < 80 and title.fullmatch(cell.strip().casefold())
    )


def _is_settled(source: Title, target: Title, options: ReadOptions) -> bool:
    """Whether the titles or the user say which is the source, or English comes first."""
    if source.role or target.role:
        return True
    sides = zip((source, target), options.wanted(), strict=True)
    if fits := [bool(_in_language([title], tag)) for title, tag in sides if tag]:
        if all(fits):
            return True
        if not options.fallback:
            return False
    return source.column < target.column and _is_english(source.language)


def _is_english(tag: str | None) -> bool:
    return tag is not None and base_language(tag) == "en"


def _with_role(titles: list[Title], role: str) -> list[Title]:
    return [title for title in titles if title.role == role]


def _in_language(titles: list[Title], tag: str | None) -> list[Title]:
    return [
        titles[index] for index in matching_languages([title.language for title in titles], tag)
    ]


def from_content(rows: Sequence[Sequence[str]], options: ReadOptions) -> Columns:
    """The two columns of text in a table without a header."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if 2 * widths.total() < len(rows) or not widths:
        raise FormatError("has only one column; if it is plain text, name its source with --source")
    width = min(widths, key=lambda each: (-widths[each], each))
    cells = [[row[i].strip() for row in rows if len(row) == width] for i in range(width)]
    if not any(_has_letter(cell) for column in cells for cell in column):
        raise UnknownFormatError("is a table without text")
    filled = [index for index in range(width) if any(cells[index])]
    chosen = filled if len(filled) <= 2 else [index for index in filled if _is_text(cells[index])]
    if len(chosen) > 2:
        chosen = [index for index in chosen if not _repeats_itself(cells[index])]
    if width == 2 or filled == [0]:
        chosen = [0, 1]
    if len(chosen) != 2:
        raise FormatError(f"has {width} columns, and no header that says which to check; {_ADVICE}")
    source, target = chosen
    if options.unasked and not looks_translated(cells[source], cells[target]):
        raise UnknownFormatError(f"does not look like a translation; if it is one, {_ADVICE}")
    wanted = options.wanted()
    note = f"has no header; read column {source + 1} as the source and {target + 1} as the target"
    found = Columns(source, target, width, keys=tuple(range(source)))
    # The source comes first by custom, but so does a translation beside its English original.
    first, second = (english_words(cells[index]) for index in chosen)
    if second > 2 * first and not _is_english(wanted.target):
        doubt = "which is a guess, since the target looks like English"
        return found._replace(guess=f"{note}, {doubt}: use --target-lang en, or {_ADVICE}")
    if cells[source][0].casefold() in ("id", "key") or not any(map(_has_letter, cells[source])):
        doubt = "which is a guess, since the source looks like ids"
        return found._replace(guess=f"{note}, {doubt}: {_ADVICE}")
    if len(filled) > 2 and not any(wanted):
        flags = "confirm it with --source-lang and --target-lang"
        return found._replace(guess=f"{note}, which is a guess: {flags}, or {_ADVICE}")
    return found._replace(notes=(note,) if len(filled) > 2 else ())


def _has_letter(cell: str) -> bool:
    return any(character.isalpha() for character in cell)


def _repeats_itself(column: list[str]) -> bool:
    """As a column of statuses or names does."""
    cells = [cell for cell in column if cell]
    return 3 * len(set(cells)) <= 2 * len(cells)


def _is_text(column: list[str]) -> bool:
    cells = [cell for cell in column if cell]
    words = sum(_has_letter(cell) and not looks_like_key(cell) for cell in cells)
    return 2 * words > len(cells)
