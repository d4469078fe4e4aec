"""What a check says about one translation. Offsets are code points in the plain text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from apeqe_core.spans import Edit, Span, apply_edits


class Kind(StrEnum):
    WORD = "word"
    OMISSION = "omission"
    PLACEHOLDER = "placeholder"
    NUMBER = "number"
    TERM = "term"
    MEMORY = "memory"
    CONSISTENCY = "consistency"
    SPELLING = "spelling"
    UNTRANSLATED = "untranslated"
    TYPOGRAPHY = "typography"
    VERBATIM = "verbatim"
    LENGTH = "length"


MODEL_KINDS = frozenset({Kind.WORD, Kind.OMISSION})


@dataclass(frozen=True, slots=True)
class Suggestion(Edit):
    preferred: bool = False
    """The best guess, and likely to be right."""
    safe: bool = False
    """It cannot change the meaning and has one possible form, so it may be applied unseen."""


@dataclass(frozen=True, slots=True)
class Finding(Span):
    """A doubtful stretch of the target. An omission is empty and lies at the gap."""

    kind: Kind
    confidence: float
    message: str
    suggestions: tuple[Suggestion, ...] = ()
    """Best first. At most one is preferred."""
    source_spans: tuple[Span, ...] = ()
    """The source words that the finding is about."""
    rule: str = ""
    """Its name in the registry. Empty for the usual rule of a model, the glossary or the memory."""
    draft: Edit | None = field(default=None, compare=False)
    """A fix of the memory's whose neighbours may have to change with it, as a model can tell."""


@dataclass(frozen=True, slots=True)
class Review:
    """The findings of one target, in text order."""

    findings: tuple[Finding, ...] = ()
    score: float = 0.0
    """The expected share of words to edit, from 0 to 1."""
    approved: tuple[Span, ...] = ()
    """The glossary's approved terms in the target, which nothing may underline or replace."""
    rewriting: tuple[Edit, ...] | None = None
    """A research model's post-edit of the whole target, which no judge has seen."""
    risk: float = 0.0
    """The chance of an error that matters, from 0 to 1. A model gives it for a passage, or 0."""
    model_risk: float = 0.0
    """The model's part of a pair's `risk`, kept so that `risk` can follow a change of findings."""

    @property
    def has_drafts(self) -> bool:
        return any(finding.draft for finding in self.findings)

    def preferred_fixes(self) -> list[Suggestion]:
        """The preferred suggestions that can all be applied: of two that clash, the surer."""
        chosen: list[Suggestion] = []
        for finding in sorted(self.findings, key=lambda finding: -finding.confidence):
            for fix in finding.suggestions:
                if fix.preferred and not any(fix.touches(other) for other in chosen):
                    chosen.append(fix)
        return sorted(chosen, key=lambda fix: (fix.start, fix.end))

    def safe_fixes(self) -> list[Suggestion]:
        """All that a "fix all" may apply without asking."""
        return [fix for fix in self.preferred_fixes() if fix.safe]

    def post_edit(self, target: str) -> str:
        edits = self.preferred_fixes() if self.rewriting is None else self.rewriting
        return apply_edits(target, edits)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Text that several branches share is read several times. Keeps the surest finding on it."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: -finding.confidence):
        if not any(_repeats(finding, other) for other in kept):
            kept.append(finding)
    return kept


def _repeats(one: Finding, other: Finding) -> bool:
    if one.start == one.end or other.start == other.end:
        return (one.start, one.end, one.message) == (other.start, other.end, other.message)
    if one.kind is Kind.LENGTH and one.rule != other.rule:
        return False  # A subtitle can be both too fast and too wide.
    return one.kind is other.kind and one.overlaps(other)
