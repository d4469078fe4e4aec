"""Finds the word that stands for a term in a target that lacks its usual rendering."""

from collections import Counter
from itertools import chain
from statistics import median

from apeqe_core.consistency.renderings import Concordance, Text, sample
from apeqe_core.consistency.words import UNSPACED_WORD, folded, stem_of, term_of, written_words
from apeqe_core.pairs import Pair
from apeqe_core.spans import Span

_COMPANY_SHARE = 0.2
_LONGEST_UNSPACED = 8


def find_rivals(
    concordance: Concordance, pair: Pair, text: Text, term: str
) -> tuple[list[Span], int]:
    """The target's words that no other term accounts for, and how many terms account for none."""
    language = concordance.languages[1]
    stems: set[str] = set()
    unrendered = 0
    for other in set(text.terms) - {term}:
        company = _company(concordance, other, text)
        stems |= company
        unrendered += not company and other not in text.target
    target = pair.target
    for stem in sorted(filter(UNSPACED_WORD.match, stems)):
        target = target.replace(stem, " " * len(stem))
    rivals = [
        span
        for span in written_words(target)
        if term_of(word := folded(span.of(target)), language)
        and stem_of(word) not in text.source
        and not any(word.startswith(stem) and len(word) <= 2 * len(stem) + 4 for stem in stems)
        and stem_of(word) not in stems
    ]
    return rivals, unrendered


def nearest_rival(
    rivals: list[Span], pair: Pair, term: str, rendering: str, text: Text, usual: list[Text]
) -> tuple[float, Span]:
    """With its distance from where the rendering tends to lie. Capitals count too."""
    stem, term = stem_of(rendering.lower()), term[:-1]
    shift = median(_at(stem, each.target) - _at(term, each.source) for each in usual)
    expected = _at(term, text.source) + shift

    def distance(rival: Span) -> float:
        is_other_case = rival.start and rival.of(pair.target).islower() != rendering.islower()
        return abs(rival.start / len(pair.target) - expected) + bool(is_other_case)

    return min((distance(rival), rival) for rival in rivals)


def as_written(word: str, texts: list[Text]) -> str:
    """In lower case, unless it never is. Where there are no spaces, with what always adjoins it."""
    targets = [next(iter(text.pairs.values())).target for text in texts]
    forms = [span.of(target) for target in targets for span in written_words(target)]
    if same := [form for form in forms if form.lower() == word]:
        return word if word in same else Counter(same).most_common(1)[0][0]
    runs = [form for form in forms if word in form]
    if len(runs) < 2:
        return word
    starts, lengths = range(len(runs[0])), range(2, _LONGEST_UNSPACED + 1)
    parts = (runs[0][start : start + length] for start in starts for length in lengths)
    shared = (part for part in parts if word in part and all(part in run for run in runs))
    return max(shared, key=len, default=word)


def _company(concordance: Concordance, term: str, text: Text) -> set[str]:
    """The stems in a text's target that come with a term in other texts."""
    others = [each for each in sample(concordance.with_term[term]) if each is not text]
    together = Counter(chain.from_iterable(each.words for each in others))
    return {
        stem
        for word, count in together.items()
        if count > _COMPANY_SHARE * len(others)
        and term_of(word, concordance.languages[1])
        and (stem := stem_of(word)) in text.target
    }


def _at(part: str, text: str) -> float:
    return text.find(part) / len(text)
