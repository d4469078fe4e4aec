"""`apeqe fix --interactive`: one question for each preferred fix."""

import sys
from collections.abc import Iterator

from rich.text import Text

from apeqe_core.findings import Finding, Suggestion
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.reports.text import print_question
from editor_clients.terminal.results import CheckedSegment, FileResult


class _Quit(Exception):
    """The user wants no more questions."""


def ask_about_fixes(result: FileResult, terminal: Terminal) -> dict[str, list[Suggestion]]:
    """The accepted ones by segment id, in text order. The end of the input ends the questions."""
    questions = list(_questions(result))
    accepted: dict[str, list[Suggestion]] = {}
    for number, (segment, finding) in enumerate(questions, 1):
        taken = accepted.setdefault(segment.id, [])
        offers = sorted(
            (fix for fix in finding.suggestions if not any(map(fix.touches, taken))),
            key=lambda fix: not fix.preferred,
        )
        if not offers:
            continue
        print_question(result.path, segment, finding, offers, terminal.err)
        try:
            taken += _answer(f"({number} of {len(questions)})", offers, terminal)
        except _Quit:
            break
    return {
        segment_id: sorted(fixes, key=lambda fix: fix.start)
        for segment_id, fixes in accepted.items()
    }


def _questions(result: FileResult) -> Iterator[tuple[CheckedSegment, Finding]]:
    for segment in result.flagged:
        for finding in segment.review.findings:
            if any(fix.preferred for fix in finding.suggestions):
                yield segment, finding


def _answer(progress: str, offers: list[Suggestion], terminal: Terminal) -> list[Suggestion]:
    """Enter alone is no."""
    answers = {str(number): [fix] for number, fix in enumerate(offers, 1)}
    answers |= {"y": offers[:1], "yes": offers[:1], "n": [], "no": [], "": []}
    numbers = f", 1-{len(offers)} for that one" if len(offers) > 1 else ""
    while True:
        terminal.err.print(Text(f"{progress} Apply? y, N{numbers}, q to finish: ", "bold"), end="")
        line = sys.stdin.readline() if sys.stdin else ""
        terminal.err.print()
        if not line or (answer := line.strip().lower()) in ("q", "quit"):
            raise _Quit
        if answer in answers:
            return answers[answer]
