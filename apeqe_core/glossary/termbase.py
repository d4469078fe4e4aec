"""A glossary as one language pair uses it: what each term in a source asks of the target."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from apeqe_core.glossary.code import Code
from apeqe_core.glossary.entries import EITHER, SOURCE, TARGET, Sides, Status, Term
from apeqe_core.glossary.index import Index
from apeqe_core.morphology.grammar import WordClass
from apeqe_core.morphology.registry import grammar_for
from apeqe_core.morphology.tokens import Token, extent, opens_sentence, word_at
from apeqe_core.spans import Span

_REACH_OF_STYLE = 50
"""How many tokens on either side of a word show whether it stands in a title."""


class _Sense(NamedTuple):
    source: Term
    targets: Sequence[Term]


@dataclass(frozen=True, slots=True)
class Mention:
    """A term in a source, with all that the entries for it say."""

    tokens: Span
    approved: tuple[str, ...]
    """Best first."""
    wanted: tuple[str, ...]
    """Those that a fix may write: the best of each entry."""
    forbidden: tuple[str, ...]
    word_class: WordClass | None
    is_certain: bool
    """False if it may be another word that is spelled alike, so that nothing can be demanded."""


class Termbase:
    def __init__(
        self, entries: Iterable[Sides], source_lang: str | None, target_lang: str | None
    ) -> None:
        entries = list(entries)
        self.source = grammar_for(source_lang or _language(t for s, _ in entries for t in s))
        self.target = grammar_for(target_lang or _language(t for _, s in entries for t in s))
        self._senses: Index[_Sense] = Index(self.source)
        self.banned: Index[tuple[str, tuple[str, ...]]] = Index(self.target)
        """Terms that are forbidden whatever the source says, each with those to use instead."""
        for sources, targets in entries:
            for term in sources:
                is_verb = (
                    term.text.startswith("to ") and self._class(term, targets) is WordClass.VERB
                )
                text = self.source.headword(term.text, WordClass.VERB if is_verb else None)
                self._senses.add(text, _Sense(term._replace(text=text), targets))
            for term in () if sources else targets:
                if term.status is Status.FORBIDDEN:
                    self.banned.add(term.text, (term.text, self._texts(_approved(targets))[:1]))

    def mentions(self, text: str, tokens: Sequence[Token], code: Code) -> list[Mention]:
        """In text order. Of two that overlap, the longer."""
        found: list[Mention] = []
        taken: set[int] = set()
        for at, senses in sorted(
            self._senses.find(tokens), key=lambda hit: hit[0].start - hit[0].end
        ):
            if taken.isdisjoint(range(at.start, at.end)):
                written = extent(tokens[at.start : at.end]).of(text)
                senses = [sense for sense in senses if _case_agrees(sense, written)]
                if senses:
                    taken.update(range(at.start, at.end))
                    found.append(self._mention(text, tokens, at, senses, code))
        return sorted(found, key=lambda mention: mention.tokens)

    def _mention(
        self, text: str, tokens: Sequence[Token], at: Span, senses: list[_Sense], code: Code
    ) -> Mention:
        span = extent(tokens[at.start : at.end])
        senses = sorted(
            senses, key=lambda sense: sense.source.text.lower() != span.of(text).lower()
        )
        likely = [
            s for s in senses if self.source.may_be(s.source.text, self._class(*s), tokens, at)
        ]
        ranked = likely + [sense for sense in senses if sense not in likely]
        approved = self._texts(term for sense in ranked for term in _approved(sense.targets))
        best = [term for sense in likely for term in _approved(sense.targets)[:1]]
        wanted = [term for term in best if term.status == min(other.status for other in best)]
        banned = (t for sense in likely for t in sense.targets if t.status is Status.FORBIDDEN)
        classes = {self._class(*sense) for sense in likely if _approved(sense.targets)}
        return Mention(
            at,
            approved,
            self._texts(wanted),
            tuple(term for term in self._texts(banned) if term not in approved),
            classes.pop() if len(classes) == 1 else None,
            bool(likely) and not code.holds(span),
        )

    def _class(self, source: Term, targets: Sequence[Term]) -> WordClass | None:
        terms = _approved(targets) or targets
        if stated := next(filter(None, (term.word_class for term in (source, *terms))), None):
            return stated
        classes = {self.target.word_class(term.text) for term in terms}
        return (classes.pop() if len(classes) == 1 else None) or self.source.word_class(source.text)

    def _texts(self, terms: Iterable[Term]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.target.headword(t.text, t.word_class) for t in terms))


def _approved(terms: Iterable[Term]) -> list[Term]:
    allowed = (term for term in terms if term.status is not Status.FORBIDDEN)
    return sorted(allowed, key=lambda term: term.status)


def _language(terms: Iterator[Term]) -> str | None:
    return next((t.language for t in terms if t.language not in (SOURCE, TARGET, EITHER)), None)


def _case_agrees(sense: _Sense, written: str) -> bool:
    """`IT` is not `it`, and a name that stays as it is, such as `Word`, needs its capital."""
    term = sense.source.text
    if term.isupper():
        return written.removesuffix("s").isupper() or (not written.islower() and len(term) > 3)
    is_name = term[0].isupper() and {t.text for t in _approved(sense.targets)} == {term}
    return not (is_name and written.islower())


def is_proper_name(tokens: Sequence[Token], at: Span) -> bool:
    """Whether a source's word that the target copies has a capital because it is a name.

    Neither its place nor a title's style may explain the capital, unless it is like `Windows`.
    """
    if not tokens[at.start].text[0].isupper() or len(tokens) == at.end - at.start:
        return False
    nearby = tokens[max(at.start - _REACH_OF_STYLE, 0) : at.end + _REACH_OF_STYLE]
    return word_at(tokens, at.end - 1).endswith("s") or (
        not opens_sentence(tokens, at.start)
        and word_at(tokens, at.start - 1) not in ('"', "“", "'", "‘")
        and any(token.text.islower() and len(token.text) > 3 for token in nearby)
    )
