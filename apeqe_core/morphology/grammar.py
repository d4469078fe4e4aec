"""What matching needs to know of a language, and how it gets by where it knows little."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import Enum, IntEnum, auto
from itertools import product, takewhile
from string import ascii_lowercase
from typing import NamedTuple

from apeqe_core.morphology.lexicon import has_list, lemma
from apeqe_core.morphology.tokens import Token, extent, is_unspaced, opens_sentence
from apeqe_core.spans import Edit, Span

_HANGUL = re.compile("[가-힣]+")
_LONGEST_ENDING = 5


class WordClass(Enum):
    NOUN = auto()
    VERB = auto()


class Fit(IntEnum):
    """How well a word renders a word of a term."""

    NONE = 0
    RELATED = 1
    """Perhaps a form of it, or derived from it: not missing, but not to be vouched for."""
    PART = 2
    """Inside a compound."""
    FORM = 3


class Agreement(NamedTuple):
    """What a grammar can tell, without a model, of a term in one place."""

    edits: list[Edit]
    """The ways to write a noun there with the words that agree with it, the likeliest first."""
    is_complete: bool
    """Whether the grammar's wordings change all that must change with the term."""


class Grammar:
    knows_agreement = False
    """Whether its `wordings` change the words that agree with a term."""

    def __init__(self, language: str) -> None:
        self.language = language

    def bases(self, word: str) -> set[str]:
        """The word and what it surely is a form of, with case folded."""
        lower = word.lower()
        found = {word, *filter(None, (lemma(form, self.language) for form in (word, lower)))}
        if _HANGUL.fullmatch(word):
            found |= {word[:-cut] for cut in (1, 2, 3) if len(word) - cut > 1}  # particles
        elif len(word) > 3 and not has_list(self.language):
            found.add(lower.removesuffix("s"))
        return {base.casefold() for base in found}

    def keys(self, term: Sequence[str]) -> list[str]:
        """A term's words as `bases` will find them. A glossary inflects a noun's adjectives."""
        if len(term) == 1:
            return [term[0].casefold()]
        return [(lemma(word, self.language) or word).casefold() for word in term]

    def fit(self, term: str, word: str) -> Fit:
        if term.casefold() in self.bases(word):
            return Fit.FORM
        if self.bases(term) & self.bases(word):
            return Fit.RELATED
        term, word = plain(term), plain(word)
        shared = sum(1 for _ in takewhile(bool, map(str.__eq__, term, word)))
        if shared >= _shortest_stem(term):
            return Fit.RELATED if len(word) - shared <= _LONGEST_ENDING or shared > 4 else Fit.NONE
        return Fit.RELATED if len(term) > 3 and term[: max(4, len(term) - 2)] in word else Fit.NONE

    def fits(self, term: str, tokens: Sequence[Token], index: int) -> Fit:
        """Like `fit`, for languages whose words can come apart."""
        return self.fit(term, tokens[index].text)

    def traces(self, term: str) -> set[str]:
        """A word that fits has one of these in one of its `spellings`, case and accents apart."""
        letters = plain(term)
        return {letters[: _shortest_stem(letters)], *self.bases(term)}

    def spellings(self, word: str) -> set[str]:
        return {word, *self.bases(word)}

    def completions(self, tokens: Sequence[Token], index: int) -> Iterator[str]:
        """The whole words that a token may be short for."""
        return iter(())

    def word_class(self, term: str) -> WordClass | None:
        """As far as the spelling tells."""
        return None

    def headword(self, term: str, word_class: WordClass | None) -> str:
        """Without what only a dictionary would write before it."""
        return term

    def may_be(self, term: str, kind: WordClass | None, tokens: Sequence[Token], at: Span) -> bool:
        """Whether the source's tokens `at` can be this term, and not a word that looks like it."""
        return True

    def may_be_command(self, tokens: Sequence[Token], at: Span) -> bool:
        """Whether a source's word that can be a noun may here be an imperative."""
        return False

    def has_command(self, tokens: Sequence[Token]) -> bool:
        return False

    def may_render(self, kind: WordClass | None, tokens: Sequence[Token], index: int) -> bool:
        """Whether the target's token can stand where a term of this class belongs."""
        return tokens[index].is_word and not is_unspaced(tokens[index].text)

    def wordings(self, term: str, text: str, tokens: Sequence[Token], at: Span) -> Iterator[Edit]:
        """The ways to write the term instead of the tokens `at`, or between two if it is empty."""
        for form in self._forms(term):
            yield replacement(tokens, at, form)

    def agreement(
        self, term: str, text: str, tokens: Sequence[Token], at: Span, example: str = ""
    ) -> Agreement:
        """`example` is a text in which the term stands rightly, and may show its gender."""
        return Agreement([], is_complete=False)

    def _forms(self, term: str) -> list[str]:
        endings = ["".join(letters) for letters in product(["", *ascii_lowercase], repeat=2)]
        guesses = (stem + ending for stem in (term, term[:-1], term[:-2]) for ending in endings)
        known = (guess for guess in guesses if lemma(guess, self.language) == term)
        return list(dict.fromkeys([term, *known]))[:12]


def replacement(tokens: Sequence[Token], at: Span, text: str) -> Edit:
    """Writes `text` for the tokens `at`, with a capital where they start a sentence with one."""
    if at.start == at.end:
        if at.start == 0:
            return Edit(tokens[0].start, tokens[0].start, capitalised(text) + " ")
        return Edit(tokens[at.start - 1].end, tokens[at.start - 1].end, " " + text)
    old = extent(tokens[at.start : at.end])
    is_capital = opens_sentence(tokens, at.start) and tokens[at.start].text[0].isupper()
    return Edit(old.start, old.end, capitalised(text) if is_capital else text)


def capitalised(text: str) -> str:
    """Leaves a name such as `iPhone` alone."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def _shortest_stem(word: str) -> int:
    return max(3, len(word) - 3, len(word) // 2 + 1)


def plain(word: str) -> str:
    """Inflection moves accents."""
    letters = unicodedata.normalize("NFD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
