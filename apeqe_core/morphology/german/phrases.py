"""The grammatical ways to write a German term in place of other words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from apeqe_core.morphology.german import agreement, nouns, words
from apeqe_core.morphology.german.noun_phrases import (
    NounPhrase,
    is_self_contained,
    likely_cases,
    phrase_before,
    possible_cells,
    relative_pronoun,
)
from apeqe_core.morphology.german.verbs import verb_wordings
from apeqe_core.morphology.grammar import replacement
from apeqe_core.morphology.lexicon import lemma
from apeqe_core.morphology.tokens import Token, extent, tokenise, word_at
from apeqe_core.spans import Edit, Span


def phrase_wordings(term: str, text: str, tokens: Sequence[Token], at: Span) -> Iterator[Edit]:
    parts = term.split()
    if words.is_verb(parts[-1]):
        yield from verb_wordings(parts, text, tokens, at)
    elif is_noun_term(term):
        yield from NounSwap(term, text, tokens, at).wordings()
    else:
        stem = " ".join([*parts[:-1], words.adjective_stem(parts[-1])])
        endings = words.ADJECTIVE_ENDINGS if lemma(parts[-1], "de") or len(term) > 5 else ()
        for form in (term, *(stem + ending for ending in endings)):
            yield replacement(tokens, at, form)


def in_number_of(tokens: Sequence[Token], index: int, new: str) -> str:
    """The singular of `new`, if it is to replace another noun's singular after a determiner.

    The determiner, and perhaps the verb, would be left behind.
    """
    old, base = tokens[index].text, lemma(new, "de")
    if not (base and old[0].isupper() and new[0].isupper()) or base == lemma(old, "de"):
        return new
    numbers = [{cell.is_plural for cell in nouns.cells_of_noun(word)} for word in (old, new)]
    is_bound = numbers == [{False}, {True}] and phrase_before(tokens, index, old).determiner
    return base if is_bound else new


def agreeing_with_noun(tokens: Sequence[Token], index: int) -> list[Edit]:
    """Where a noun cannot follow its determiner, the ways to decline that and the adjectives."""
    noun = tokens[index].text
    is_followed = word_at(tokens, index + 1) and tokens[index + 1].is_hyphenated
    if not noun[0].isupper() or tokens[index].is_hyphenated or is_followed:
        return []
    phrase, own = phrase_before(tokens, index, None), nouns.cells_of_noun(noun)
    may_be_pronoun = phrase.start > 0 and tokens[phrase.start - 1].text == ","
    if not phrase.determiner or may_be_pronoun or own & phrase.cells:
        return []
    cells = sorted(cell for cell in own if _may_follow(cell, phrase.cells))
    texts = dict.fromkeys(phrase.declined(cell) + noun for cell in cells)
    return [Edit(tokens[phrase.start].start, tokens[index].end, text) for text in texts]


def is_noun_term(term: str) -> bool:
    parts = term.split()
    return any(map(_is_noun, parts)) and not words.is_verb(parts[-1])


def _is_noun(word: str) -> bool:
    """Also `3D-Ansicht` and `iPhone`."""
    return word != word.lower()


class NounSwap:
    """A noun, perhaps with words of its own around it, in place of the tokens `at`."""

    def __init__(
        self, term: str, text: str, tokens: Sequence[Token], at: Span, example: str = ""
    ) -> None:
        self._text, self._tokens, self._at = text, tokens, at
        parts = term.split()
        head = next(index for index, part in enumerate(parts) if _is_noun(part))
        while head + 1 < len(parts) and _is_noun(parts[head + 1]):
            head += 1
        self._before, self._noun, self._after = parts[:head], parts[head], parts[head + 1 :]
        first, is_gap = at.start, at.start == at.end
        while not is_gap and first > 0 and tokens[first].is_hyphenated:
            first -= 1
        self._kept = text[tokens[first].start : tokens[at.start].start] if first < at.start else ""
        self._old = None if is_gap else tokens[at.end - 1].text
        self._is_modifier = not is_gap and at.end < len(tokens) and tokens[at.end].gap[:1] == "-"
        phrase = phrase_before(tokens, first, self._old)
        self._phrase = replace(phrase, cells=possible_cells(tokens, phrase, at.end))
        self._forms = list(_declension(self._noun, example))

    def wordings(self) -> Iterator[Edit]:
        """All that may be right, also as either part of a compound, for a model to choose from."""
        if self._is_modifier:
            yield from self._as_modifier()
            return
        is_word = self._at.end - self._at.start == 1 and not (self._before or self._after)
        old = self._old if is_word else None
        splits = _splits(old) if old else []
        for form, cell in self._forms:
            if _may_follow(cell, self._phrase.cells):
                for name in (form, *(start + form.lower() for start, _ in splits)):
                    yield from self._written(name, cell)
        for form in words.modifier_forms(self._noun) if old else ():
            for end in ((old or "").lower(), *(end for _, end in splits)):
                yield replacement(self._tokens, self._at, form + end)

    def plain_wordings(self) -> list[Edit]:
        """Those that the grammar alone speaks for."""
        if self._is_modifier:
            return list(self._as_modifier())
        cases = likely_cases(self._tokens, self._phrase, self._at.end)
        forms = [
            (form, cell)
            for form, cell in sorted(self._forms, key=lambda found: found[1].is_plural)
            if cell.case in cases and _may_follow(cell, self._phrase.cells)
        ]
        return list(dict.fromkeys(edit for found in forms for edit in self._written(*found)))

    def is_self_contained(self) -> bool:
        """Whether its wordings hold all that must change with the noun."""
        genders = {cell.gender for _, cell in self._forms if not cell.is_plural}
        return self._is_modifier or is_self_contained(
            self._tokens, self._phrase, self._at.end, genders
        )

    def _as_modifier(self) -> Iterator[Edit]:
        """As in `Fahrt-Name`."""
        for form in words.modifier_forms(self._noun):
            yield replacement(self._tokens, self._at, "-".join([*self._before, form, *self._after]))

    def _written(self, form: str, cell: agreement.Cell) -> Iterator[Edit]:
        stems = [words.adjective_stem(word) for word in self._before if word.islower()]
        names = self._before[len(stems) :]
        text = self._phrase.declined(cell, stems) + " ".join(
            [*names, self._kept + form, *self._after]
        )
        whole = Span(self._phrase.start, self._at.end)
        old = self._tokens[whole.start : whole.end]
        is_shouted = whole.start < self._at.start and extent(old).of(self._text).isupper()
        edit = replacement(self._tokens, whole, text.upper() if is_shouted else text)
        return _with_pronoun(edit, self._tokens, whole.end, self._phrase, cell)


def _declension(noun: str, example: str) -> Iterator[tuple[str, agreement.Cell]]:
    start, hyphen, last = noun.rpartition("-")
    found = nouns.declension_by_gender(last or noun)
    shown = _genders_in(example, last or noun)
    genders = shown & {cell.gender for _, cell in found} or shown
    if len(genders) == 1:
        found = nouns.declension_by_gender(last or noun, *genders)
    # Of two right genitives, the usual one: "Laufwerks", but "Feldes".
    rarer = last + ("s" if words.syllables(last) == 1 else "es")
    for form, cell in found:
        if form != rarer or {(last + "s", cell), (last + "es", cell)} - set(found):
            yield (start + hyphen if last else "") + form, cell


def _genders_in(example: str, noun: str) -> set[int]:
    """Those that the words before a singular noun allow."""
    tokens = tokenise(example)
    for index, token in enumerate(tokens):
        if token.text == noun and lemma(noun, "de") in (None, noun):
            phrase = phrase_before(tokens, index, None)
            return {cell.gender for cell in phrase.cells if not cell.is_plural}
    return set()


def _splits(word: str) -> list[tuple[str, str]]:
    found = words.compound_splits(word)
    return [
        (start, end)
        for start, end in found
        if words.is_modifier(start.lower()) and lemma(end.capitalize(), "de")
    ][:3]


def _may_follow(cell: agreement.Cell, old: set[agreement.Cell]) -> bool:
    """The case and the number stay."""
    return any((cell.case, cell.is_plural) == (other.case, other.is_plural) for other in old)


def _with_pronoun(
    edit: Edit, tokens: Sequence[Token], end: int, phrase: NounPhrase, cell: agreement.Cell
) -> Iterator[Edit]:
    """A relative clause right after the noun follows its gender."""
    index = relative_pronoun(tokens, end)
    if index is None:
        yield edit
        return
    cases = {
        case
        for other in phrase.cells
        for case, pronoun in enumerate(agreement.relative_pronouns(other))
        if pronoun == word_at(tokens, index)
    }
    if not cases:
        yield edit
    for case in sorted(cases):
        between = "".join(token.gap + token.text for token in tokens[end:index])
        pronoun = tokens[index].gap + agreement.relative_pronouns(cell)[case]
        yield Edit(edit.start, tokens[index].end, edit.text + between + pronoun)
