"""TER's alignment of an MT with its post-edit, and the tags and changes that follow from it.

WMT's tags come out exactly when words are compared in lower case, nothing is shifted, and ties
are broken in the order used here. Library edit distances break them otherwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from apeqe_core.spans import Span

Link = tuple[int | None, int | None]
"""An MT word and its post-edited counterpart, by index. None marks an insertion or a deletion."""


@dataclass(frozen=True, slots=True)
class Tags:
    """True means BAD. Gap `i` lies before word `i`, so there is one gap more than words."""

    words: tuple[bool, ...]
    gaps: tuple[bool, ...]


@dataclass(frozen=True, slots=True)
class Change:
    """A run of MT words and the post-edited words that replace it, by index."""

    old: Span
    new: Span


def _distances(mt: Sequence[str], pe: Sequence[str]) -> list[list[int]]:
    table = [list(range(len(pe) + 1))]
    for i, old in enumerate(mt, 1):
        above, row = table[-1], [i]
        for j, new in enumerate(pe):
            row.append(min(above[j] + (old != new), above[j + 1] + 1, row[j] + 1))
        table.append(row)
    return table


def edit_distance(mt: Sequence[str], pe: Sequence[str]) -> int:
    """How many words must be replaced, dropped or inserted. Case counts."""
    return _distances(mt, pe)[-1][-1]


def align(mt: Sequence[str], pe: Sequence[str]) -> list[Link]:
    mt, pe = [word.lower() for word in mt], [word.lower() for word in pe]
    table = _distances(mt, pe)
    links: list[Link] = []
    i, j = len(mt), len(pe)
    while i or j:
        if i and j and table[i][j] == table[i - 1][j - 1] + (mt[i - 1] != pe[j - 1]):
            i, j = i - 1, j - 1
            links.append((i, j))
        elif i and table[i][j] == table[i - 1][j] + 1:
            i -= 1
            links.append((i, None))
        else:
            j -= 1
            links.append((None, j))
    return links[::-1]


def tag(mt: Sequence[str], pe: Sequence[str]) -> Tags:
    """A word is BAD if it is replaced, recased or dropped; a gap, if something is inserted."""
    words: list[bool] = []
    gaps = [False] * (len(mt) + 1)
    for i, j in align(mt, pe):
        if i is None:
            gaps[len(words)] = True
        else:
            words.append(j is None or mt[i] != pe[j])
    return Tags(tuple(words), tuple(gaps))


def changes(mt: Sequence[str], pe: Sequence[str]) -> list[Change]:
    """The differences, cut wherever a word is kept."""

    def is_kept(link: Link) -> bool:
        i, j = link
        return i is not None and j is not None and mt[i] == pe[j]

    found = []
    old = new = Span(0, 0)
    for kept, group in groupby(align(mt, pe), is_kept):
        links = list(group)
        old = Span(old.end, old.end + sum(i is not None for i, _ in links))
        new = Span(new.end, new.end + sum(j is not None for _, j in links))
        if not kept:
            found.append(Change(old, new))
    return found
