"""A corrected noun in another sentence, with the words that must agree with it."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from apeqe_core.languages import base_language
from apeqe_core.memory.comparing import find_runs
from apeqe_core.memory.corrections import Correction, in_case_of
from apeqe_core.memory.function_words import changed_alike, is_determiner
from apeqe_core.memory.records import Precedent
from apeqe_core.memory.support import Site
from apeqe_core.memory.wording import Wording
from apeqe_core.morphology.agreement import agreeing_edit
from apeqe_core.spans import Edit, Span

_REACH = 3
"""How many words before its noun a determiner may stand."""
_LONGEST_ENDING = 3
_VOWELS = "aeiouhàâéèêîô"
_ELIDING = ("ca", "fr", "it")
_BEFORE_CONSONANTS = (
    "le",
    "la",
    "du",
    "au",
    "ce",
    "ma",
    "ta",
    "sa",
    "il",
    "lo",
    "el",
    "del",
    "della",
)


class Fit(Enum):
    SURE = auto()
    DOUBTFUL = auto()
    """It may be offered, but not preferred."""
    UNFIT = auto()
    """Made as it is, it would leave a determiner in the wrong gender."""


class _Companion(NamedTuple):
    """A word beside the corrected ones, in the MT and in the translator's text."""

    old: str
    new: str


def agreeing(
    site: Site, correction: Correction, edit: Edit, precedents: Sequence[Precedent]
) -> tuple[Edit, Fit]:
    """The edit for a change of term. Where no grammar is at hand, its precedents are the guide."""
    target, words = site.sentence.target, site.words
    language = base_language(target.language)
    is_verb = language == "de" and not target.words[words.end - 1][0].isupper()
    if is_verb or is_determiner(target.words[words.start], language):
        return edit, Fit.SURE
    example = precedents[0].final if precedents else ""
    if agreed := agreeing_edit(target.text, edit, edit.text, language, example):
        if not target.text.isupper():
            return agreed, Fit.SURE
        if agreed.start < edit.start:
            return Edit(agreed.start, agreed.end, agreed.text.upper()), Fit.DOUBTFUL
    at = _determiner_before(target, words.start)
    if language == "en":
        return _with_english_article(target, words.start, edit), Fit.SURE
    companions = [each for p in precedents for each in _companions(p, correction)]
    changed = [each for each in companions if each.old != each.new]
    if at is None:
        previous = target.folded[words.start - 1] if words.start else ""
        if any(
            len(each.old) > _LONGEST_ENDING and previous[-2:] == each.old[-2:] for each in changed
        ):
            return edit, Fit.UNFIT
        may_follow_adjective = words.start > 0 and bool(target.stems[words.start - 1])
        is_in_doubt = may_follow_adjective if language == "de" else bool(changed)
        return edit, Fit.DOUBTFUL if is_in_doubt else Fit.SURE
    word = target.folded[at]
    elides = language in _ELIDING and edit.text[:1].lower() in _VOWELS
    if changed or (elides and word in _BEFORE_CONSONANTS):
        forms = (changed_alike(word, *each, language) for each in changed)
        form = next(filter(None, forms), None)
        if form is None or (elides and form in _BEFORE_CONSONANTS) or at != words.start - 1:
            return edit, Fit.UNFIT
        start, written = target.spans[at].start, in_case_of(target.words[at], form)
        gap = target.text[target.spans[at].end : edit.start]
        return Edit(start, edit.end, written + gap + edit.text), Fit.DOUBTFUL
    kept = {each.old for each in companions if is_determiner(each.old, language)}
    rhymes = edit.text[-1:] == edit.of(target.text)[-1:] in ("a", "o")
    is_same_gender = word in kept if language == "de" else bool(kept) or rhymes
    return edit, Fit.SURE if is_same_gender else Fit.DOUBTFUL


def follows_a_neighbour(correction: Correction, precedents: Sequence[Precedent]) -> bool:
    """Whether it is a new ending that came only with a change of the word beside it."""

    def has_company(precedent: Precedent) -> bool:
        mt, word = precedent.sentence.target, Span(precedent.start, precedent.start + 1)
        runs = find_runs(mt, Wording(precedent.final, mt.language))
        return any(run.old.overlaps(word) and run.old != word for run in runs)

    is_ending = correction.length == 1 and _differ_in_ending(
        correction.old, correction.new.casefold()
    )
    return is_ending and all(map(has_company, precedents))


def _with_english_article(target: Wording, start: int, edit: Edit) -> Edit:
    if not start or target.folded[start - 1] not in ("a", "an"):
        return edit
    article = "an" if edit.text[:1].lower() in "aeiou" else "a"
    written = in_case_of(target.words[start - 1], article)
    return Edit(target.spans[start - 1].start, edit.end, f"{written} {edit.text}")


def _determiner_before(target: Wording, start: int) -> int | None:
    """Not beyond a mark, a short word, or what seems to be another noun."""
    for at in reversed(range(max(0, start - _REACH), start)):
        if is_determiner(target.words[at], target.language):
            return at
        if not (target.stems[at] and target.words[at].islower()):
            return None
    return None


def _companions(precedent: Precedent, correction: Correction) -> Iterator[_Companion]:
    """The determiner, and the neighbours whose endings changed, where the correction was made."""
    mt, start = precedent.sentence.target, precedent.start
    final = Wording(precedent.final, mt.language)
    runs = find_runs(mt, final)
    determiner = _determiner_before(mt, start)
    for at in dict.fromkeys([determiner, start - 1, start + correction.length]):
        if at is None or not 0 <= at < len(mt):
            continue
        earlier = [run for run in runs if run.old.end <= at]
        moved = at + (earlier[-1].new.end - earlier[-1].old.end if earlier else 0)
        old, new = mt.folded[at], "".join(final.folded[moved : moved + 1])
        if at == determiner or _differ_in_ending(old, new):
            yield _Companion(old, new)


def _differ_in_ending(one: str, other: str) -> bool:
    shared = len(list(takewhile(bool, map(str.__eq__, one, other))))
    return 0 < max(len(one), len(other)) - shared <= _LONGEST_ENDING <= shared
