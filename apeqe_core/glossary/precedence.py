"""Keeps other findings and their fixes away from the words that the glossary has decided on."""

import dataclasses
import re
from collections.abc import Iterator, Sequence

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.morphology.tokens import is_unspaced
from apeqe_core.spans import Edit, Span, narrowed

_WORDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)


def changes_any(edit: Edit, spans: Sequence[Span], text: str) -> bool:
    """Whether it changes these words, if only by joining letters to one."""
    before = (text[edit.start - 1 : edit.start] + edit.text)[-1:]
    after = (edit.text + text[edit.end : edit.end + 1])[:1]
    return any(
        edit.overlaps(span)
        or (edit.start == span.end and _joins(after))
        or (edit.end == span.start and _joins(before))
        for span in spans
    )


def _joins(character: str) -> bool:
    return character.isalnum() and not is_unspaced(character)


def spare(finding: Finding, spans: Sequence[Span], text: str) -> Iterator[Finding]:
    """What is left of a finding outside these spans, with the fixes that leave them alone."""
    fixes = [
        narrowed(fix, text) if changes_any(fix, spans, text) else fix for fix in finding.suggestions
    ]
    fixes = [fix for fix in fixes if not changes_any(fix, spans, text)]
    inside = sorted((span for span in spans if span.overlaps(finding)), key=lambda s: s.start)
    if not inside:
        yield dataclasses.replace(finding, suggestions=tuple(fixes))
        return
    starts = [finding.start, *(span.end for span in inside)]
    ends = [*(span.start for span in inside), finding.end]
    for start, end in zip(starts, ends, strict=True):
        if start < end and (words := _WORDS.search(text, start, end)):
            place = Span(*words.span())
            own: tuple[Suggestion, ...] = tuple(fix for fix in fixes if fix.touches(place))
            fixes = [fix for fix in fixes if fix not in own]
            # Its message quotes the words that it was about.
            message = f"“{words[0]}” may be wrong here."
            yield Finding(*words.span(), finding.kind, finding.confidence, message, own)
