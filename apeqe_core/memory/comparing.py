"""Cuts the difference between an MT and its post-edit into edits that can stand alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from apeqe_core.alignment import Change, changes
from apeqe_core.memory.wording import LONGEST_PHRASE, Wording
from apeqe_core.spans import OBJECT, Span

_SHORTEST_PART = 4
"""Of a compound, in letters."""


def small_edits(mt: Wording, final: Wording, runs: Sequence[Change]) -> list[Change]:
    """Each run, its single words, and two runs that belong together. They may overlap."""
    spans = [*runs, *(_spanning(pair) for pair in pairwise(runs))]
    spans += [part for run in runs if _is_small(run) for part in _single_words(mt, final, run)]
    return [
        change
        for change in dict.fromkeys(spans)
        if _is_small(change)
        and mt.text_of(change.old) != final.text_of(change.new)
        and _is_language(mt.text_of(change.old) + final.text_of(change.new))
        and not _is_half_of_a_move(mt, final, change)
    ]


def whole_edits(mt: Wording, final: Wording, runs: Sequence[Change]) -> list[Change]:
    """Edits that together make the whole post-edit, and each of which can be made alone."""
    small = small_edits(mt, final, runs)
    return list(runs) if all(run in small for run in runs) else [_spanning(runs)]


def find_runs(mt: Wording, final: Wording) -> list[Change]:
    return [] if mt.words == final.words else changes(mt.words, final.words)


def _spanning(runs: Sequence[Change]) -> Change:
    first, last = runs[0], runs[-1]
    return Change(Span(first.old.start, last.old.end), Span(first.new.start, last.new.end))


def _is_small(change: Change) -> bool:
    return max(span.end - span.start for span in (change.old, change.new)) <= LONGEST_PHRASE


def _is_language(text: str) -> bool:
    """Numbers and placeholders differ from sentence to sentence, and the rules look after them."""
    return OBJECT not in text and not any(map(str.isdigit, text))


def _single_words(mt: Wording, final: Wording, run: Change) -> Iterator[Change]:
    """Such as the noun of `die Fahrt`. An article that changed with it is no correction alone."""
    old, new = _meaningful(mt, run.old), _meaningful(final, run.new)
    if len(old) != len(new):
        old = [i for i in old if mt.words[i][0].isupper()] if len(old) == 1 else []
        new = [j for j in new if final.words[j][0].isupper()]
    for i, j in zip(old, new, strict=True) if len(old) == len(new) else ():
        if mt.words[i][0].isupper() == final.words[j][0].isupper():
            yield Change(Span(i, i + 1), Span(j, j + 1))


def _meaningful(wording: Wording, words: Span) -> list[int]:
    return [index for index in range(words.start, words.end) if wording.stems[index]]


def _is_half_of_a_move(mt: Wording, final: Wording, change: Change) -> bool:
    """Made alone, that would lose a word or double it, as in `Typ [der Ebene]` to `Ebenentyp`."""
    old, new = _parts(mt, change.old), _parts(final, change.new)
    return _has_moved(old, new) or _has_moved(new, old)


class _Parts(NamedTuple):
    """The stems and punctuation of one side."""

    inside: list[str]
    outside: list[str]


def _parts(wording: Wording, words: Span) -> _Parts:
    parts = _Parts([], [])
    for index, (word, stem) in enumerate(zip(wording.words, wording.stems, strict=True)):
        if stem or not word.isalnum():
            (parts.inside if words.start <= index < words.end else parts.outside).append(
                stem or word
            )
    return parts


def _has_moved(one: _Parts, other: _Parts) -> bool:
    """Whether something that only `one` has inside the change, `other` has outside it."""
    gone = Counter(one.inside) - Counter(other.inside)
    come = Counter(other.outside) - Counter(one.outside)
    return any(
        a == b or (min(len(a), len(b)) >= _SHORTEST_PART and (a in b or b in a))
        for a in gone
        for b in come
    )
