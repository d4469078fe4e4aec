"""English inflection, and whether a word that can be both is a noun or a verb."""

import re
from collections.abc import Iterator, Sequence

from apeqe_core.morphology.grammar import Fit, Grammar, WordClass
from apeqe_core.morphology.lexicon import lemma, word_set
from apeqe_core.morphology.tokens import Token, opens_sentence, word_at
from apeqe_core.spans import Span

_ENDINGS = [
    (re.compile(pattern), base)
    for pattern, base in (
        (r"(\w\w[^s])s", r"\1"),
        (r"(\w+(?:[sxzo]|[cs]h))es", r"\1"),
        (r"(\w+)ie[sd]", r"\1y"),
        (r"(\w\w+)ves", r"\1f"),
        (r"(\w\w+)es(?<=ses)", r"\1is"),
        (r"(\w{3,})(?:ed|ing)", r"\1"),
        (r"(\w{2,})(?:ed|ing)", r"\1e"),
        (r"(\w{2,}(\w))\2(?:ed|ing)", r"\1"),
    )
]
_PLURAL = re.compile(r".*(?:s|children|men|[lm]ice|feet|teeth|geese|people|a|ae|i)")
_DETERMINERS = word_set("a an the your my our their its his every another")
_BEFORE_VERB = word_set(
    "i you we they please cannot can could will would shall should must may might"
)
_AFTER_VERB = word_set("a an the your my our their its his all it them me us")
_PARTICLES = word_set("up out off down away back")
_AFTER_NOUN = word_set(
    "is are was were wasn isn has have had does can cannot could will must of failed"
)
_AFTER_SUBJECT = _AFTER_NOUN | {"not", "and", "or"}


class English(Grammar):
    def bases(self, word: str) -> set[str]:
        lower = word.lower()
        known = lemma(lower, "en")
        # The list knows that "news" and "setting" are words of their own.
        if known == lower or lower.endswith(("er", "est")):
            return {lower.casefold()}
        return {base.casefold() for base in (lower, known or lower, *_stripped(lower))}

    def keys(self, term: Sequence[str]) -> list[str]:
        return [word.casefold() for word in term]

    def fit(self, term: str, word: str) -> Fit:
        if term.casefold() in self.bases(word):
            return Fit.FORM
        is_form = term.lower() in _stripped(word.lower()) or self.bases(term) & self.bases(word)
        return Fit.RELATED if is_form else Fit.NONE

    def traces(self, term: str) -> set[str]:
        return {term, *self.bases(term)}

    def spellings(self, word: str) -> set[str]:
        return {word, *self.bases(word), *_stripped(word.lower())}

    def word_class(self, term: str) -> WordClass | None:
        return WordClass.VERB if re.fullmatch(r"to [a-z]+", term) else None

    def headword(self, term: str, word_class: WordClass | None) -> str:
        return term.removeprefix("to ") if word_class is WordClass.VERB else term

    def may_be(self, term: str, kind: WordClass | None, tokens: Sequence[Token], at: Span) -> bool:
        last = word_at(tokens, at.end - 1)
        before, after = word_at(tokens, at.start - 1), word_at(tokens, at.end)
        is_inflected = not term.lower().endswith(last)
        is_single = at.end - at.start == 1
        if is_single and after in _PARTICLES and (kind is not WordClass.NOUN or after == "up"):
            return False  # "set up" is not "set"
        if kind is WordClass.VERB:
            return not is_single or last.endswith("ed") or not self._reads_as_noun(tokens, at)
        if kind is WordClass.NOUN and is_inflected:
            return bool(_PLURAL.fullmatch(last)) and not self._has_object(tokens, at)
        if kind is WordClass.NOUN and is_single and _can_be_verb(last):
            is_negated = before == "t" or (
                before == "not" and word_at(tokens, at.start - 2) == "do"
            )
            is_infinitive = before == "to" and after.isalpha() and after not in _AFTER_SUBJECT
            is_verb = before in _BEFORE_VERB or is_negated or is_infinitive
            return not is_verb and not self._has_object(tokens, at)
        return True

    def may_be_command(self, tokens: Sequence[Token], at: Span) -> bool:
        return (
            at.end - at.start == 1
            and opens_sentence(tokens, at.start)
            and word_at(tokens, at.end) not in _AFTER_SUBJECT
            and _can_be_verb(word_at(tokens, at.start))
        )

    def _reads_as_noun(self, tokens: Sequence[Token], at: Span) -> bool:
        """As in "a copy", "copy of", "upload failed" and "your recent edits"."""
        word, before, after = (word_at(tokens, at.start + step) for step in (0, -1, 1))
        if before in _BEFORE_VERB or before == "to" or self._has_object(tokens, at):
            return False
        if word.endswith("s") and not word.endswith("ss"):
            return before != "this" and not opens_sentence(tokens, at.start)
        return before in (*_DETERMINERS, "this", "each") or after in _AFTER_NOUN

    def _has_object(self, tokens: Sequence[Token], at: Span) -> bool:
        """Unlike "the drive the user chose"."""
        return (
            word_at(tokens, at.end) in _AFTER_VERB
            and word_at(tokens, at.start - 1) not in _DETERMINERS
        )


def _stripped(word: str) -> Iterator[str]:
    for pattern, base in _ENDINGS:
        if found := pattern.fullmatch(word):
            yield found.expand(base)


def _can_be_verb(word: str) -> bool:
    stems = (word, word.removesuffix("e"), word + word[-1])
    return any(lemma(stem + "ing", "en") for stem in stems)
