"""What a glossary file says, in any format."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from apeqe_core.errors import ApeqeError
from apeqe_core.morphology.grammar import WordClass

SOURCE = "source"
TARGET = "target"
"""Stand for the languages of a table that names none, and so serves every pair."""
EITHER = "either"
"""Stands for whichever of a table's languages is the target."""

MAX_TERM_LENGTH = 200


class GlossaryError(ApeqeError):
    """A glossary cannot be read."""


class Status(IntEnum):
    PREFERRED = auto()
    UNMARKED = auto()
    ADMITTED = auto()
    UNTRANSLATABLE = auto()
    """The source's term is to stay as it is."""
    FORBIDDEN = auto()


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


_WORD_CLASSES = dict.fromkeys(("n", "noun", "nom", "nomen", "substantiv"), WordClass.NOUN)
_WORD_CLASSES |= dict.fromkeys(("v", "verb", "verbe"), WordClass.VERB)
_REMARK = re.compile(r"(?<=\S) ?(?:\([^()]*\)|\[[^\[\]]*\])$")


def squeezed(label: str) -> str:
    """`Do not use` and `do_not_use` are one label."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", label).casefold()))


def read_word_class(label: str) -> WordClass | None:
    return _WORD_CLASSES.get(squeezed(label))


def term_text(written: str) -> str:
    """Without a remark in brackets, as in `drive (storage)`. Empty if it cannot be a term."""
    text = " ".join(unicodedata.normalize("NFC", written.replace("\xad", "")).split())
    if len(text) > MAX_TERM_LENGTH:
        return ""
    text = _REMARK.sub("", text)
    return text if any(map(str.isalpha, text)) else ""
