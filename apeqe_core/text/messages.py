"""Reads a pair: finds everything that is protected, and leaves the running text."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from apeqe_core.pairs import Flag, InlineTag, Pair
from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.accelerators import choose_accelerators, find_candidates
from apeqe_core.text.branches import Branch, find_branches, whole_pair
from apeqe_core.text.choices import Count
from apeqe_core.text.identifiers import Identifiers, find_identifiers
from apeqe_core.text.markup import find_escapes, find_markup, find_tags
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.placeholders import declares_printf, find_placeholders
from apeqe_core.text.protected import Protected, Role
from apeqe_core.text.signs import Side, find_signs
from apeqe_core.text.verbatim import find_code, find_verbatim

_Finder = Callable[[Span], Iterable[Protected]]
_SIGN = re.compile(
    r"""
    [%{$<&@`/|\\_~\]\ufffc\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff:.(-]  # One class is fast.
    (?: (?<![:.(-]) | (?<=[:.])(?=[A-Za-z_]) | (?<=-)(?=-) | (?<=\()(?=\)) )
    """,
    re.VERBOSE,
)
"""Most text has none. A finder runs only where one of its own is."""
_HOLDER = re.compile(r"[%{$\ufffc]")
_MARK = frozenset("&_~")
_ESCAPE = frozenset("&\\\ufeff").union(
    map(chr, (*range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x206A)))
)


@dataclass(frozen=True, eq=False)
class Message:
    """A pair's text, or one branch of its plural or select, ready to be checked."""

    source: MaskedText
    target: MaskedText
    branch: Branch
    has_paragraphs: bool
    """Whether a blank line ends a sentence. In subtitles it only ends a cue."""

    @cached_property
    def identifiers(self) -> Identifiers:
        return find_identifiers(self.source.text, self.target.text)

    def target_identifiers(self) -> list[Span]:
        """In the offsets of the pair's target."""
        return [self.target.origin(span) for span in self.identifiers.target]


@lru_cache(maxsize=8)
def read_pair(pair: Pair) -> Sequence[Message]:
    """Raises `ChoiceError` if the target's plural or select syntax is broken."""
    source, target = pair.source, pair.target
    if not (_SIGN.search(source) or _SIGN.search(target)):
        texts = MaskedText(source, ()), MaskedText(target, ())
        return [Message(*texts, whole_pair(pair), Flag.SUBTITLE not in pair.flags)]
    return [_read_branch(pair, branch) for branch in find_branches(pair)]


def read_other_source(pair: Pair, text: str) -> MaskedText:
    """Reads one of the pair's `other_sources`."""
    side = Side(text, pair.source_lang, True, pair.target)
    return MaskedText(text, _Scan(pair, side, (), (Span(0, len(text)),)).found)


def _read_branch(pair: Pair, branch: Branch) -> Message:
    originals = "\n".join((pair.source, *pair.other_sources))
    source_side = Side(pair.source, pair.source_lang, True, pair.target)
    target_side = Side(pair.target, pair.target_lang, False, originals)
    source = _Scan(pair, source_side, pair.source_tags, branch.source)
    target = _Scan(pair, target_side, pair.target_tags, branch.target)
    if (source.signs | target.signs) & _MARK:
        in_source = list(find_candidates(pair.source, source.free))
        in_target = list(find_candidates(pair.target, target.free))
        source.found += choose_accelerators(in_source, in_target)
        target.found += choose_accelerators(in_target, in_source)
    texts = MaskedText(pair.source, source.found), MaskedText(pair.target, target.found)
    return Message(*texts, branch, Flag.SUBTITLE not in pair.flags)


class _Scan:
    """Runs the finders over one side. Each sees only what those before it have left free."""

    def __init__(
        self, pair: Pair, side: Side, tags: Sequence[InlineTag], stretches: Sequence[Span]
    ) -> None:
        text = side.text
        self._text, self._flags = text, pair.flags
        self.signs = signs = set(_SIGN.findall(text))
        self._tags = dict(zip(_objects(text), tags, strict=False)) if tags else {}
        self.found: list[Protected] = []
        self.free = list(stretches)
        if stretches != (Span(0, len(text)),):
            self._set_syntax_aside()
        if "<" in signs:
            context = pair.source + pair.target
            self._claim(lambda span: map(self._with_contents, find_markup(text, span, context)))
        if not signs.isdisjoint("]|/:.\\@`<"):
            self._claim(lambda span: map(self._with_contents, find_verbatim(text, span)))
        if OBJECT in signs:
            self._claim(self._find_tags)
        if not signs.isdisjoint("%{$"):
            self._claim(lambda span: find_signs(side, span, declares_printf(pair.flags)))
        if not signs.isdisjoint("%{$:" if Flag.LARAVEL in pair.flags else "%{$"):
            self._claim(self._find_placeholders)
        if not signs.isdisjoint(_ESCAPE):
            self._claim(lambda span: find_escapes(text, span))
        if not signs.isdisjoint("./:@-("):
            self._claim(lambda span: find_code(text, span))

    def _set_syntax_aside(self) -> None:
        gaps = _gaps(Span(0, len(self._text)), self.free)
        self.found += [Protected(gap.start, gap.end, Role.SYNTAX) for gap in gaps]
        self.found += [
            Protected(span.start, span.end, Role.PLACEHOLDER, OBJECT, f"{{{span.name}}}", "#")
            for span in self.free
            if isinstance(span, Count)
        ]
        self.free = [span for span in self.free if not isinstance(span, Count)]

    def _claim(self, finder: _Finder) -> None:
        free: list[Span] = []
        for stretch in self.free:
            items = list(finder(stretch))
            self.found += items
            free += _gaps(stretch, items) if items else [stretch]
        self.free = free

    def _find_tags(self, span: Span) -> Iterator[Protected]:
        return find_tags(self._text, span, self._tags)

    def _find_placeholders(self, span: Span) -> Iterator[Protected]:
        return find_placeholders(self._text, span, self._flags)

    def _with_contents(self, item: Protected) -> Protected:
        if not _HOLDER.search(self._text, item.start, item.end):
            return item
        # In an address, %20 and %C3 are escapes.
        placeholders = [
            inner
            for inner in self._find_placeholders(item)
            if not re.match("%[0-9A-Fa-f]{2}", self._text[inner.start : inner.start + 3])
        ]
        return dataclasses.replace(item, holds=(*self._find_tags(item), *placeholders))


def _objects(text: str) -> Iterator[int]:
    return (match.start() for match in re.finditer(OBJECT, text))


def _gaps(whole: Span, parts: Sequence[Span]) -> list[Span]:
    """What `parts`, which are in order, leave of `whole`."""
    starts = [whole.start, *(part.end for part in parts)]
    ends = [*(part.start for part in parts), whole.end]
    return [Span(start, end) for start, end in zip(starts, ends, strict=True) if start < end]
