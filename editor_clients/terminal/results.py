"""What a run found, in the form that every report takes."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from apeqe_core.findings import Finding, Review
from apeqe_core.formats.segments import has_text
from apeqe_core.job_files import UnreadFile
from apeqe_core.pairs import Pair
from apeqe_core.rules.registry import rule_of
from apeqe_core.rules.rule import Rule, Severity
from apeqe_core.settings import FailOn, Settings

_OTHERS_NAMED = 20


@dataclass(frozen=True, slots=True)
class CheckedSegment:
    id: str
    number: int
    """Its row in the bilingual editor."""
    line: int
    pair: Pair
    review: Review
    model: str | None
    """None if only the rules ran."""
    lines: Mapping[int, int]
    """By offset in the target, the line of each finding."""

    def line_of(self, finding: Finding) -> int:
        return self.lines[finding.start]


@dataclass(frozen=True, slots=True)
class FileResult:
    path: str
    source_lang: str | None
    target_lang: str | None
    settings: Settings
    checked: list[CheckedSegment]
    skipped: dict[str, str]
    """The reason, by segment id."""
    known: int
    """How many findings a baseline has hidden."""

    @property
    def fails(self) -> bool:
        is_lenient = self.settings.fail_on is FailOn.ERROR
        return any(not is_lenient or e.rule.severity is Severity.ERROR for e in entries([self]))

    @property
    def model(self) -> str | None:
        return next((segment.model for segment in self.checked if segment.model), None)

    @property
    def flagged(self) -> list[CheckedSegment]:
        return [segment for segment in self.checked if segment.review.findings]


@dataclass(frozen=True, slots=True)
class Run:
    results: list[FileResult]
    unread: list[UnreadFile]
    errors: list[str]
    warnings: list[str]

    def choices(self) -> list[str]:
        """What the user has chosen not to see, without which "no findings" would mislead."""
        settings = [result.settings for result in self.results]
        selected = dict.fromkeys(n for s in settings if "default" not in s.select for n in s.select)
        ignored = dict.fromkeys(name for each in settings for name in each.ignore)
        known = sum(result.known for result in self.results)
        lines = [
            (selected and "all" not in selected, f"Only these rules ran: {', '.join(selected)}."),
            (ignored, f"Switched off: {', '.join(ignored)}."),
            (known, f"The baseline hides {counted(known, 'finding')}."),
        ]
        return [line for applies, line in lines if applies]

    def limits(self) -> list[str]:
        unread = [f"Not read: {line}" for line in unread_lines(self.unread)]
        return [*self.errors, *self.warnings, *self.choices(), *unread]


class Entry(NamedTuple):
    """One finding, with where it is."""

    file: FileResult
    segment: CheckedSegment
    finding: Finding
    rule: Rule


def entries(results: Iterable[FileResult]) -> list[Entry]:
    return [
        Entry(result, segment, finding, rule_of(finding))
        for result in results
        for segment in result.flagged
        for finding in segment.review.findings
    ]


def worst_first(found: Iterable[Entry]) -> list[Entry]:
    return sorted(
        found,
        key=lambda e: (
            e.rule.severity is not Severity.ERROR,
            -e.segment.review.risk,
            -e.segment.review.score,
        ),
    )


def from_here(path: str) -> str:
    """With forward slashes, and relative to the current folder if it lies in that."""
    whole = Path(os.path.normpath(Path(path).absolute()))
    return (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole).as_posix()


@dataclass(frozen=True, slots=True)
class Summary:
    files: int
    checked: int
    by_rules_only: int
    flagged: int
    findings: Counter[str]
    """By kind."""
    errors: int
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
        by_rules_only=sum(
            not s.model and has_text(s.pair.target) for result in results for s in result.checked
        ),
        flagged=len(reviews),
        findings=Counter(finding.kind for review in reviews for finding in review.findings),
        errors=sum(rule_of(f).severity is Severity.ERROR for r in reviews for f in r.findings),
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
    names = dict.fromkeys(result.settings.memory or "none" for result in results)
    return f"Memory: {', '.join(names)}."


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith(("x", "s")) else "s"
    return f"{number:,} {noun}{ending}"


def breakdown(counts: Counter[str]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.most_common())
