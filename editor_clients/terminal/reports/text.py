"""The report for a terminal. Without colour, brackets mark what colour would."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rich.console import Console
from rich.segment import Segment, Segments
from rich.text import Text

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.job_files import UnreadFile
from apeqe_core.pairs import Pair
from apeqe_core.rules.registry import rule_of
from apeqe_core.rules.rule import Severity
from editor_clients.terminal.console import visible
from editor_clients.terminal.reports import pieces
from editor_clients.terminal.results import (
    CheckedSegment,
    FileResult,
    Run,
    breakdown,
    counted,
    memories_line,
    summarise,
    unread_lines,
)

_WRONG, _RIGHT = "bold red underline", "bold green"
_LABEL_WIDTH = 10


def text_report(run: Run) -> str:
    """As it is in a pipe."""
    text = io.StringIO()
    console = Console(
        file=text,
        force_terminal=False,
        color_system=None,
        soft_wrap=True,
        markup=False,
        emoji=False,
    )
    for result in run.results:
        print_findings(result, console)
    print_summary(run, console)
    return text.getvalue()


def print_findings(result: FileResult, console: Console) -> None:
    for segment in result.flagged:
        pair, review = segment.pair, segment.review
        _print_texts(console, result.path, segment)
        for finding in review.findings:
            _print_message(console, finding)
            for fix in finding.suggestions:
                _print_offer(console, "fix: " if fix.preferred else "try: ", pair, fix)
        if fixes := review.preferred_fixes():
            _row(console, "fixed", _styled(pieces.fixed_pieces(pair, fixes), _RIGHT, False))
        _print(console, Text())


def print_question(
    path: str,
    segment: CheckedSegment,
    finding: Finding,
    offers: Sequence[Suggestion],
    console: Console,
) -> None:
    alone = replace(segment, review=replace(segment.review, findings=(finding,)))
    _print_texts(console, path, alone)
    _print_message(console, finding)
    for number, fix in enumerate(offers, 1):
        _print_offer(console, f"{number}: ", segment.pair, fix)
    _row(console, "fixed", _styled(pieces.fixed_pieces(segment.pair, offers[:1]), _RIGHT, False))


def _print_texts(console: Console, path: str, segment: CheckedSegment) -> None:
    place = Text(visible(f"{path}:{segment.line}"), "bold")
    details = visible(
        f"  segment {segment.id}, score {segment.review.score:.2f}, risk {segment.review.risk:.0%}"
    )
    _print(console, Text.assemble(place, (details, "dim")))
    _row(
        console,
        "source",
        _styled(pieces.source_pieces(segment.pair, segment.review.findings), "underline", False),
    )
    target = pieces.target_pieces(segment.pair, segment.review.findings)
    _row(console, "target", _styled(target, _WRONG, _lacks_colour(console)))


def _print_message(console: Console, finding: Finding) -> None:
    rule = rule_of(finding)
    details = (f" ({rule.name}, {finding.confidence:.0%})", "dim")
    label, style = (" error", "red") if rule.severity is Severity.ERROR else ("     !", "yellow")
    _row(console, label, Text.assemble(visible(finding.message), details), style)


def _print_offer(console: Console, label: str, pair: Pair, fix: Suggestion) -> None:
    old, new = map(visible, pieces.change(pair, fix))
    if old and new:
        offer = Text.assemble((old, "red"), " -> ", (new, _RIGHT))
    else:
        offer = Text.assemble("delete " if old else "insert ", (f'"{old or new}"', _RIGHT))
    _row(console, "", Text.assemble((label, "dim"), offer, (" (safe)" * fix.safe, "dim")))


def print_diff(
    result: FileResult, fixes: Mapping[str, Sequence[Suggestion]], console: Console
) -> None:
    """By segment rather than by line, since a whole job may be one line."""
    for segment in result.flagged:
        if segment.id in fixes:
            _print_change(console, result.path, segment, fixes[segment.id])


def _print_change(
    console: Console, path: str, segment: CheckedSegment, fixes: Sequence[Suggestion]
) -> None:
    pair = segment.pair
    removed = [fix for fix in fixes if fix.start < fix.end]
    console.print(Text(visible(f"@@ {path}:{segment.line} segment {segment.id} @@"), "cyan"))
    for sign, style, line in (
        ("  ", "dim", pieces.cut(pair.source, pair.source_tags, [])),
        ("- ", "red", pieces.target_pieces(pair, removed)),
        ("+ ", "green", pieces.fixed_pieces(pair, fixes)),
    ):
        console.print(Text.assemble(sign, _styled(line, "reverse", False), style=style))


def print_summary(run: Run, console: Console) -> None:
    results, unread, errors = run.results, run.unread, len(run.errors)
    summary = summarise(results)
    scope = f"Checked {counted(summary.checked, 'segment')} in {counted(summary.files, 'file')}"
    if not summary.checked:
        console.print("Nothing was checked.", style="bold red")
    elif summary.flagged:
        findings = counted(summary.findings.total(), "finding")
        counts = f"{summary.flagged:,} flagged, with {findings} ({breakdown(summary.findings)})"
        console.print(f"{scope}: {counts}.", style="bold")
        if summary.errors:
            console.print(f"Certainly broken: {counted(summary.errors, 'finding')}.", style="red")
    else:
        console.print(f"{scope}: no findings.", style="bold")
        console.print("That does not show that the translation is right: apeqe misses many errors.")
    if summary.by_rules_only:
        unseen = counted(summary.by_rules_only, "segment")
        console.print(f"No model saw {unseen}: only the rules ran there.", style="yellow")
    if summary.skipped:
        skipped = counted(summary.skipped.total(), "segment")
        console.print(f"Skipped {skipped}: {breakdown(summary.skipped)}.")
    for line in run.choices():
        console.print(line)
    print_unread(unread, console)
    console.print(Text(visible(memories_line(results))))
    if summary.safe_fixes:
        console.print(f"apeqe fix would apply {counted(summary.safe_fixes, 'safe fix')}.")
    if summary.guesses:
        guesses = counted(summary.guesses, "guess")
        console.print(f"apeqe fix --interactive would ask about {guesses}.")
    if errors:
        console.print(
            f"The check is incomplete: see {counted(errors, 'error')} above.", style="red"
        )


def print_unread(unread: Sequence[UnreadFile], console: Console) -> None:
    if unread:
        console.print(
            f"Not read, and so not checked: {counted(len(unread), 'file')}", style="yellow"
        )
        for line in unread_lines(unread):
            console.print(Text(f"  {visible(line)}"))


def _lacks_colour(console: Console) -> bool:
    return console.color_system is None or console.no_color


def _styled(line: Iterable[pieces.Piece], style: str, brackets: bool) -> Text:
    text = Text()
    for piece in line:
        inner = Text(style=style if piece.marked else "")
        for part in piece.parts:
            if isinstance(part, str):
                inner.append(visible(part))
            else:
                inner.append(visible(part.label), "cyan")
        if piece.marked and not piece.parts:
            inner.append("^")
        text.append(Text.assemble("[[", inner, "]]") if piece.marked and brackets else inner)
    return text


def _row(console: Console, label: str, text: Text, style: str = "dim") -> None:
    """On a terminal, long text wraps under itself. In a pipe, it stays one line."""
    width = max(20, console.width - _LABEL_WIDTH)
    for line in text.wrap(console, width, overflow="fold") if console.is_terminal else [text]:
        _print(console, Text.assemble((f"  {label}".ljust(_LABEL_WIDTH), style), line))
        label = ""


def _print(console: Console, line: Text) -> None:
    """Laying a line out costs more than checking its segment, and a pipe needs no layout."""
    console.print(line if console.color_system else Segments([Segment(line.plain + "\n")]))
