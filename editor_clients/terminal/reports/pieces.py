"""A segment's texts, cut into the pieces that a report styles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.pairs import InlineTag, Pair
from apeqe_core.spans import OBJECT, Edit, Span, apply_edits


@dataclass(frozen=True, slots=True)
class Piece:
    """A marked piece with no parts is a gap."""

    parts: tuple[str | InlineTag, ...]
    marked: bool

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.label for part in self.parts)


def source_pieces(pair: Pair, findings: Iterable[Finding]) -> list[Piece]:
    spans = [span for finding in findings for span in finding.source_spans]
    return cut(pair.source, pair.source_tags, spans)


def target_pieces(pair: Pair, marks: Iterable[Span]) -> list[Piece]:
    return cut(pair.target, pair.target_tags, marks)


def fixed_pieces(pair: Pair, fixes: Sequence[Edit]) -> list[Piece]:
    """The target after `fixes`, which are in order, with their new words marked."""
    marks, shift = [], 0
    for fix in fixes:
        if fix.text:
            marks.append(Span(fix.start + shift, fix.start + shift + len(fix.text)))
        shift += len(fix.text) - (fix.end - fix.start)
    return cut(apply_edits(pair.target, fixes), pair.target_tags, marks)


def change(pair: Pair, fix: Suggestion) -> tuple[str, str]:
    """The words that a suggestion takes out, and those that it puts in."""
    old, new = (text.replace(OBJECT, "").strip() for text in (fix.of(pair.target), fix.text))
    return (old, new) if old or new else (fix.of(pair.target), fix.text)


def cut(text: str, tags: Sequence[InlineTag], marks: Iterable[Span]) -> list[Piece]:
    edges = [0, *(edge for mark in _merged(marks) for edge in (mark.start, mark.end)), len(text)]
    unused = iter(tags)
    return [
        Piece(tuple(_parts(text[start:end], unused)), marked=index % 2 == 1)
        for index, (start, end) in enumerate(pairwise(edges))
    ]


def _parts(text: str, tags: Iterator[InlineTag]) -> Iterator[str | InlineTag]:
    for index, stretch in enumerate(text.split(OBJECT)):
        if index:
            yield next(tags)
        if stretch:
            yield stretch


def _merged(marks: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for mark in sorted(Span(mark.start, mark.end) for mark in marks):
        if merged and (mark.start < merged[-1].end or mark == merged[-1]):
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, mark.end))
        else:
            merged.append(mark)
    return merged
