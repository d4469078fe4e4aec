"""What a run found, in the form that every report takes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from apeqe_core.findings import Review
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Sensitivity


@dataclass(frozen=True, slots=True)
class CheckedSegment:
    id: str
    line: int
    pair: Pair
    review: Review


@dataclass(frozen=True, slots=True)
class FileResult:
    path: str
    source_lang: str | None
    target_lang: str | None
    model: str | None
    """None if only the rules ran."""
    sensitivity: Sensitivity
    checked: list[CheckedSegment]
    skipped: dict[str, str]
    """The reason, by segment id."""

    @property
    def flagged(self) -> list[CheckedSegment]:
        return [segment for segment in self.checked if segment.review.findings]


@dataclass(frozen=True, slots=True)
class Summary:
    files: int
    checked: int
    by_rules_only: int
    flagged: int
    findings: Counter[str]
    """By kind."""
    fixes: int
    skipped: Counter[str]
    """By reason."""


def summarise(results: Sequence[FileResult]) -> Summary:
    reviews = [segment.review for result in results for segment in result.flagged]
    return Summary(
        files=len(results),
        checked=sum(len(result.checked) for result in results),
        by_rules_only=sum(len(result.checked) for result in results if result.model is None),
        flagged=len(reviews),
        findings=Counter(finding.kind for review in reviews for finding in review.findings),
        fixes=sum(len(review.preferred_fixes()) for review in reviews),
        skipped=Counter(reason for result in results for reason in result.skipped.values()),
    )


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("x") else "s"
    return f"{number:,} {noun}{ending}"


def breakdown(counts: Counter[str]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.most_common())
