"""The glossary's part in the check of one pair."""

import dataclasses
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.glossary.compliance import Compliance
from apeqe_core.glossary.faults import Fault
from apeqe_core.glossary.glossary import Glossary
from apeqe_core.glossary.precedence import changes_any, spare
from apeqe_core.pairs import InlineTag, Pair
from apeqe_core.reviewer import Placement
from apeqe_core.spans import OBJECT, Edit, Span, apply_edits
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import Message, read_pair
from apeqe_core.text.passages import moved

_MOST_MENDED = 20
"""A fix costs a reading of the whole pair. Later faults get theirs once these are mended."""
_CONTEXT = 600
"""Characters on either side of an edit by which it is judged."""


class TermCheck:
    def __init__(self, pair: Pair, messages: Sequence[Message], glossary: Glossary) -> None:
        self._pair, self._glossary = pair, glossary
        termbase = glossary.termbase(pair.source_lang, pair.target_lang)
        self.faults: list[Fault] = []
        approved: set[Span] = set()
        for message in messages:
            compliance = Compliance(message, termbase)
            self.faults += [
                Fault(violation, compliance, message) for violation in compliance.violations
            ]
            approved.update(map(message.target.origin, compliance.approved))
        self.approved = tuple(sorted(approved))
        self._ends = list(accumulate((span.end for span in self.approved), max))

    def findings(
        self, placements: Mapping[Fault, Placement], by_model: Sequence[Finding]
    ) -> Iterator[tuple[Finding, Message]]:
        """A reviewer that cannot be made to write a term may still have thought of it."""
        for number, fault in enumerate(self.faults):
            doubts = [
                doubt
                for doubt in by_model
                if fault.source and any(map(fault.source.overlaps, doubt.source_spans))
            ]
            placement = placements.get(fault, Placement())
            finding = fault.finding(placement, doubts)
            if not placement.suggestions:
                nearby = (d for d in by_model if d in doubts or d.overlaps(finding))
                cures = (f for doubt in nearby for f in doubt.suggestions if self._change(f) < 0)
                if cure := next(cures, None):
                    finding = fault.finding(placement, doubts, cure)
            kept = filter(
                self._keeps_approved, finding.suggestions if number < _MOST_MENDED else ()
            )
            yield dataclasses.replace(finding, suggestions=tuple(kept)), fault.message

    def outrank(self, finding: Finding, terms: Sequence[Finding]) -> Iterator[Finding]:
        """What is left of a reviewer's finding beside the approved terms and the term findings."""
        reach = (finding, *finding.suggestions)
        approved = self._approved_near(Span(min(s.start for s in reach), max(s.end for s in reach)))
        claimed = [*approved, *(term for term in terms if term.start < term.end)]
        if finding.start == finding.end and any(map(finding.touches, terms)):
            return
        for part in spare(finding, claimed, self._pair.target):
            fixes = (fix for fix in part.suggestions if self._leaves_terms(fix, terms))
            yield dataclasses.replace(part, suggestions=tuple(fixes))

    def _keeps_approved(self, fix: Suggestion) -> bool:
        """An approved adjective may take the ending that the term needs."""
        changed = [s for s in self._approved_near(fix) if changes_any(fix, [s], self._pair.target)]
        return not changed or (
            all(span.of(self._pair.target)[:-2] in fix.text for span in changed)
            and self._change(fix) < 0
        )

    def _leaves_terms(self, fix: Suggestion, terms: Sequence[Finding]) -> bool:
        """It neither writes a forbidden term, nor does again what a term's own fix does."""
        rivals = (rival for term in terms for rival in term.suggestions[:1])
        return not any(map(fix.overlaps, rivals)) and self._change(fix) == 0

    def _approved_near(self, place: Span) -> Sequence[Span]:
        last = bisect_right(self.approved, place.end, key=lambda span: span.start)
        return self.approved[bisect_left(self._ends, place.start) : last]

    def _change(self, edit: Edit) -> int:
        """In the weight of the violations."""
        pair, start = _around(self._pair, edit)
        target = apply_edits(pair.target, [moved(edit, -start)])
        fixed = dataclasses.replace(pair, target=target)
        try:
            before = (
                self if pair == self._pair else TermCheck(pair, read_pair(pair), self._glossary)
            )
            after = TermCheck(fixed, read_pair(fixed), self._glossary)
        except ChoiceError:
            return 1
        return after._weight() - before._weight()

    def _weight(self) -> int:
        return sum(1 + fault.is_forbidden for fault in self.faults)


def _around(pair: Pair, edit: Edit) -> tuple[Pair, int]:
    """The part of a long pair that an edit lies in, and where its target starts."""
    if len(pair.target) <= 4 * _CONTEXT:
        return pair, 0
    start = max(edit.start - _CONTEXT, 0)
    middle = edit.start * len(pair.source) // len(pair.target)
    target, target_tags = _cut(pair.target, pair.target_tags, start, edit.end + _CONTEXT)
    source, source_tags = _cut(
        pair.source, pair.source_tags, max(middle - _CONTEXT, 0), middle + _CONTEXT
    )
    part = dataclasses.replace(pair, source=source, source_tags=source_tags, other_sources=())
    return dataclasses.replace(part, target=target, target_tags=target_tags), start


def _cut(
    text: str, tags: tuple[InlineTag, ...], start: int, end: int
) -> tuple[str, tuple[InlineTag, ...]]:
    return text[start:end], tags[text.count(OBJECT, 0, start) : text.count(OBJECT, 0, end)]
