"""Cuts the difference between an MT and its post-edit into edits that can stand alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from apeqe_core.alignment import Change, changes
from apeqe_core.memory.wording import LONGEST_PHRASE, Wording
from apeqe_core.spans import OBJECT, Span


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
    """Such as the noun of `die Fahrt`, which became `das externe Laufwerk`."""
    old, new = range(run.old.start, run.old.end), range(run.new.start, run.new.end)
    if len(old) == len(new):
        links = list(zip(old, new, strict=True))
    else:
        links = [(old[0], new[0]), (old[-1], new[-1])] if old and new else []
    for i, j in links:
        # An article that changed with its noun is no correction by itself.
        have_meaning = mt.stems[i] and final.stems[j]
        if have_meaning and mt.words[i][0].isupper() == final.words[j][0].isupper():
            yield Change(Span(i, i + 1), Span(j, j + 1))


def _is_half_of_a_move(mt: Wording, final: Wording, change: Change) -> bool:
    """Made alone, that would lose a word or double it."""
    old = Counter(mt.folded[change.old.start : change.old.end])
    new = Counter(final.folded[change.new.start : change.new.end])
    meaningful = {
        side.folded[index]
        for side, span in ((mt, change.old), (final, change.new))
        for index in range(span.start, span.end)
        if side.stems[index] or not side.words[index].isalnum()
    }
    return any(
        old[word] != new[word] and mt.folded.count(word) == final.folded.count(word)
        for word in meaningful
    )
