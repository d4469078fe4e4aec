"""Reads the words that agree with a German noun in a text, and declines them anew."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from apeqe_core.morphology.german import agreement, nouns
from apeqe_core.morphology.german.agreement import Cell
from apeqe_core.morphology.german.words import is_verb, known
from apeqe_core.morphology.grammar import capitalised
from apeqe_core.morphology.lexicon import lemma, word_set
from apeqe_core.morphology.tokens import Token, opens_sentence, word_at
from apeqe_core.spans import OBJECT

_SINGULAR_VERBS = word_set("ist war wird wurde hat kann konnte muss soll darf")
_VERBS = _SINGULAR_VERBS | word_set(
    "sind waren werden wurden haben können konnten müssen sollen dürfen möchten wollen"
)
_FUNCTION_WORDS = _VERBS | word_set(
    "und oder aber als wie wenn ob dass da um nicht nur auch noch bitte ich du er sie es wir "
    "man sich ihnen"
)
_ADVERBS = word_set(
    "sehr zuletzt bereits noch nicht nur zu besonders soeben gerade zuvor bisher "
    "später früher weiter"
)
_CONJUNCTIONS = (",", "/", "und", "oder", "aber")
_QUOTES = "\"'„“‚‘«»‹›"
_ENDING = re.compile("e[nrsm]?$", re.IGNORECASE)
_ADJECTIVE_SUFFIX = re.compile("(?:ell|isch|lich|ig|iv|al|ar|är|end|chron|los|sam|bl|t)$")
_OTHER_DETERMINER = re.compile(r"\w*(?:selbe|jenige)n?|(?:auf|für|um|durch|vor|über|unter)[sm]")
_PRONOUNS = {
    agreement.MASCULINE: re.compile("er|ih[nm]|seine[nrsm]?|dessen"),
    agreement.FEMININE: re.compile("sie|ihr(?:e[nrsm]?)?|deren"),
    agreement.NEUTER: re.compile("es|ihm|seine[nrsm]?|dessen"),
}
_LONGEST_PHRASE = 12
_REACH_OF_PRONOUNS = 60
"""Both in tokens."""


def is_function_word(word: str) -> bool:
    lower = word.lower()
    return lower in _FUNCTION_WORDS or agreement.is_preposition(lower) or _is_determiner(lower)


@dataclass(frozen=True, slots=True)
class NounPhrase:
    """What stands before a noun and agrees with it."""

    start: int
    determiner: str
    attributes: list[tuple[str, bool]]
    """Each word up to the noun with the gap after it, and whether it is an adjective."""
    cells: set[Cell]
    """Those that it may stand in."""
    is_grammatical: bool

    def declined(self, cell: Cell, adjective_stems: Sequence[str] = ()) -> str:
        """All that goes before a noun in this cell, which may bring adjectives of its own."""
        determiner = (agreement.determiner_table(self.determiner) or {})[cell]
        ending = agreement.adjective_ending(determiner, cell)
        if self.determiner[:1].isupper():
            determiner = capitalised(determiner)
        if cell in agreement.cells_of_determiner(self.determiner):
            determiner = self.determiner  # "in dem" need not become "im"
        parts = [determiner + " " if determiner else ""]
        for written, is_adjective in self.attributes:
            word = written.rstrip()
            parts += [_ENDING.sub(ending, word) if is_adjective else word, written[len(word) :]]
        return "".join([*parts, *(f"{stem}{ending} " for stem in adjective_stems)])


def phrase_before(tokens: Sequence[Token], first: int, noun: str | None) -> NounPhrase:
    """The longest that is grammatical, or else the adjectives and determiner next to the noun."""
    starts = list(_starts(tokens, first))
    plain = next((start for start in starts if not _is_adjective(tokens, start - 1)), starts[-1])
    for start in range(starts[-1], plain) if noun else ():
        phrase = _phrase(tokens, start, first, noun)
        if phrase.is_grammatical and (phrase.determiner or _is_adjective(tokens, start)):
            return phrase
    return _phrase(tokens, plain, first, noun)


def _starts(tokens: Sequence[Token], first: int) -> Iterator[int]:
    """Where the words between a determiner and this noun may start, the nearest first."""
    yield first
    has_adjective = False
    for index in range(first - 1, max(first - _LONGEST_PHRASE, -1), -1):
        word = word_at(tokens, index)
        is_adjective = _is_adjective(tokens, index)
        is_adverb = word in _ADVERBS or (not is_function_word(word) and lemma(word + "em", "de"))
        joins = word in _CONJUNCTIONS and _is_adjective(tokens, index - 1)
        qualifies = has_adjective and (is_adverb or joins or tokens[index + 1].is_hyphenated)
        is_number = word.isdigit() or (word == "." and word_at(tokens, index - 1).isdigit())
        if not (is_adjective or qualifies or is_number or word in _QUOTES + OBJECT):
            return
        has_adjective |= is_adjective
        yield index


def _phrase(tokens: Sequence[Token], start: int, first: int, noun: str | None) -> NounPhrase:
    gaps = [token.gap for token in tokens[start + 1 : first + 1]] + [" "]
    attributes = [
        (tokens[index].text + (gaps[index - start] if noun else " "), _is_adjective(tokens, index))
        for index in range(start, first)
    ]
    determiner = ""
    for length in (2, 1):
        written = " ".join(token.text for token in tokens[max(start - length, 0) : start])
        if start >= length and _is_determiner(written):
            start, determiner = start - length, written
            break
    cells = agreement.cells_of_determiner(determiner)
    adjectives = (
        word_at(tokens, i)
        for i in range(first - len(attributes), first)
        if _is_adjective(tokens, i)
    )
    endings = [_ENDING.findall(word)[0] for word in adjectives]
    own = nouns.cells_by_gender(noun) if noun else cells
    is_grammatical = True
    for clue in (
        agreement.cells_after(word_at(tokens, start - 1)),
        {
            cell
            for cell in cells
            if not endings or agreement.adjective_ending(determiner.lower(), cell) in endings
        },
        {cell for cell in cells if any(cell.is_plural == other.is_plural for other in own)},
        own,
    ):
        is_grammatical &= bool(cells & clue)
        cells = cells & clue or cells  # The translation's own grammar may be wrong.
    if noun and not (determiner or endings):  # A singular's genitive needs one of them.
        cells = {c for c in cells if c.is_plural or c.case != agreement.GENITIVE} or cells
    return NounPhrase(start, determiner, attributes, cells, is_grammatical)


def _is_determiner(written: str) -> bool:
    return bool(written) and agreement.determiner_table(written) is not None


def _is_adjective(tokens: Sequence[Token], index: int) -> bool:
    word = word_at(tokens, index)
    if not re.fullmatch(r"\w{2,}e[nrsm]?", word) or is_function_word(word):
        return False
    stem, is_lower = _ENDING.sub("", word), tokens[index].text.islower()
    is_uninflected = lemma(word, "de") == word and lemma(word + "em", "de")  # as "sicher" is
    if word in _ADVERBS or (is_uninflected and not lemma(stem + "em", "de")):
        return False
    if lemma(stem + "em", "de") or _looks_like_adjective(word, stem):
        # A label keeps its capital inside a sentence, but "Tiefe" in "die Tiefe" is a noun.
        return is_lower or not _is_determiner(word_at(tokens, index - 1))
    if not (is_lower or opens_sentence(tokens, index)):
        return False
    return bool(lemma(stem + "es", "de")) or (is_lower and lemma(word, "de") is None)


def _looks_like_adjective(word: str, stem: str) -> bool:
    """For those that the list lacks, or has only some forms of."""
    is_noun_or_verb = lemma(word.capitalize(), "de") or lemma(stem + "en", "de") == stem + "en"
    return bool(_ADJECTIVE_SUFFIX.search(stem)) and not is_noun_or_verb


def possible_cells(tokens: Sequence[Token], phrase: NounPhrase, end: int) -> set[Cell]:
    """In `Neue Mappe erstellen` the phrase can only be the object."""
    clause = takewhile(lambda token: token.is_word, tokens[end : end + _LONGEST_PHRASE])
    rest = [token.text for token in clause]
    is_infinitive = bool(rest) and lemma(rest[-1], "de") == rest[-1] and is_verb(rest[-1])
    objects = {cell for cell in phrase.cells if cell.case != agreement.NOMINATIVE}
    is_command = is_infinitive and _VERBS.isdisjoint(rest) and opens_sentence(tokens, phrase.start)
    return objects if objects and is_command else phrase.cells


def likely_cases(tokens: Sequence[Token], phrase: NounPhrase, end: int) -> set[int]:
    """Of those that its words allow, the ones that its place in the sentence speaks for."""
    cases = {cell.case for cell in phrase.cells}
    before = tokens[phrase.start - 1].text if phrase.start else ""
    if opens_sentence(tokens, phrase.start):
        has_subject = word_at(tokens, end + 1) in ("ich", "man", "er", "sie", "der")
        is_subject = word_at(tokens, end) in _SINGULAR_VERBS and not has_subject
        return cases & {agreement.NOMINATIVE} or cases if is_subject else cases
    if before == "Sie":
        return cases - {agreement.NOMINATIVE, agreement.GENITIVE} or cases
    if before.istitle() and not is_function_word(before) and phrase.start > 1:
        return cases - {agreement.DATIVE} if agreement.GENITIVE in cases else cases
    return cases


def relative_pronoun(tokens: Sequence[Token], end: int) -> int | None:
    """Where one may stand right after a noun, unless it is rather the next noun's article."""
    index = end + 1 + agreement.is_preposition(word_at(tokens, end + 1))
    is_pronoun = word_at(tokens, index) in ("der", "die", "das", "den", "dem", "denen")
    if word_at(tokens, end) != "," or not is_pronoun or index + 1 == len(tokens):
        return None
    following = tokens[index + 1].text
    is_article = following[0].isupper() or _is_adjective(tokens, index + 1)
    return None if is_article and following not in ("Sie", "Ihnen", "Ihr", "Ihre") else index


def is_self_contained(
    tokens: Sequence[Token], phrase: NounPhrase, end: int, genders: set[int]
) -> bool:
    """Whether nothing outside the phrase would have to follow a noun of one of these genders."""
    if not phrase.is_grammatical or _starts_earlier(tokens, phrase):
        return False
    old = {cell.gender for cell in phrase.cells} - {agreement.PLURAL}
    if not old or len(old | genders) == 1:
        return True
    after = tokens[end + 1].text if end + 1 < len(tokens) else ""
    is_shared = word_at(tokens, end) in _CONJUNCTIONS[1:] and after.istitle()
    if is_shared and (phrase.determiner or phrase.attributes):  # "das Backup oder Archiv"
        return False
    later = range(end, min(end + _REACH_OF_PRONOUNS, len(tokens)))
    declined = relative_pronoun(tokens, end)
    return not any(_may_refer(tokens, i, gender) for i in later if i != declined for gender in old)


def _starts_earlier(tokens: Sequence[Token], phrase: NounPhrase) -> bool:
    """As in `eines der Backups`, `das alte oder das neue`, `das vom Server geladene Backup`."""
    before = word_at(tokens, phrase.start - 1)
    if phrase.determiner:
        is_second = before in _CONJUNCTIONS and _is_adjective(tokens, phrase.start - 2)
        picks_one = before not in ("alle", "allen", "die", "das") and _is_determiner(before)
        return is_second or picks_one or before in ("eins", "keins")
    if _OTHER_DETERMINER.fullmatch(before):
        return True
    if not any(is_adjective for _, is_adjective in phrase.attributes):
        # A word that no list has may be an adjective all the same.
        return bool(_ENDING.search(before)) and known(before) is None
    for index in range(phrase.start - 1, max(phrase.start - _LONGEST_PHRASE, -1), -1):
        if word_at(tokens, index) in (*".,;:!?", *_VERBS):
            break
        if _is_determiner(word_at(tokens, index)):
            rest = (i for i in range(index + 1, phrase.start) if not _is_adjective(tokens, i))
            noun = next(rest, None)
            if noun is None or not tokens[noun].text[0].isupper():
                return True
    return False


def _may_refer(tokens: Sequence[Token], index: int, gender: int) -> bool:
    word = word_at(tokens, index)
    if tokens[index].text[0].isupper() and gender == agreement.FEMININE:
        # The polite "Sie" takes a plural verb.
        is_singular = not word_at(tokens, index + 1).endswith(("n", "sind"))
        is_singular |= word_at(tokens, index + 1) == "kann"
        return word == "sie" and opens_sentence(tokens, index) and is_singular
    comma = index - 1 - agreement.is_preposition(word_at(tokens, index - 1))
    is_relative = word_at(tokens, comma) == "," and word.startswith(("d", "welch"))
    cells = agreement.cells_of_determiner(word) if is_relative else ()
    return any(cell.gender == gender for cell in cells) or bool(_PRONOUNS[gender].fullmatch(word))
