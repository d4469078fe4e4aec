"""One violation of the glossary, from the question for the model to the finding."""

import dataclasses
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.glossary.compliance import Compliance, Violation
from apeqe_core.morphology.grammar import Agreement, WordClass, replacement
from apeqe_core.morphology.tokens import extent, tokenise, tokens_in
from apeqe_core.reviewer import Demand, Placement
from apeqe_core.spans import Edit, Span, apply_edits, narrowed
from apeqe_core.text.messages import Message
from apeqe_core.text.passages import Excerpt, carried_back, moved

_CONFIDENCE_IF_MISSING = 0.9
_CONFIDENCE_IF_FORBIDDEN = 1.0
_MOST_TERMS = 3
_MOST_FIXES = 4
_LONGEST_PLACE = 3


class Fault:
    """Its own spans are in the message's running text, and those of its finding in the pair."""

    def __init__(self, violation: Violation, compliance: Compliance, message: Message) -> None:
        self._violation, self._compliance, self.message = violation, compliance, message
        self._tokens, self._grammar = compliance.tokens, compliance.termbase.target
        self._known = violation.tokens and self._extent(violation.tokens)
        self.source = violation.source and message.source.origin(violation.source)
        """The term in the pair's source."""
        self.is_forbidden = violation.forbidden is not None
        self._shift = 0

    def demand(self, excerpts: Sequence[Excerpt]) -> Demand | None:
        """None if there is no term to write, or no passage to write it in."""
        excerpt = next(filter(self._lies_in, excerpts), None)
        if excerpt is None or not self._violation.wanted:
            return None
        self._shift = excerpt.target_start
        within = Span(self._shift, self._shift + len(excerpt.passage.target))
        source = self._violation.source and moved(self._violation.source, -excerpt.source_start)
        places = [self._known] if self._known else self._places(within)
        return Demand(
            excerpt.passage,
            source if source and _holds(Span(0, len(excerpt.passage.source)), source) else None,
            tuple(moved(place, -self._shift) for place in places if _holds(within, place)),
            self._known is not None,
            lambda place: self._wordings(place, within),
            self._grammar.knows_agreement,
        )

    def finding(
        self, placement: Placement, doubts: Sequence[Span], cure: Suggestion | None = None
    ) -> Finding:
        """`doubts` are the pair's words that a reviewer takes for a wrong rendering of the term.

        `cure` is a reviewer's own fix of the pair's target that happens to write the term.
        """
        place = self._known
        if placement.place:
            place = moved(placement.place, self._shift)
        place = place or self._doubted(doubts) or self._only_noun()
        agreements = [self._agreement(term, place) for term in self._terms()] if place else []
        is_open = len(self._violation.wanted) > 1 or self._violation.may_be_name
        may_prefer = bool(agreements) and agreements[0].is_complete and not is_open
        agreeing = list(filter(None, chain(*zip_longest(*(each.edits for each in agreements)))))
        fixes = [moved(fix, self._shift) for fix in placement.suggestions]
        if place and not fixes:
            fixes = self._unscored(place, agreeing)
        finding = self._finding(place, fixes)
        if cure and not placement.suggestions:
            finding = self._with_cure(finding, cure, len(agreeing))
        fixes = [
            dataclasses.replace(fix, preferred=fix.preferred and may_prefer, safe=False)
            for fix in finding.suggestions
        ]
        return dataclasses.replace(finding, suggestions=tuple(fixes))

    def _agreement(self, term: str, place: Span) -> Agreement:
        text, at = self.message.target.text, tokens_in(self._tokens, place)
        return self._grammar.agreement(term, text, self._tokens, at)

    def _unscored(self, place: Span, agreeing: Sequence[Edit]) -> list[Suggestion]:
        """Without a model, a fix is preferred if neither its place nor its form is in doubt."""
        at = tokens_in(self._tokens, place)
        edits = agreeing or [replacement(self._tokens, at, term) for term in self._terms()]
        is_sure = len(agreeing) == 1 and self._violation.is_whole_word and place == self._known
        return [Suggestion(e.start, e.end, e.text, is_sure) for e in edits[:_MOST_FIXES]]

    def _with_cure(self, finding: Finding, cure: Suggestion, wordings: int) -> Finding:
        """Where the grammar has checked the agreement, a cure only chooses among its wordings."""
        target = self.message.target.original
        cured = apply_edits(target, [cure])
        if wordings and all(apply_edits(target, [fix]) != cured for fix in finding.suggestions):
            return finding
        cure = dataclasses.replace(cure, preferred=cure.preferred and wordings < 2)
        return dataclasses.replace(finding, suggestions=(cure,))

    def _finding(self, place: Span | None, fixes: Sequence[Suggestion]) -> Finding:
        text = self.message.target.text
        span = place or Span(len(text), len(text))
        finding = Finding(
            span.start,
            span.end,
            Kind.TERM,
            _CONFIDENCE_IF_FORBIDDEN if self.is_forbidden else _CONFIDENCE_IF_MISSING,
            self._text(),
            tuple(narrowed(fix, text) if place and fix.start < fix.end else fix for fix in fixes),
            tuple(filter(None, [self._violation.source])),
        )
        return carried_back(self.message, finding) or finding

    def _lies_in(self, excerpt: Excerpt) -> bool:
        span, start, text = self._known, excerpt.target_start, excerpt.passage.target
        if span is None:
            span, start, text = self._violation.source, excerpt.source_start, excerpt.passage.source
        is_inside = span is not None and start <= span.start < start + len(text)
        return is_inside and excerpt.message is self.message

    def _terms(self) -> Sequence[str]:
        return self._violation.wanted[:_MOST_TERMS]

    def _text(self) -> str:
        violation = self._violation
        wanted = " or ".join(f"“{term}”" for term in self._terms())
        source = (
            f" for “{violation.source.of(self.message.source.text)}”" if violation.source else ""
        )
        if violation.forbidden is None and source == f" for {wanted}":
            return f"The glossary keeps {wanted} untranslated."
        if violation.forbidden is None:
            return f"The glossary has {wanted}{source}."
        instead = f": use {wanted}" if wanted else ""
        return f"The glossary forbids “{violation.forbidden}”{source}{instead}."

    def _places(self, within: Span) -> Iterator[Span]:
        """Each word that may render the term, alone and with as many as the source has."""
        at = tokens_in(self._tokens, within)
        heads, free = (
            set(indexes[bisect_left(indexes, at.start) : bisect_left(indexes, at.end)])
            for indexes in map(self._compliance.candidates, (self._violation.word_class, None))
        )
        source = (
            self._violation.source.of(self.message.source.text) if self._violation.source else ""
        )
        longest = min(len(tokenise(source)), _LONGEST_PLACE)
        for start in sorted(free):
            for end in range(start + 1, start + longest + 1):
                if end - 1 not in free:
                    break
                if end - 1 in heads:
                    yield self._extent(Span(start, end))

    def _wordings(self, place: Span, within: Span) -> list[Edit]:
        at, text = tokens_in(self._tokens, moved(place, within.start)), self.message.target.text
        wrong = self._known.of(text).lower() if self._known else ""
        edits = (
            edit
            for term in self._terms()
            for edit in self._grammar.wordings(term, text, self._tokens, at)
            if _holds(within, edit) and edit.text != edit.of(text)
            if wrong in term.lower() or wrong not in edit.text.lower()
        )
        return [moved(edit, -within.start) for edit in dict.fromkeys(edits)]

    def _doubted(self, doubts: Sequence[Span]) -> Span | None:
        reading = self.message.target
        for index in self._compliance.candidates(self._violation.word_class) if doubts else ():
            token = self._tokens[index]
            if any(reading.origin(token).overlaps(doubt) for doubt in doubts):
                return Span(token.start, token.end)
        return None

    def _only_noun(self) -> Span | None:
        if self._violation.word_class is not WordClass.NOUN or self._grammar.language != "de":
            return None
        index = self._compliance.only_noun()
        return None if index is None else self._extent(Span(index, index + 1))

    def _extent(self, at: Span) -> Span:
        return extent(self._tokens[at.start : at.end])


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
