"""Compares a source and its target, both as running text, with a termbase."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice

from apeqe_core.glossary.code import Code, is_identifier
from apeqe_core.glossary.renderings import Rendering, Renderings
from apeqe_core.glossary.termbase import Mention, Termbase, is_proper_name
from apeqe_core.morphology.grammar import Fit, WordClass
from apeqe_core.morphology.tokens import extent, tokenise
from apeqe_core.spans import Span
from apeqe_core.text.messages import Message

MAX_VIOLATIONS = 100


@dataclass(frozen=True, slots=True)
class Violation:
    """A required term that is missing, or a forbidden one that is there."""

    source: Span | None
    """None for a term that is forbidden whatever the source says."""
    wanted: tuple[str, ...]
    word_class: WordClass | None
    tokens: Span | None = None
    """The target's tokens that stand for it, if that is known without a model."""
    forbidden: str | None = None
    may_be_name: bool = False
    """Whether it is left as in the source, where it has a capital."""
    is_whole_word: bool = False
    """Whether the tokens are the wrong term and no more, unlike a compound that holds it."""


class Compliance:
    def __init__(self, message: Message, termbase: Termbase) -> None:
        source, target = message.source.text, message.target.text
        self.termbase = termbase
        self._source, self._source_tokens = source, tokenise(source)
        self.tokens = tokenise(target)
        self._code = Code(target, source, message.identifiers.target)
        self._find = Renderings(self.tokens, termbase.target).of
        self._candidates: dict[WordClass | None, list[int]] = {}
        code = Code(source, target, message.identifiers.source)
        mentions = termbase.mentions(source, self._source_tokens, code)
        groups: dict[tuple[object, ...], list[Mention]] = {}
        for mention in mentions:
            groups.setdefault((mention.approved, mention.forbidden), []).append(mention)
        named = {i for mention in mentions for i in range(mention.tokens.start, mention.tokens.end)}
        self._others = Counter(t.text for i, t in enumerate(self._source_tokens) if i not in named)
        self._counts = Counter(mention.approved for mention in mentions)
        terms = {term for mention in mentions for term in mention.approved}
        found = [rendering for term in terms for rendering in self._find(term)]
        self._exact = {i for r in found if r.fit is Fit.FORM and r.is_whole for i in r.tokens}
        violations = list(islice(chain(*map(self._forbidden, groups.values())), MAX_VIOLATIONS))
        violations = list({v.tokens: v for v in [*self._banned(), *violations]}.values())
        wrong = {i for v in violations if v.tokens for i in range(v.tokens.start, v.tokens.end)}
        found = [rendering for rendering in found if wrong.isdisjoint(rendering.tokens)]
        self.explained = wrong | {index for rendering in found for index in rendering.tokens}
        """The target's tokens that are known to render some term."""
        self.approved = self._spans({i for r in found if r.fit >= Fit.PART for i in r.tokens})
        told = {violation.wanted for violation in violations}
        for group in groups.values():
            if len(violations) < MAX_VIOLATIONS and not any(m.wanted in told for m in group):
                violations += islice(self._missing(group, wrong), MAX_VIOLATIONS)
        self.violations = violations[:MAX_VIOLATIONS]

    def _is_code(self, rendering: Rendering) -> bool:
        tokens = [self.tokens[index] for index in rendering.tokens]
        is_part = rendering.fit is Fit.PART and any(is_identifier(t.text) for t in tokens)
        return is_part or self._code.holds(extent(tokens))

    def _forbidden(self, group: Sequence[Mention]) -> Iterator[Violation]:
        """Where each mention has an approved term, a forbidden word must render something else."""
        certain = [mention for mention in group if mention.is_certain]
        if not certain:
            return
        first = certain[0]
        hits = [
            (rendering, term)
            for term in first.forbidden
            for rendering in self._find(term)
            if rendering.is_whole
            and rendering.fit >= Fit.PART
            and not self._exact.issuperset(rendering.tokens)
            and not self._is_code(rendering)
        ]
        right = {r.tokens for term in first.approved for r in self._find(term)}
        hits = [(r, term) for r, term in hits if r.fit is Fit.FORM or r.tokens not in right]
        wrong = {index for rendering, _ in hits for index in rendering.tokens}
        if sum(wrong.isdisjoint(tokens) for tokens in right) >= self._counts[first.approved]:
            return
        for number, (rendering, term) in enumerate(sorted(hits, key=lambda hit: hit[0].tokens)):
            source = self._source_span(certain[min(number, len(certain) - 1)])
            at = Span(rendering.tokens[0], rendering.tokens[-1] + 1)
            is_whole = rendering.fit is Fit.FORM
            yield Violation(
                source, first.wanted, first.word_class, at, term, is_whole_word=is_whole
            )

    def _banned(self) -> Iterator[Violation]:
        starts: dict[str, set[int]] = {}
        for at, terms in self.termbase.banned.find(self.tokens):
            term, wanted = terms[0]
            if term not in starts:
                found = (r for r in self._find(term) if r.fit is Fit.FORM and not self._is_code(r))
                starts[term] = {rendering.tokens[0] for rendering in found}
            if at.start in starts[term] and not self._exact.issuperset(range(at.start, at.end)):
                kind = self.termbase.target.word_class(term)
                yield Violation(None, wanted, kind, at, term, is_whole_word=True)

    def _missing(self, group: Sequence[Mention], wrong: set[int]) -> Iterator[Violation]:
        """One rendering serves all mentions, since a pronoun may stand for the others."""
        found = (rendering for term in group[0].approved for rendering in self._find(term))
        if any(wrong.isdisjoint(rendering.tokens) for rendering in found):
            return
        for mention in group:
            if not (mention.is_certain and mention.wanted) or self._is_command(mention):
                continue
            copy = self._copy_of(mention)
            if copy and is_proper_name(self._source_tokens, mention.tokens):
                continue
            at = copy or self._whole_target(mention)
            if at:
                self.explained.update(range(at.start, at.end))
            source = self._source_span(mention)
            may_be_name = bool(copy and self._others and source.of(self._source)[0].isupper())
            kind = mention.word_class
            yield Violation(source, mention.wanted, kind, at, None, may_be_name, bool(copy))

    def _is_command(self, mention: Mention) -> bool:
        return (
            mention.word_class is WordClass.NOUN
            and self.termbase.source.may_be_command(self._source_tokens, mention.tokens)
            and self._has_command
        )

    @cached_property
    def _has_command(self) -> bool:
        return self.termbase.target.has_command(self.tokens)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """Of each word in the target."""
        places: dict[str, list[int]] = {}
        for index, token in enumerate(self.tokens):
            places.setdefault(token.text.casefold(), []).append(index)
        return places

    def _copy_of(self, mention: Mention) -> Span | None:
        """Where the source's term was left as it is."""
        own = self._source_tokens[mention.tokens.start : mention.tokens.end]
        words = tuple(token.text.casefold() for token in own)
        rarest = min(words, key=lambda word: len(self._places.get(word, ())))
        offset = words.index(rarest)
        for start in (index - offset for index in self._places.get(rarest, ()) if index >= offset):
            there = self.tokens[start : start + len(words)]
            is_copy = tuple(token.text.casefold() for token in there) == words
            if is_copy and start not in self.explained and not self._code.holds(extent(there)):
                return Span(start, start + len(words))
        return None

    def _whole_target(self, mention: Mention) -> Span | None:
        """Its few words, if the source is the term alone."""
        inside = range(mention.tokens.start, mention.tokens.end)
        others = (t for index, t in enumerate(self._source_tokens) if index not in inside)
        if any(token.is_word for token in others):
            return None
        words = [index for index, token in enumerate(self.tokens) if token.is_word]
        if words and len(words) == words[-1] + 1 - words[0] <= len(inside) + 4:
            return Span(words[0], words[-1] + 1)
        return None

    def candidates(self, kind: WordClass | None) -> list[int]:
        """The target's tokens that may be a wrong rendering of a term of this class."""
        if kind not in self._candidates:
            self._candidates[kind] = [
                index
                for index, token in enumerate(self.tokens)
                if index not in self.explained
                and token.text not in self._others
                and not self._code.holds(token)
                and self.termbase.target.may_render(kind, self.tokens, index)
            ]
        return self._candidates[kind]

    def only_noun(self) -> int | None:
        """Where nouns have capitals: the one that is left, if the source has little else to say."""
        nouns = self.candidates(WordClass.NOUN)
        is_short = sum(count for word, count in self._others.items() if len(word) > 3) <= 1
        return nouns[0] if is_short and len(nouns) == 1 else None

    def _source_span(self, mention: Mention) -> Span:
        return extent(self._source_tokens[mention.tokens.start : mention.tokens.end])

    def _spans(self, indexes: set[int]) -> list[Span]:
        runs = groupby(enumerate(sorted(indexes)), lambda item: item[1] - item[0])
        return [extent([self.tokens[index] for _, index in run]) for _, run in runs]
