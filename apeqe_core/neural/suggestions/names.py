"""The source's own names and numbers, for a place that should render them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from apeqe_core.morphology.lexicon import lemma
from apeqe_core.neural.sentence import Sentence
from apeqe_core.spans import Edit, Span

_LAST_LATIN = 0x24F
_LONGEST_GERMAN_NAME = 10
"""Its list lacks many compounds, which are longer."""


def name_edits(
    word: Span, place: Span, sentence: Sentence, languages: tuple[str, str]
) -> Iterator[Edit]:
    """The source's `word` in that place, and then its whole name for the whole name there."""
    source, target = sentence.passage.source, sentence.passage.target
    old = place.of(target)
    stands_for_name = old[:1].isupper() and place.start > 0 and languages[1] != "de"

    def is_lacking(span: Span) -> bool:
        own = span.of(source)
        is_name = _is_name(own, span.start == 0, stands_for_name, languages)
        return is_name and own not in target and _is_in_script_of(own, target)

    def is_foreign(span: Span) -> bool:
        own = span.of(target)
        return own[0].isupper() and span.start > 0 and own not in source

    if old[:1].islower() or not is_lacking(word):
        return
    name = _widened(word, sentence.source_words, is_lacking)
    whole = _widened(place, sentence.words, is_foreign) if stands_for_name else place
    for new, at in dict.fromkeys([(word.of(source), place), (name.of(source), whole)]):
        text = new if old else f" {new}" if at.start else f"{new} "
        yield Edit(at.start, at.end, text)


def _is_name(word: str, is_first: bool, stands_for_name: bool, languages: tuple[str, str]) -> bool:
    """A capital shows it, but not at the start or in German, where a word list must."""
    if not (word[0].isupper() or word[0].isdigit()):
        return False
    is_listed = lemma(word.lower(), languages[0]) and not lemma(word, languages[1])
    if languages[0] == "de" and not stands_for_name:
        is_noun = lemma(word, "de") or len(word) > _LONGEST_GERMAN_NAME
        return not is_listed and (not is_noun or bool(lemma(word, languages[1])))
    return not (is_first and is_listed)


def _is_in_script_of(word: str, target: str) -> bool:
    scripts = {ord(letter) > _LAST_LATIN for letter in target if letter.isalpha()}
    return all((ord(letter) > _LAST_LATIN) in scripts for letter in word if letter.isalpha())


def _widened(span: Span, words: Sequence[Span], belongs: Callable[[Span], bool]) -> Span:
    before = takewhile(belongs, [word for word in reversed(words) if word.end <= span.start])
    after = takewhile(belongs, [word for word in words if word.start >= span.end])
    own = [span, *before, *after]
    return Span(min(one.start for one in own), max(one.end for one in own))
