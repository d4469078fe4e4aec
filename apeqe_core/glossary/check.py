"""The glossary's part in the check of one pair."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.glossary.compliance import Compliance
from apeqe_core.glossary.faults import Fault
from apeqe_core.glossary.glossary import Glossary
from apeqe_core.glossary.precedence import changes_any, spare
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Placement
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.text.icu import IcuError
from apeqe_core.text.messages import Message, read_pair


class TermCheck:
    def __init__(self, pair: Pair, messages: Sequence[Message], glossary: Glossary) -> None:
        self._pair, self._glossary = pair, glossary
        termbase = glossary.termbase(pair.source_lang, pair.target_lang)
        self.faults: list[Fault] = []
        approved: set[Span] = set()
        for message in messages:
            compliance = Compliance(message.source.text, message.target.text, termbase)
            self.faults += [Fault(breach, compliance, message) for breach in compliance.breaches]
            approved.update(map(message.target.origin, compliance.approved))
        self.approved = tuple(sorted(approved))

    def findings(
        self, placements: Mapping[Fault, Placement], by_model: Sequence[Finding]
    ) -> Iterator[tuple[Finding, Message]]:
        """A reviewer that cannot be made to write a term may still have thought of it."""
        for fault in self.faults:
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
            kept = filter(self._keeps_approved, finding.suggestions)
            yield dataclasses.replace(finding, suggestions=tuple(kept)), fault.message

    def outrank(self, finding: Finding, terms: Sequence[Finding]) -> Iterator[Finding]:
        """What is left of a reviewer's finding beside the approved terms and the term findings."""
        claimed = [*self.approved, *(term for term in terms if term.start < term.end)]
        if finding.start == finding.end and any(map(finding.touches, terms)):
            return
        for part in spare(finding, claimed, self._pair.target):
            fixes = (fix for fix in part.suggestions if self._leaves_terms(fix, terms))
            yield dataclasses.replace(part, suggestions=tuple(fixes))

    def _keeps_approved(self, fix: Suggestion) -> bool:
        """An approved adjective may take the ending that the term needs."""
        changed = [span for span in self.approved if changes_any(fix, [span], self._pair.target)]
        return not changed or (
            all(span.of(self._pair.target)[:-2] in fix.text for span in changed)
            and self._change(fix) < 0
        )

    def _leaves_terms(self, fix: Suggestion, terms: Sequence[Finding]) -> bool:
        """It neither writes a forbidden term, nor does again what a term's own fix does."""
        rivals = (rival for term in terms for rival in term.suggestions[:1])
        return not any(map(fix.overlaps, rivals)) and self._change(fix) == 0

    def _change(self, edit: Edit) -> int:
        """In the weight of the breaches."""
        fixed = dataclasses.replace(self._pair, target=apply_edits(self._pair.target, [edit]))
        try:
            after = TermCheck(fixed, read_pair(fixed), self._glossary)
        except IcuError:
            return 1
        return after._weight() - self._weight()

    def _weight(self) -> int:
        return sum(1 + fault.is_forbidden for fault in self.faults)
