"""A text as the model reads it, with the place that each character came from."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property

from apeqe_core.spans import Span
from apeqe_core.text.protected import Protected, Role

_RUN = re.compile(r"\s+|\S+(?: \S+)*")
_SOFT_HYPHEN = "\xad"


class MaskedText:
    """Composed (NFC) text, with single spaces inside and none around it.

    Character `i` of `text` stands for `original[starts[i]:ends[i]]`. What lies between two
    such stretches is hidden.
    """

    def __init__(self, original: str, protected: Sequence[Protected]) -> None:
        self.original = original
        self.protected = sorted(protected, key=lambda item: item.start) if protected else []
        if not protected and original.isprintable() and "  " not in original:
            self.text = unicodedata.normalize("NFC", original).strip()
            return
        parts: list[str] = []
        done = 0
        for item in self.protected:
            parts += _composed(original[done : item.start]), item.reads_as
            done = item.end
        parts.append(_composed(original[done:]))
        self.text = " ".join("".join(parts).split())

    @property
    def starts(self) -> Sequence[int]:
        return self._places[0]

    @property
    def ends(self) -> Sequence[int]:
        return self._places[1]

    @cached_property
    def _places(self) -> tuple[Sequence[int], Sequence[int]]:
        """Most texts get no finding, and are never asked for a place."""
        length = len(self.text)
        if not self.protected and self.text == self.original:
            return range(length), range(1, length + 1)
        places = _Places(self.original, self.protected)
        return places.starts[:length], places.ends[:length]

    def origin(self, span: Span) -> Span:
        """Without the hidden things around it. An empty span keeps to the word before it."""
        if span.start < span.end:
            return Span(self.starts[span.start], self.ends[span.end - 1])
        at = self.ends[span.start - 1] if span.start else self.starts[0] if self.text else 0
        return Span(at, at)

    def hidden_before(self, index: int) -> str:
        """What is hidden between this character and the one before it."""
        return self.original[self.ends[index - 1] : self.starts[index]]

    def syntax_within(self, span: Span) -> Protected | None:
        """The first piece of plural or select syntax in a span of the original."""
        return next((p for p in self.protected if p.role is Role.SYNTAX and p.overlaps(span)), None)


class _Places:
    """Where each character of the masked text starts and ends."""

    def __init__(self, original: str, protected: Sequence[Protected]) -> None:
        self.original = original
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._after_space = False
        done = 0
        for item in protected:
            self._add_text(done, item.start)
            if item.reads_as:
                self._add_character(item.reads_as, item.start, item.end)
            done = item.end
        self._add_text(done, len(original))

    def _add_text(self, start: int, end: int) -> None:
        for run in _RUN.finditer(self.original, start, end):
            if run[0].isspace():
                self._add_character(" ", *run.span())
            elif unicodedata.is_normalized("NFC", run[0]) and _SOFT_HYPHEN not in run[0]:
                self._after_space = False
                self.starts += range(run.start(), run.end())
                self.ends += range(run.start() + 1, run.end() + 1)
            else:
                self._add_composed(Span(*run.span()))

    def _add_composed(self, run: Span) -> None:
        for cluster in _clusters(self.original, run):
            composed = _composed(cluster.of(self.original))
            start = cluster.start
            for index, character in enumerate(composed, 1):
                end = max(start, cluster.end - (len(composed) - index))
                self._add_character(character, start, end)
                start = end

    def _add_character(self, character: str, start: int, end: int) -> None:
        if character.isspace():
            if not self.starts:
                return
            if self._after_space:
                self.ends[-1] = end
                return
        self._after_space = character.isspace()
        self.starts.append(start)
        self.ends.append(end)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace(_SOFT_HYPHEN, ""))


def _clusters(text: str, run: Span) -> Iterator[Span]:
    """Stretches that can be composed one by one."""
    start = run.start
    for at in range(run.start + 1, run.end):
        character = text[at]
        if unicodedata.combining(character) or character == _SOFT_HYPHEN:
            continue
        before = text[start:at]
        if _composed(before + character) == _composed(before) + _composed(character):
            yield Span(start, at)
            start = at
    yield Span(start, run.end)
