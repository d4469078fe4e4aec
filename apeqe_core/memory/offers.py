"""Offers, and the keys under which their fate is counted."""

from dataclasses import dataclass, field

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.memory.keys import key_of, word_key
from apeqe_core.memory.wording import Languages
from apeqe_core.pairs import Pair

GUESSES = frozenset({Kind.WORD, Kind.OMISSION, Kind.MEMORY})
"""Findings whose offers may be ranked anew. Those of the rules and the glossary may not."""
_NEIGHBOURHOOD = 60

Traits = tuple[str, ...]
"""What sort of offer it is, from the broadest trait to the finest."""


@dataclass(frozen=True, slots=True, eq=False)
class Weighed(Suggestion):
    """A suggestion that has been ranked anew, and still knows what sort it was."""

    traits: Traits = field(default=(), repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Suggestion) and _fields(self) == _fields(other)

    def __hash__(self) -> int:
        return hash(_fields(self))


def _fields(fix: Suggestion) -> tuple[int, int, str, bool]:
    return fix.start, fix.end, fix.text, fix.preferred


def traits_of(pair: Pair, finding: Finding, fix: Suggestion) -> Traits:
    if isinstance(fix, Weighed):
        return fix.traits
    is_first = fix == finding.suggestions[0]
    return ("preferred" if fix.preferred else "first" if is_first else "later",)


def sort_keys(pair: Pair, traits: Traits) -> list[int]:
    """One for each ever finer sort that the offer belongs to."""
    languages = Languages.of(pair)
    return [word_key("sort", *languages, *traits[:depth]) for depth in range(1, len(traits) + 1)]


def offer_key(pair: Pair, fix: Suggestion) -> int:
    """The same for the same change anywhere. An insertion is known by the word before it too."""
    old = fix.of(pair.target).strip()
    before = [] if old else pair.target[max(0, fix.start - _NEIGHBOURHOOD) : fix.start].split()[-1:]
    words = (text.casefold() for text in (*before, old, fix.text.strip()))
    return key_of("offer", *Languages.of(pair), *words)
