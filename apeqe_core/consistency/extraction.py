"""A job's likely terms: the source's recurring phrases, each with its usual translation."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from apeqe_core.consistency.words import (
    UNSPACED_WORD,
    WORD,
    is_noun,
    running_text,
    stem_of,
    term_of,
)
from apeqe_core.languages import base_language
from apeqe_core.morphology.lexicon import has_list, lemma
from apeqe_core.pairs import Languages, Pair

_LEAST_DICE, _LEAST_LEAD = 0.7, 0.1
_SOURCE_WORDS, _TARGET_WORDS, _CHARACTERS = 3, 4, 7
_SAMPLE = 12
_NESTED_SHARE = 0.8
_LONGEST = 2_000
_TOKEN = re.compile(
    rf"[\u30a1-\u30fa\u30fc]+|[\u3400-\u9fff]|{WORD.pattern}(?:[-‑]{WORD.pattern}|\d+)*"
)
_JOINT = re.compile(r"[ \xa0'’]?")
_ACCELERATOR = re.compile(r"\([&_~]\w\)|[&~_\xad](?=\w)")

Phrase = tuple[str, ...]


class Term(NamedTuple):
    source: str
    target: str
    segments: int


class _Side:
    """The phrases of one side of each segment, and the segments that have each."""

    def __init__(self, texts: Iterable[str], language: str | None, is_source: bool) -> None:
        self.language = base_language(language or "")
        self.texts = [
            _ACCELERATOR.sub("", running_text(unicodedata.normalize("NFC", t))) for t in texts
        ]
        self._is_source = is_source
        self.counts = Counter(phrase for n in range(len(self.texts)) for phrase in self.phrases(n))

    def phrases(self, index: int) -> dict[Phrase, str]:
        """By their lemmas, as they are written."""
        text = self.texts[index]
        return {key: text[start:end] for key, start, end in self._phrases(text)}

    def _phrases(self, text: str) -> Iterator[tuple[Phrase, int, int]]:
        tokens = list(_TOKEN.finditer(text))
        keys, are_content = (
            zip(*(_key(t[0], self.language) for t in tokens), strict=True) if tokens else ((), ())
        )
        words = _SOURCE_WORDS if self._is_source else _TARGET_WORDS
        for first, token in enumerate(tokens):
            is_character = len(token[0]) == 1 and bool(UNSPACED_WORD.match(token[0] * 2))
            stop = min(len(tokens), first + (_CHARACTERS if is_character else words))
            for last in range(first, stop if are_content[first] else first):
                if last > first and not _JOINT.fullmatch(
                    text, tokens[last - 1].end(), tokens[last].start()
                ):
                    break
                if are_content[last] and (last > first or not is_character):
                    yield keys[first : last + 1], token.start(), tokens[last].end()
                elif self._is_source and not are_content[last]:
                    break


@lru_cache(maxsize=2**16)
def _key(word: str, language: str) -> tuple[str, bool]:
    """What all forms of a word share, and whether it can begin or end a term."""
    term = term_of(lower := word.lower(), language)
    if language == "en":  # Its lemmas would join `setting` and `set`.
        return term or lower, bool(term)
    base = lemma(word, language) or lemma(lower, language)
    return (base or (lower if has_list(language) else stem_of(lower))).lower(), bool(term)


def find_terms(pairs: Iterable[Pair], languages: Languages, least: int) -> list[Term]:
    """Commonest first. `least` is the number of different segments that must have a term."""
    texts = [
        sides
        for sides in dict.fromkeys((pair.source, pair.target) for pair in pairs)
        if sides[0] != sides[1] and len(sides[0]) + len(sides[1]) <= _LONGEST
    ]
    sources = _Side((source for source, _ in texts), languages[0], is_source=True)
    targets = _Side((target for _, target in texts), languages[1], is_source=False)
    places: dict[Phrase, list[int]] = {}
    for index in range(len(texts)):
        for phrase in sources.phrases(index):
            if sources.counts[phrase] >= least:
                places.setdefault(phrase, []).append(index)
    for phrase in [phrase for phrase in places if len(phrase) > 1]:
        for part in (phrase[1:], phrase[:-1]):
            if sources.counts[phrase] >= _NESTED_SHARE * sources.counts[part]:
                places.pop(part, None)
    found = (_term(phrase, indexes, sources, targets) for phrase, indexes in places.items())
    terms = (term for term in found if term and term.segments >= least)
    # Of the phrases that claim one translation, the commonest has it.
    by_target = {t.target: t for t in sorted(terms, key=lambda t: (t.segments, len(t.source)))}
    return sorted(by_target.values(), key=lambda term: (-term.segments, term.source))


def _term(phrase: Phrase, indexes: list[int], sources: _Side, targets: _Side) -> Term | None:
    some = indexes[:: max(1, len(indexes) // _SAMPLE)]
    lowered = [sources.texts[index].lower() for index in some]
    if not (is_noun(phrase[-1], lowered) and (len(phrase) == 1 or is_noun(phrase[0], lowered))):
        return None
    written = [(sources.phrases(index)[phrase], targets.phrases(index)) for index in some]
    together = Counter(each for _, phrases in written for each in phrases)

    def dice(other: Phrase) -> float:
        both = min(together[other] * len(indexes) / len(some), targets.counts[other])
        return 2 * both / (len(indexes) + targets.counts[other])

    best = max(together, key=lambda other: (round(dice(other), 1), len(other)), default=None)
    if sum(source in phrases.values() for source, phrases in written) >= _NESTED_SHARE * len(some):
        name = min((source for source, _ in written), key=len)
        return Term(name, name, len(indexes))
    if best is None or dice(best) < _LEAST_DICE:
        return None
    # Words that only ever occur together, as in a stock sentence, cannot be told apart.
    if any(dice(best) - dice(o) < _LEAST_LEAD and not set(o) & set(best) for o in together):
        return None
    forms = Counter((source, phrases[best]) for source, phrases in written if best in phrases)
    # A singular, and not from the start of a sentence.
    source, target = min(
        forms, key=lambda form: (len(form[0]), not form[0].islower(), -forms[form])
    )
    if any(other == target.lower() for _, other in forms):
        target = target.lower()
    if len(phrase) == len(best) == 1:
        source, target = _base(source, sources.language), _base(target, targets.language)
    return Term(source, target, round(together[best] * len(indexes) / len(some)))


def _base(word: str, language: str) -> str:
    """Only if that takes off or changes an ending, as a list has one lemma for a word of many."""
    base = lemma(word, language) or word
    return (
        base
        if len(word) - 3 <= len(base) <= len(word) and base[:-1] == word[: len(base) - 1]
        else word
    )
