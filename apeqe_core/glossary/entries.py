"""What a glossary file says, in any format."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from apeqe_core.errors import ApeqeError

SOURCE = "source"
TARGET = "target"
"""Stand for the languages of a table that names none, and so serves every pair."""

MAX_TERM_LENGTH = 200


class GlossaryError(ApeqeError):
    """A glossary cannot be read."""


class Status(IntEnum):
    PREFERRED = auto()
    UNMARKED = auto()
    ADMITTED = auto()
    FORBIDDEN = auto()


class WordClass(Enum):
    NOUN = auto()
    VERB = auto()


class Term(NamedTuple):
    text: str
    language: str
    status: Status = Status.UNMARKED
    word_class: WordClass | None = None


Entry = tuple[Term, ...]
"""The terms for one concept."""
Sides = tuple[Sequence[Term], Sequence[Term]]
"""An entry's terms in the source language, and in the target language."""


class Contents(NamedTuple):
    entries: tuple[Entry, ...]
    languages: tuple[str, ...]
    """The likeliest source language comes first."""
    notes: tuple[str, ...] = ()


_STATUSES = {
    word: status
    for status, words in {
        Status.PREFERRED: "preferred required mandatory recommended standardized standardised "
        "legal regulated bevorzugt vorzugsbenennung",
        Status.UNMARKED: "approved validated verified final ok new freigegeben",
        Status.ADMITTED: "admitted allowed accepted permitted synonym zugelassen erlaubt",
        Status.FORBIDDEN: "forbidden deprecated superseded obsolete notrecommended prohibited "
        "banned rejected avoid donotuse notallowed verboten veraltet abgelehnt nichtverwenden",
    }.items()
    for word in words.split()
}
_WORD_CLASSES = dict.fromkeys(("n", "noun", "nom", "nomen", "substantiv"), WordClass.NOUN)
_WORD_CLASSES |= dict.fromkeys(("v", "verb", "verbe"), WordClass.VERB)
_YES = frozenset({"yes", "y", "true", "x", "1", "ja", "wahr"})
_NO = frozenset({"", "no", "n", "false", "0", "nein", "falsch"})
_REMARK = re.compile(r"(?<=\S) ?(?:\([^()]*\)|\[[^\[\]]*\])$")


def squeezed(label: str) -> str:
    """`Do not use` and `do_not_use` are one label."""
    return "".join(filter(str.isalnum, label.casefold()))


def read_status(label: str) -> Status | None:
    """None if the label is unknown. TBX writes `deprecatedTerm-admn-sts` for deprecated."""
    word = squeezed(label).removesuffix("admnsts").removesuffix("term")
    return _STATUSES.get(word) if squeezed(label) else Status.UNMARKED


def read_word_class(label: str) -> WordClass | None:
    return _WORD_CLASSES.get(squeezed(label))


def read_flag(label: str) -> bool | None:
    word = squeezed(label)
    return True if word in _YES else False if word in _NO else None


def term_text(written: str) -> str:
    """Without a remark in brackets, as in `drive (storage)`. Empty if it cannot be a term."""
    text = " ".join(unicodedata.normalize("NFC", written.replace("\xad", "")).split())
    if len(text) > MAX_TERM_LENGTH:
        return ""
    text = _REMARK.sub("", text)
    return text if any(map(str.isalpha, text)) else ""


def unknown_statuses(labels: Sequence[str]) -> tuple[str, ...]:
    """The note for terms that are left out, since to require a banned term is the worst guess."""
    if not labels:
        return ()
    shown = ", ".join(repr(label[:40]) for label in list(dict.fromkeys(labels))[:5])
    advice = "use preferred, admitted or forbidden"
    return (f"terms with an unknown status ({shown}) are left out; {advice}",)
