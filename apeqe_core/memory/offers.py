"""Offers, and the keys under which their fate is counted."""

from dataclasses import dataclass
from enum import StrEnum

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.memory.keys import key_of, word_key
from apeqe_core.memory.varieties import Varieties
from apeqe_core.pairs import Pair

GUESSES = frozenset({Kind.WORD, Kind.OMISSION, Kind.MEMORY})
"""Findings whose offers may be ranked anew. Those of the rules and the glossary may not."""
_NEIGHBOURHOOD = 60


class Sort(StrEnum):
    SURE = "sure"
    """The model's preferred fix."""
    FIRST = "first"
    LATER = "later"
    """The model's other suggestions, by their rank."""
    ONCE = "once"
    """A correction that was made once, in another sentence."""
    PROVEN = "proven"
    """One that was made more often, or in this very sentence."""


@dataclass(frozen=True, slots=True, eq=False)
class Weighed(Suggestion):
    """A suggestion that has been ranked anew, and still knows what sort it was."""

    sort: Sort = Sort.PROVEN

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Suggestion) and _fields(self) == _fields(other)

    def __hash__(self) -> int:
        return hash(_fields(self))


def _fields(fix: Suggestion) -> tuple[int, int, str, bool, bool]:
    return fix.start, fix.end, fix.text, fix.preferred, fix.safe


def sort_of(finding: Finding, fix: Suggestion) -> Sort:
    if isinstance(fix, Weighed):
        return fix.sort
    return (
        Sort.SURE if fix.preferred else Sort.FIRST if fix == finding.suggestions[0] else Sort.LATER
    )


def sort_key(pair: Pair, sort: Sort) -> int:
    return word_key("sort", *Varieties.of(pair), sort)


def offer_key(pair: Pair, fix: Suggestion) -> int:
    """The same for the same change anywhere. An insertion is known by the word before it too."""
    old = fix.of(pair.target).strip()
    before = [] if old else pair.target[max(0, fix.start - _NEIGHBOURHOOD) : fix.start].split()[-1:]
    words = (text.casefold() for text in (*before, old, fix.text.strip()))
    return key_of("offer", *Varieties.of(pair), *words)
