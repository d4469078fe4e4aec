"""What agrees with a German noun: determiners, adjective endings and relative pronouns."""

import re
from itertools import product
from typing import NamedTuple

from apeqe_core.morphology.lexicon import word_set

MASCULINE, FEMININE, NEUTER, PLURAL = range(4)
NOMINATIVE, ACCUSATIVE, DATIVE, GENITIVE = range(4)


class Cell(NamedTuple):
    """A place in a table of declension. The plural counts as a fourth gender."""

    gender: int
    case: int

    @property
    def is_plural(self) -> bool:
        return self.gender == PLURAL


CELLS = tuple(Cell(*cell) for cell in product(range(4), repeat=2))


def _table(rows: str) -> dict[Cell, str]:
    return dict(zip(CELLS, rows.replace("0", "").replace(" / ", " ").split(" "), strict=True))


_DEFINITE = _table("der den dem des / die die der der / das das dem des / die die den der")
_STRONG = _table("er en em es / e e er er / es es em es / e e en er")
_MIXED = _table("0 en em es / e e er er / 0 0 em es / e e en er")
_WEAK = _table("e en en en / e e en en / e e en en / en en en en")
_CONTRACTIONS = {
    "in dem": "im",
    "an dem": "am",
    "von dem": "vom",
    "zu dem": "zum",
    "zu der": "zur",
    "bei dem": "beim",
}
_OPTIONAL_CONTRACTIONS = {"ins": "in das", "ans": "an das"}
"""Read, but not written: the two words are never wrong."""
_PREPOSITIONS = {
    **dict.fromkeys(word_set("aus bei mit nach seit von zu"), (DATIVE,)),
    **dict.fromkeys(word_set("durch für gegen ohne"), (ACCUSATIVE,)),
    **dict.fromkeys(
        word_set("an auf hinter in neben über unter vor zwischen"),
        (ACCUSATIVE, DATIVE),
    ),
    **dict.fromkeys(word_set("wegen während trotz innerhalb außerhalb aufgrund"), (GENITIVE,)),
}


def _declined(stem: str, endings: dict[Cell, str], numbers: str = "sp") -> dict[Cell, str]:
    return {c: stem + ending for c, ending in endings.items() if "sp"[c.is_plural] in numbers}


_DETERMINERS = [
    _DEFINITE,
    _declined("ein", _MIXED, "s"),
    *(_declined(stem, _MIXED) for stem in ["kein", "mein", "dein", "sein", "ihr", "unser"]),
    *(_declined(stem, _STRONG) for stem in ["dies", "jen", "welch", "solch", "manch"]),
    {cell: "euer" if form == "eur" else form for cell, form in _declined("eur", _MIXED).items()},
    _declined("irgendein", _MIXED, "s"),
    _declined("jed", _STRONG, "s"),
    _declined("all", _STRONG, "p"),
    *(
        {
            cell: _CONTRACTIONS.get(f"{preposition} {article}", f"{preposition} {article}")
            for cell, article in _DEFINITE.items()
            if cell.case in _PREPOSITIONS[preposition]
        }
        for preposition in ("in", "an", "von", "zu", "bei")
    ),
]
_NO_DETERMINER = dict.fromkeys(CELLS, "")


def _usual(written: str) -> str:
    lower = written.lower()
    return _CONTRACTIONS.get(lower) or _OPTIONAL_CONTRACTIONS.get(lower, lower)


def determiner_table(written: str) -> dict[Cell, str] | None:
    """All forms of the determiner that this is one of. `im` and `in der` share a table."""
    if not written:
        return _NO_DETERMINER
    written = _usual(written)
    return next((table for table in _DETERMINERS if written in table.values()), None)


def cells_of_determiner(written: str) -> set[Cell]:
    table = determiner_table(written) or {}
    written = _usual(written)
    return {cell for cell, form in table.items() if form == written}


def cells_after(preposition: str) -> set[Cell]:
    return {cell for cell in CELLS if cell.case in _PREPOSITIONS.get(preposition, range(4))}


def is_preposition(word: str) -> bool:
    return word in _PREPOSITIONS


def adjective_ending(determiner: str, cell: Cell) -> str:
    """Strong where the determiner does not show the case."""
    if not determiner or re.fullmatch("(?:[kmds]|irgend)?ein|ihr|unser|euer", determiner):
        return "en" if _STRONG[cell] == "es" and cell.case == GENITIVE else _STRONG[cell]
    return _WEAK[cell]


def relative_pronouns(cell: Cell) -> list[str]:
    """In the nominative, accusative and dative."""
    forms = [_DEFINITE[Cell(cell.gender, case)] for case in range(GENITIVE)]
    return [*forms[:2], "denen"] if cell.is_plural else forms
