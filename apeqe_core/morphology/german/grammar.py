"""Finds a German term through inflection, compounds and verbs that come apart."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from apeqe_core.morphology.german import words
from apeqe_core.morphology.german.noun_phrases import is_function_word
from apeqe_core.morphology.german.phrases import NounSwap, is_noun_term, phrase_wordings
from apeqe_core.morphology.grammar import Agreement, Fit, Grammar, WordClass
from apeqe_core.morphology.lexicon import lemma
from apeqe_core.morphology.tokens import Token, opens_sentence, word_at
from apeqe_core.spans import Edit, Span

_BEFORE_HEADWORD = re.compile(r"^(?:(?:der|die|das) (?=[A-ZÄÖÜ]\S+$)|sich (?=\S+$))")
_LINKS = ("", "s", "es", "n", "en", "e")
_DERIVATION = re.compile(r"(?:e?[nt]|e?nd|e?te|ung|bar|lich|ig|isch|los|iert|ier|e)?(?:e?[nrsm]?)?")
_BEFORE_DERIVED = re.compile(rf"(?:un)?(?:{'|'.join(words.PARTICLES)})?(?:ge|zu)?")
_OTHER_WORD_AFTER = frozenset({"be", "ge", "er", "ver", "ent", "zer", "ab", "an", "zu", "um"})
"""With these before it, a word is another word: `Absatz` is no kind of `Satz`."""
_SURE_LENGTH = 6
"""So many letters do not stand inside another word by chance."""


class German(Grammar):
    knows_agreement = True

    def bases(self, word: str) -> set[str]:
        return set(_bases(word))

    def fit(self, term: str, word: str) -> Fit:
        return _fit(term, word)

    def fits(self, term: str, tokens: Sequence[Token], index: int) -> Fit:
        word = tokens[index].text
        if found := _fit(term, word):
            return found
        particle, verb = words.split_particle(term) if term.islower() else ("", term)
        if particle and _fit(verb, word) is Fit.FORM:
            return Fit.FORM if particle in _rest_of_sentence(tokens, index) else Fit.NONE
        return Fit.RELATED if any(_fit(term, w) for w in _completed(tokens, index)) else Fit.NONE

    def traces(self, term: str) -> set[str]:
        verb = words.split_particle(term)[1] if term.islower() else term
        return {trace for word in {term, verb} for trace in _traces(word) | _bases(word)}

    def completions(self, tokens: Sequence[Token], index: int) -> Iterator[str]:
        return _completed(tokens, index)

    def word_class(self, term: str) -> WordClass | None:
        last = self.headword(term, None).split()[-1]
        if words.is_verb(last):
            return WordClass.VERB
        return WordClass.NOUN if not last.islower() and not _is_capital_verb(last) else None

    def headword(self, term: str, word_class: WordClass | None) -> str:
        """Many glossaries give every entry a capital."""
        word = _BEFORE_HEADWORD.sub("", term)
        lower = word.lower()
        is_no_noun = (lemma(word, "de") or lower).islower() and lemma(lower, "de") == lower
        return lower if word.istitle() and is_no_noun and word_class is not WordClass.NOUN else word

    def has_command(self, tokens: Sequence[Token]) -> bool:
        """As in `Seite anzeigen`, `Zeigen Sie die Seite an` or `Zeigt die Seite an`."""
        return any(
            words.is_verb(token.text) or word_at(tokens, index + 1) == "sie"
            for index, token in enumerate(tokens)
            if token.is_word and not is_function_word(token.text)
        ) or any(words.is_verb(words.known(token.text.lower()) or "") for token in tokens[:1])

    def may_render(self, kind: WordClass | None, tokens: Sequence[Token], index: int) -> bool:
        word = tokens[index].text
        if not tokens[index].is_word or is_function_word(word):
            return False
        if kind is WordClass.NOUN and opens_sentence(tokens, index):
            is_noun = (words.known(word) or word)[0].isupper() or word.lower().endswith("en")
            return is_noun and word_at(tokens, index + 1) != "sie"
        return kind is not WordClass.NOUN or word[0].isupper() or words.known(word) is None

    def wordings(self, term: str, text: str, tokens: Sequence[Token], at: Span) -> Iterator[Edit]:
        if _is_capital_verb(term) and not term.islower():
            yield from phrase_wordings(term.lower(), text, tokens, at)
        yield from phrase_wordings(term, text, tokens, at)

    def agreement(
        self, term: str, text: str, tokens: Sequence[Token], at: Span, example: str = ""
    ) -> Agreement:
        if not is_noun_term(term):
            return Agreement([], is_complete=True)
        swap = NounSwap(term, text, tokens, at, example)
        return Agreement(swap.plain_wordings(), swap.is_self_contained())


def _is_capital_verb(word: str) -> bool:
    """`Speichern` is a button's verb as often as a noun, and `Zeichen` is a noun."""
    return lemma(word.lower(), "de") == word.lower() and words.is_verb(word.lower())


@lru_cache(maxsize=2**14)
def _bases(word: str) -> frozenset[str]:
    spelled = word.capitalize() if word.isupper() else word
    found = {word, lemma(spelled, "de") or word}
    if lemma(spelled, "de") != spelled:  # It may owe its capital to its place.
        found.add(lemma(word.lower(), "de") or word)
    found |= {lemma(base, "de") or base for base in found if base.islower()}
    return frozenset(base.casefold() for base in found)


@lru_cache(maxsize=4096)
def _forms(term: str) -> frozenset[str]:
    """In lower case, and with ss for ß, as the Swiss write."""
    forms = {term}
    if term[0].isupper():
        forms.update(words.noun_forms(term))
    if words.is_verb(term.lower()) and (term.islower() or _is_capital_verb(term)):
        particle, verb = words.split_particle(term.lower())
        finite, participles = words.verb_forms(verb)
        endings = ("", *words.ADJECTIVE_ENDINGS)
        forms.update(particle + form for form in (*finite, "zu" * bool(particle) + verb))
        forms.update(particle + form + ending for form in participles for ending in endings)
    elif term.islower() and len(term) > 2:
        forms.update(words.adjective_stem(term) + ending for ending in words.ADJECTIVE_ENDINGS)
    return frozenset(form.casefold() for form in forms)


@lru_cache(maxsize=4096)
def _stems(term: str) -> frozenset[str]:
    """What compounds and derived words keep of it: `Farb`, `speicher`, `Einstell`."""
    bases = {term.lower(), (lemma(term, "de") or term).lower()}
    stems = {re.sub(r"(?:ung|ation|ieren|en|(?<=e[lr])n|e)$", "", base) for base in bases}
    stems |= {re.sub(r"e([lr])$", r"\1", stem) for stem in stems if term.islower()}
    stems |= {stem + "er" for stem in stems if term.endswith("ung") and stem[-1:] == "r"}
    stems |= {stem[:-1] + "el" for stem in stems if term.endswith("lung")}
    stems.update(words.nouns_from(term) if words.is_verb(term) else ())
    return frozenset(stem.casefold() for stem in stems | bases if len(stem) >= 3)


@lru_cache(maxsize=4096)
def _traces(term: str) -> frozenset[str]:
    """A word that holds none of these can only be an irregular form. That rules most out."""
    stems = _forms(term) | _stems(term)
    stems |= {stem.removeprefix(_particle(stem)) for stem in _stems(term)}
    return frozenset(stem for stem in stems if not any(other in stem for other in stems - {stem}))


def _particle(stem: str) -> str:
    return next((particle for particle in words.PARTICLES if stem.startswith(particle)), "")


def _fit(term: str, word: str) -> Fit:
    folded = word.casefold()
    if _bases(term).isdisjoint(_bases(word)) and not any(map(folded.__contains__, _traces(term))):
        return Fit.NONE
    is_noun = term[0].isupper() and not _is_capital_verb(term)
    if folded in _forms(term) or term.casefold() in _bases(word):
        return Fit.RELATED if is_noun and word.islower() else Fit.FORM
    if len(word) > 100:
        return Fit.NONE
    for form in _forms(term) | _stems(term):
        for before, after in _around(form, folded):
            is_sure = len(form) >= _SURE_LENGTH
            ends = _goes_on(after, is_sure) or (not after and form in _forms(term))
            if ends and (not before or _is_modifier(before, is_sure)):
                return Fit.PART if word[0].isupper() and len(form) > 2 else Fit.RELATED
    return Fit.RELATED if _is_derived(term, folded) or _bases(term) & _bases(word) else Fit.NONE


def _around(part: str, word: str) -> Iterator[tuple[str, str]]:
    start = word.find(part)
    while start >= 0:
        yield word[:start], word[start + len(part) :]
        start = word.find(part, start + 1)


def _is_modifier(before: str, is_sure: bool) -> bool:
    if before in _OTHER_WORD_AFTER:
        return False
    return is_sure or any(map(words.is_modifier, _spellings(before)))


def _goes_on(after: str, is_sure: bool) -> bool:
    """Whether another part of a compound follows."""
    heads = (after.removeprefix(link) for link in _LINKS if after.startswith(link))
    return (is_sure and len(after) > 5) or any(
        len(head) > 2
        and (head in ("ende", "enden", "endes") or not _DERIVATION.fullmatch(head))
        and any(map(words.is_head, _spellings(head)))
        for head in heads
    )


def _spellings(folded: str) -> set[str]:
    return {folded, folded.replace("ss", "ß")}


def _is_derived(term: str, word: str) -> bool:
    """`filtern` or `gefiltert` for `Filter`, and `Speicherung` for `speichern`."""
    for stem in _stems(term):
        particle = _particle(stem)
        variants = {stem, *(particle + infix + stem[len(particle) :] for infix in ("ge", "zu"))}
        for before, after in (found for each in variants for found in _around(each, word)):
            is_sure = len(stem) >= _SURE_LENGTH
            starts = _BEFORE_DERIVED.fullmatch(before) or _is_modifier(before, is_sure)
            is_agent = after in ("er", "ern", "ers")  # a "Drucker" is no "Druck"
            ends = _DERIVATION.fullmatch(after) or re.match("ungs.|barkeit", after)
            if starts and ends and not is_agent and before not in ("ab", "an", "zu", "um"):
                return True
    return False


def _rest_of_sentence(tokens: Sequence[Token], index: int) -> Iterator[str]:
    for token in tokens[index + 1 : index + 40]:
        if token.text in ".!?":
            return
        yield token.text


def _completed(tokens: Sequence[Token], index: int) -> Iterator[str]:
    """What the halves of `Kopf- und Fußzeile` and of `Seitenbreite und -höhe` may stand for."""
    word = tokens[index].text
    if index + 2 < len(tokens) and tokens[index + 1].gap.startswith("-"):
        for later in tokens[index + 2 : index + 5]:
            yield from (word + head for _, head in words.compound_splits(later.text))
    if index >= 2 and tokens[index].gap.endswith("-") and word.islower():
        yield from (start + word for start, _ in words.compound_splits(tokens[index - 2].text))
