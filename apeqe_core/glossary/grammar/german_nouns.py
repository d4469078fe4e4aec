"""German noun phrases: which determiner and adjective ending go with which form of a noun."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from apeqe_core.glossary.grammar import german_words as words
from apeqe_core.glossary.grammar.lexicon import lemma, word_set

_MASCULINE, _FEMININE, _NEUTER, _PLURAL = range(4)
_NOMINATIVE, _ACCUSATIVE, _DATIVE, _GENITIVE = range(4)


class Cell(NamedTuple):
    """A place in a table of declension. The plural counts as a fourth gender."""

    gender: int
    case: int

    @property
    def is_plural(self) -> bool:
        return self.gender == _PLURAL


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
    "in das": "ins",
}
_PREPOSITIONS = {
    **dict.fromkeys(word_set("aus bei mit nach seit von zu"), (_DATIVE,)),
    **dict.fromkeys(word_set("durch für gegen ohne"), (_ACCUSATIVE,)),
    **dict.fromkeys(
        word_set("an auf hinter in neben über unter vor zwischen"),
        (_ACCUSATIVE, _DATIVE),
    ),
    **dict.fromkeys(word_set("wegen während trotz innerhalb außerhalb aufgrund"), (_GENITIVE,)),
}


def _declined(stem: str, endings: dict[Cell, str], numbers: str = "sp") -> dict[Cell, str]:
    return {c: stem + ending for c, ending in endings.items() if "sp"[c.is_plural] in numbers}


_DETERMINERS = [
    _DEFINITE,
    _declined("ein", _MIXED, "s"),
    *(_declined(stem, _MIXED) for stem in ["kein", "mein", "dein", "sein", "ihr", "unser"]),
    *(_declined(stem, _STRONG) for stem in ["dies", "jen", "welch", "solch"]),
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


def determiner_table(written: str) -> dict[Cell, str] | None:
    """All forms of the determiner that this is one of. `im` and `in der` share a table."""
    if not written:
        return _NO_DETERMINER
    written = _CONTRACTIONS.get(written.lower(), written.lower())
    return next((table for table in _DETERMINERS if written in table.values()), None)


def cells_of_determiner(written: str) -> set[Cell]:
    table = determiner_table(written) or {}
    written = _CONTRACTIONS.get(written.lower(), written.lower())
    return {cell for cell, form in table.items() if form == written}


def cells_after(preposition: str) -> set[Cell]:
    return {cell for cell in CELLS if cell.case in _PREPOSITIONS.get(preposition, range(4))}


def is_preposition(word: str) -> bool:
    return word in _PREPOSITIONS


def adjective_ending(determiner: str, cell: Cell) -> str:
    """Strong where the determiner does not show the case."""
    if not determiner or re.fullmatch("[kmds]?ein|ihr|unser", determiner):
        return "en" if _STRONG[cell] == "es" and cell.case == _GENITIVE else _STRONG[cell]
    return _WEAK[cell]


def relative_pronouns(cell: Cell) -> list[str]:
    """In the nominative, accusative and dative."""
    forms = [_DEFINITE[Cell(cell.gender, case)] for case in range(_GENITIVE)]
    return [*forms[:2], "denen"] if cell.is_plural else forms


def cells_of_noun(word: str) -> set[Cell]:
    """Where a noun in a text may stand."""
    for start, head in [("", word), *words.compound_splits(word)]:
        base = lemma(head.capitalize(), "de")
        if base and base[0].isupper() and (not start or len(head) > 3):
            found = {cell for form, cell in declension(base) if form == head.capitalize()}
            return found or set(CELLS)
    return set(CELLS)


def declension(noun: str) -> Iterator[tuple[str, Cell]]:
    """Each form with each cell that it may fill. The list has no genders, so forms must tell."""
    forms = words.noun_forms(noun)
    if lemma(noun, "de") not in (None, noun) and words.known(noun) != noun.lower():
        yield from _plural_cells(forms)  # a term that is given in the plural
        return
    genitives = [f for f in forms if f.removeprefix(noun) in ("s", "es", "ns", "ses")]
    plurals = [form for form in forms[1:] if form not in genitives] or [noun + "s"] * (
        noun + "s" in forms and not noun.endswith(("er", "el", "en"))
    )
    if noun + "s" in forms and re.search("(?:[aiouyü]|[^e])$", noun) and noun + "es" not in forms:
        plurals.append(noun + "s")
    if (
        genitives
        and re.search("(?:e[lrn]|^Ge.*e)$", noun)
        and all(p.startswith(noun) for p in plurals)
    ):
        plurals.append(noun)
    yield from _plural_cells(list(dict.fromkeys(plurals)))
    for gender, case in product(_genders(noun, bool(genitives)), range(4)):
        cell = Cell(gender, case)
        is_weak = gender == _MASCULINE and (not genitives or noun + "ns" in genitives)
        if gender == _FEMININE or case == _NOMINATIVE:
            yield noun, cell
        elif case == _GENITIVE and genitives:
            yield from ((form, cell) for form in genitives)
        elif is_weak and not noun.endswith("s"):
            yield noun + ("n" if noun.endswith("e") else "en"), cell
        else:
            yield noun, cell


def _genders(noun: str, has_genitive: bool) -> tuple[int, ...]:
    if noun.endswith(("ung", "heit", "keit", "schaft", "tät")) and not has_genitive:
        return (_FEMININE,)
    if words.known(noun) is None and not has_genitive:
        return (_FEMININE,)
    if words.known(noun) is None or re.search("(?:s|x|z|ei|[aoi])$", noun):
        return (_MASCULINE, _FEMININE, _NEUTER)
    return (_MASCULINE, _NEUTER) if has_genitive else (_FEMININE, _MASCULINE)


def _plural_cells(forms: list[str] | tuple[str, ...]) -> Iterator[tuple[str, Cell]]:
    for form, case in product(forms, range(4)):
        is_dative_only = form.endswith("n") and form[:-1] in forms
        if form + "n" not in forms if case == _DATIVE else not is_dative_only:
            yield form, Cell(_PLURAL, case)
