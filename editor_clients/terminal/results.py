"""What a run found, in the form that every report takes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from apeqe_core.findings import Review
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Sensitivity

_OTHERS_NAMED = 20


@dataclass(frozen=True, slots=True)
class CheckedSegment:
    id: str
    line: int
    pair: Pair
    review: Review
    model: str | None
    """None if only the rules ran."""


@dataclass(frozen=True, slots=True)
class FileResult:
    path: str
    source_lang: str | None
    target_lang: str | None
    sensitivity: Sensitivity
    memory: str | None
    checked: list[CheckedSegment]
    skipped: dict[str, str]
    """The reason, by segment id."""

    @property
    def model(self) -> str | None:
        return next((segment.model for segment in self.checked if segment.model), None)

    @property
    def flagged(self) -> list[CheckedSegment]:
        return [segment for segment in self.checked if segment.review.findings]


@dataclass(frozen=True, slots=True)
class UnreadFile:
    path: str
    reason: str
    may_be_job: bool = True
    """Not so a picture or a program that lies beside the job."""


@dataclass(frozen=True, slots=True)
class Summary:
    files: int
    checked: int
    by_rules_only: int
    flagged: int
    findings: Counter[str]
    """By kind."""
    safe_fixes: int
    guesses: int
    """Preferred fixes that are not safe."""
    skipped: Counter[str]
    """By reason."""


def summarise(results: Sequence[FileResult]) -> Summary:
    reviews = [segment.review for result in results for segment in result.flagged]
    fixes = [fix for review in reviews for fix in review.preferred_fixes()]
    return Summary(
        files=len(results),
        checked=sum(len(result.checked) for result in results),
        by_rules_only=sum(not segment.model for result in results for segment in result.checked),
        flagged=len(reviews),
        findings=Counter(finding.kind for review in reviews for finding in review.findings),
        safe_fixes=sum(fix.safe for fix in fixes),
        guesses=sum(not fix.safe for fix in fixes),
        skipped=Counter(reason for result in results for reason in result.skipped.values()),
    )


def unread_lines(unread: Sequence[UnreadFile]) -> list[str]:
    """Each file that may be a job by name, and the first of the others."""
    others = [file for file in unread if not file.may_be_job]
    named = [*(file for file in unread if file.may_be_job), *others[:_OTHERS_NAMED]]
    lines = [f"{file.path} ({file.reason})" for file in named]
    if more := len(unread) - len(named):
        lines.append(f"and {counted(more, 'other file')}, which --format json names")
    return lines


def memories_line(results: Sequence[FileResult]) -> str:
    names = dict.fromkeys(result.memory or "none" for result in results)
    return f"Memory: {', '.join(names)}."


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith(("x", "s")) else "s"
    return f"{number:,} {noun}{ending}"


def breakdown(counts: Counter[str]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.most_common())
