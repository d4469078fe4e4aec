"""The grammatical ways to write a German term in place of other words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from apeqe_core.glossary.grammar import german_agreement as agreement
from apeqe_core.glossary.grammar import german_nouns as nouns
from apeqe_core.glossary.grammar import german_words as words
from apeqe_core.glossary.grammar.general import capitalised, replacement
from apeqe_core.glossary.grammar.german_verbs import verb_wordings
from apeqe_core.glossary.grammar.lexicon import lemma, word_set
from apeqe_core.glossary.tokens import Token, opens_sentence, word_at
from apeqe_core.spans import Edit, Span

_FUNCTION_WORDS = word_set(
    "und oder aber als wie wenn ob dass da um nicht nur auch noch bitte ich du er sie es wir "
    "man sich ihnen ist sind war waren wird werden wurde wurden hat haben kann können konnte "
    "konnten muss müssen soll sollen darf dürfen möchten wollen"
)
_MOST_ADJECTIVES = 3


def is_function_word(word: str) -> bool:
    lower = word.lower()
    return lower in _FUNCTION_WORDS or agreement.is_preposition(lower) or _is_determiner(lower)


def phrase_wordings(term: str, text: str, tokens: Sequence[Token], at: Span) -> Iterator[Edit]:
    parts = term.split()
    if words.is_verb(parts[-1]):
        yield from verb_wordings(parts, text, tokens, at)
    elif any(map(_is_noun, parts)):
        yield from _noun_wordings(parts, text, tokens, at)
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
    is_bound = numbers == [{False}, {True}] and _phrase_before(tokens, index, old).determiner
    return base if is_bound else new


def agreeing_with_noun(tokens: Sequence[Token], index: int) -> list[Edit]:
    """Where a noun cannot follow its determiner, the ways to decline that and the adjectives."""
    noun = tokens[index].text
    is_followed = word_at(tokens, index + 1) and tokens[index + 1].is_hyphenated
    if not noun[0].isupper() or tokens[index].is_hyphenated or is_followed:
        return []
    phrase, own = _phrase_before(tokens, index, None), nouns.cells_of_noun(noun)
    may_be_pronoun = phrase.start > 0 and tokens[phrase.start - 1].text == ","
    if not phrase.determiner or may_be_pronoun or own & phrase.cells:
        return []
    cells = sorted(cell for cell in own if _may_follow(cell, phrase.cells))
    texts = dict.fromkeys(" ".join([*_agreeing(phrase, (), cell), noun]) for cell in cells)
    return [Edit(tokens[phrase.start].start, tokens[index].end, text) for text in texts]


def _is_noun(word: str) -> bool:
    """Also `3D-Ansicht` and `iPhone`."""
    return word != word.lower()


def _is_determiner(written: str) -> bool:
    return agreement.determiner_table(written) is not None


@dataclass(frozen=True, slots=True)
class _Phrase:
    """What agrees with a noun that stands in the text."""

    start: int
    determiner: str
    adjectives: list[str]
    cells: set[agreement.Cell]
    """Those that it may stand in."""


def _phrase_before(tokens: Sequence[Token], first: int, noun: str | None) -> _Phrase:
    start = first
    while first - start < _MOST_ADJECTIVES and _is_adjective(tokens, start - 1):
        start -= 1
    adjectives = [token.text for token in tokens[start:first]]
    determiner = ""
    for length in (2, 1):
        written = " ".join(token.text for token in tokens[max(start - length, 0) : start])
        if start >= length and _is_determiner(written):
            start, determiner = start - length, written
            break
    cells = agreement.cells_of_determiner(determiner)
    ending = re.sub("^.*(e[nrsm]?)$", r"\1", adjectives[-1]) if adjectives else None
    for clue in (
        agreement.cells_after(word_at(tokens, start - 1)),
        {c for c in cells if ending in (None, agreement.adjective_ending(determiner.lower(), c))},
        nouns.cells_of_noun(noun) if noun else cells,
    ):
        cells = cells & clue or cells  # The translation's own grammar may be wrong.
    return _Phrase(start, determiner, adjectives, cells)


def _is_adjective(tokens: Sequence[Token], index: int) -> bool:
    word = word_at(tokens, index)
    if not re.fullmatch(r"\w{2,}e[nrsm]?", word) or is_function_word(word):
        return False
    if not (tokens[index].text.islower() or opens_sentence(tokens, index)):
        return False
    stem = re.sub("e[nrsm]?$", "", word)
    is_declinable = any(lemma(stem + ending, "de") for ending in ("em", "es"))
    is_its_own_base = lemma(word, "de") == word and lemma(word + "em", "de")
    return (is_declinable and not is_its_own_base) or (
        tokens[index].text.islower() and lemma(word, "de") is None
    )


def _noun_wordings(
    parts: Sequence[str], text: str, tokens: Sequence[Token], at: Span
) -> Iterator[Edit]:
    head = next(index for index, part in enumerate(parts) if _is_noun(part))
    while head + 1 < len(parts) and _is_noun(parts[head + 1]):
        head += 1
    adjectives, noun, tail = parts[:head], parts[head], parts[head + 1 :]
    if at.end < len(tokens) and tokens[at.end].gap.startswith("-") and at.start < at.end:
        for form in words.modifier_forms(noun):  # as in "Fahrt-Name"
            yield replacement(tokens, at, "-".join([*adjectives, form, *tail]))
        return
    first = at.start
    while at.start < at.end and first > 0 and tokens[first].is_hyphenated:
        first -= 1
    kept = text[tokens[first].start : tokens[at.start].start] if first < at.start else ""
    old = tokens[at.end - 1].text if at.start < at.end else None
    phrase = _phrase_before(tokens, first, old)
    is_compound = old is not None and at.end - at.start == 1 and len(parts) == 1
    splits = _splits(old) if old and is_compound else []
    for form, cell in _declension(noun):
        if _may_follow(cell, phrase.cells):
            for name in (form, *(start + form.lower() for start, _ in splits)):
                written = [*_agreeing(phrase, adjectives, cell), kept + name, *tail]
                edit = replacement(tokens, Span(phrase.start, at.end), " ".join(written))
                yield from _with_pronoun(edit, tokens, at.end, phrase, cell)
    if old and is_compound:
        for form in words.modifier_forms(noun):
            for end in (old.lower(), *(end for _, end in splits)):
                yield replacement(tokens, at, form + end)


def _declension(noun: str) -> Iterator[tuple[str, agreement.Cell]]:
    start, hyphen, last = noun.rpartition("-")
    found = list(nouns.declension(last or noun))
    # Of two right genitives, the usual one: "Laufwerks", but "Feldes".
    rarer = last + ("s" if words.syllables(last) == 1 else "es")
    for form, cell in found:
        if form != rarer or {(last + "s", cell), (last + "es", cell)} - set(found):
            yield (start + hyphen if last else "") + form, cell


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


def _agreeing(phrase: _Phrase, own: Sequence[str], cell: agreement.Cell) -> list[str]:
    """The determiner and the adjectives, the term's own last, for a noun in this cell."""
    determiner = (agreement.determiner_table(phrase.determiner) or {})[cell]
    ending = agreement.adjective_ending(determiner, cell)
    stems = [re.sub("e[nrsm]?$", "", adjective) for adjective in phrase.adjectives]
    declined = [words.adjective_stem(word) + ending if word.islower() else word for word in own]
    if phrase.determiner[:1].isupper():
        determiner = capitalised(determiner)
    if cell in agreement.cells_of_determiner(phrase.determiner):
        determiner = phrase.determiner  # "in dem" need not become "im"
    return [*filter(None, [determiner]), *(stem + ending for stem in stems), *declined]


def _with_pronoun(
    edit: Edit, tokens: Sequence[Token], end: int, phrase: _Phrase, cell: agreement.Cell
) -> Iterator[Edit]:
    """A relative clause right after the noun follows its gender."""
    index = end + 1 + agreement.is_preposition(word_at(tokens, end + 1))
    old = word_at(tokens, index) if word_at(tokens, end) == "," else ""
    cases = {
        case
        for other in phrase.cells
        for case, pronoun in enumerate(agreement.relative_pronouns(other))
        if pronoun == old
    }
    if not cases:
        yield edit
    for case in sorted(cases):
        between = "".join(token.gap + token.text for token in tokens[end:index])
        pronoun = tokens[index].gap + agreement.relative_pronouns(cell)[case]
        yield Edit(edit.start, tokens[index].end, edit.text + between + pronoun)
