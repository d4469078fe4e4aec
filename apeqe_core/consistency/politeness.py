"""A few segments that address the reader otherwise than the rest of their job does."""

from collections.abc import Hashable, Iterator

from apeqe_core.findings import Finding
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.politeness import MIXED
from apeqe_core.rules.rule import Item
from apeqe_core.spans import Span
from apeqe_core.text.politeness import find_address

_WAYS = ("informal", "formal")
_RARE = 0.15
"""Past this share of the usual way, the job has several speakers or audiences."""
_ADDRESSED = 0.04
"""In a job with fewer such segments, as in news, each "you" is somebody's reported speech."""


class Politeness:
    def __init__(self) -> None:
        self._words: dict[str, dict[Hashable, Span]] = {way: {} for way in _WAYS}
        self._members: set[Hashable] = set()
        self._odd: str | None = None
        self._added: list[Hashable] = []

    def add(self, key: Hashable, pair: Pair) -> None:
        self._members.add(key)
        if Flag.SUBTITLE not in pair.flags:
            informal, formal = find_address(pair.target, pair.target_lang)
            if (word := informal or formal) and not (informal and formal):
                self._words["informal" if informal else "formal"][key] = word
                self._added.append(key)

    def remove(self, key: Hashable) -> None:
        self._members.discard(key)
        for words in self._words.values():
            words.pop(key, None)

    def take_affected(self) -> list[Hashable]:
        """The members whose findings may have changed since this was last asked."""
        rare, usual = sorted(_WAYS, key=lambda way: len(self._words[way]))
        few, many = len(self._words[rare]), len(self._words[usual])
        is_odd = 2 * few <= many and few <= max(2, _RARE * many)
        is_odd &= many >= _ADDRESSED * len(self._members)
        before, self._odd = self._odd, rare if is_odd else None
        ways = filter(None, (before, self._odd)) if before != self._odd else ()
        added, self._added = self._added, []
        new = [key for key in added if key in self._words[rare]]
        return new + [key for way in ways for key in self._words[way]]

    def findings(self, key: Hashable, pair: Pair) -> Iterator[Finding]:
        if self._odd and (word := self._words[self._odd].get(key)):
            usual = _WAYS[self._odd == "informal"]
            complaint = f"“{word.of(pair.target)}” is {self._odd}, and most of the job is {usual}"
            yield MIXED.finding(Item(word.start, word.end, complaint))
