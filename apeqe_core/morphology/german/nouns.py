"""Declines a German noun.

The word list has no genders, and holds forms that only compounds use. So this gives what the
forms leave possible, and the model chooses.
"""

import re
from collections.abc import Iterator, Sequence

from apeqe_core.morphology.german import words
from apeqe_core.morphology.german.agreement import (
    CELLS,
    DATIVE,
    FEMININE,
    GENITIVE,
    MASCULINE,
    NEUTER,
    NOMINATIVE,
    PLURAL,
    Cell,
)
from apeqe_core.morphology.german.genders import gender_of
from apeqe_core.morphology.lexicon import lemma

_Declension = Iterator[tuple[str, Cell]]

_FEMININE = re.compile(
    r"(?:..(?<!pr)(?<!hw)ung|[hk]eit|schaft|tät|[gnst]ion|thek|[aeiouy].+(?:ei|ik|[ae]nz))$"
)
_NEUTER = re.compile(r"(?:[^aeiou]chen|lein|[^at]um|[Ww]erk)$")
_NATIVE = re.compile(r"(?:e[lnr]|lein|um)$")
_WEAK = re.compile(
    r"(?:ant|[^m]ent|ist|at|gra(?:f|ph)|nom|oge|Kunde|Kollege|Experte|Zeuge|Mensch)$"
)


def cells_of_noun(word: str) -> set[Cell]:
    """Where a noun in a text may stand."""
    for start, head in [("", word), *words.compound_splits(word)]:
        noun = head.capitalize()
        base = lemma(noun, "de")
        if base and base[0].isupper() and (not start or len(head) > 3):
            readings = (base, noun, noun.removesuffix("n")) if noun[-2:] != "rn" else (base,)
            found = {cell for each in readings for form, cell in declension(each) if form == noun}
            if words.is_verb(word.lower()) and lemma(word.lower(), "de") == word.lower():
                found |= {cell for cell in CELLS if cell.gender == NEUTER}
            return found or set(CELLS)
    return set(CELLS)


def cells_by_gender(word: str) -> set[Cell]:
    """Like `cells_of_noun`, with what is known of its gender."""
    noun = word.capitalize()
    base = lemma(noun, "de") or noun
    found = {cell for form, cell in declension_by_gender(base) if form == noun}
    return found if found and gender_of(base) is not None else cells_of_noun(word) | found


def declension_by_gender(noun: str, gender: int | None = None) -> list[tuple[str, Cell]]:
    """Like `declension`, in the gender that is given or listed. A loanword may have any."""
    found = list(declension(noun))
    gender = gender_of(noun) if gender is None else gender
    if gender is None:
        is_loanword = words.noun_forms(noun) == (noun, noun + "s") and not _NATIVE.search(noun)
        return list(dict.fromkeys([*found, *(_feminine(noun, []) if is_loanword else ())]))
    singulars = [(form, cell) for form, cell in found if cell.gender == gender]
    if not singulars:
        genitive = noun if gender == FEMININE or noun[-1] in "sxzß" else noun + "s"
        singulars = [(genitive if c == GENITIVE else noun, Cell(gender, c)) for c in range(4)]
    return singulars + [(form, cell) for form, cell in found if cell.is_plural]


def declension(noun: str) -> _Declension:
    """Each form with each cell that it may fill."""
    forms = words.noun_forms(noun)
    if lemma(noun, "de") not in (None, noun, noun.lower()):
        yield from _plural(forms)  # a term that is given in the plural
        # The list takes "Spalte" for the plural of "Spalt", but "Spalten" for that of "Spalte".
        if noun.endswith("e") and lemma(noun + "n", "de") != lemma(noun, "de"):
            yield from _feminine(noun, [noun + "n"])
    elif _FEMININE.search(noun):
        yield from _feminine(noun, [noun + "en"])
    else:
        genitives = [f for f in forms if f.removeprefix(noun) in ("s", "es", "ns", "ses")]
        plurals = _plurals(forms, genitives)
        yield from _plural(plurals)
        yield from _singular(noun, genitives, plurals)


def _singular(noun: str, genitives: Sequence[str], plurals: Sequence[str]) -> _Declension:
    weak = noun + ("n" if noun.endswith("e") else "en")
    is_weak = noun + "ns" in genitives
    if is_weak or (_WEAK.search(noun) and weak in plurals):
        for case in range(4):
            form = noun if case == NOMINATIVE else weak + "s" * (is_weak and case == GENITIVE)
            yield form, Cell(MASCULINE, case)
    if is_weak:
        return
    has_no_genitive = not genitives and re.search("[sxzoiuy]$", noun)
    if genitives or has_no_genitive:
        for gender in (NEUTER,) if _NEUTER.search(noun) else (MASCULINE, NEUTER):
            yield from ((noun, Cell(gender, case)) for case in range(GENITIVE))
            yield from ((form, Cell(gender, GENITIVE)) for form in genitives or [noun])
    is_open = words.known(noun) is None and not genitives[1:] and plurals == [noun + "s"]
    if not genitives or is_open or weak in plurals[:1] or noun.endswith("a"):
        yield from _feminine(noun, [])


def _feminine(noun: str, plurals: Sequence[str]) -> _Declension:
    yield from ((noun, Cell(FEMININE, case)) for case in range(4))
    yield from _plural(plurals)


def _plurals(forms: Sequence[str], genitives: Sequence[str]) -> list[str]:
    noun = forms[0]
    plurals = [form for form in forms[1:] if form not in genitives]
    if genitives and re.search("(?:e[lrn]|^Ge.*e)$", noun) and set(plurals) <= {noun + "n"}:
        return [noun, *plurals]
    if any(form.endswith("er") for form in plurals) and not noun.endswith("er"):
        return [form for form in plurals if form.endswith(("er", "ern"))]  # "Hause" is no plural
    may_be_borrowed = words.syllables(noun) == 1 or re.search("[aiouyü]$", noun) or not plurals
    if noun + "s" in forms and may_be_borrowed:
        return [*plurals, noun + "s"]
    return plurals or [noun]


def _plural(forms: Sequence[str]) -> _Declension:
    for form in forms:
        is_dative_only = form.endswith("n") and form[:-1] in forms
        for case in range(4):
            if form + "n" not in forms if case == DATIVE else not is_dative_only:
                yield form, Cell(PLURAL, case)
