"""`apeqe fix`."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from rich.text import Text

from apeqe_core.errors import ApeqeError
from apeqe_core.findings import Review, Suggestion
from apeqe_core.formats import Document, EditError, OpenedFile, Segment, save_file
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.settings import Settings
from editor_clients.terminal.checking import TerminalObserver, check_file, why_nothing_was_checked
from editor_clients.terminal.console import Terminal, visible
from editor_clients.terminal.exits import Exit
from editor_clients.terminal.inputs import open_requested
from editor_clients.terminal.options import Request
from editor_clients.terminal.questions import ask_about_fixes
from editor_clients.terminal.reports.text import print_diff
from editor_clients.terminal.results import FileResult, counted, memories_line, summarise

Fixes = dict[str, list[Suggestion]]
"""By segment id."""


@dataclass(frozen=True, slots=True)
class FixOptions:
    output: Path | None
    diff: bool
    unsafe: bool
    interactive: bool

    @property
    def wants_guesses(self) -> bool:
        return self.unsafe or self.interactive


def fix_file(path: Path, request: Request, options: FixOptions, terminal: Terminal) -> Exit:
    output = options.output
    if output and request.source and os.path.realpath(output) == os.path.realpath(request.source):
        raise ApeqeError(f"{output} is the source text, and is not overwritten")
    settings = replace(request.settings_for(path), no_suggestions=False)
    opened = _opened_for_writing(path, request, settings, terminal)
    document = opened.document
    checker = TerminalObserver(terminal).checker(settings)
    # No fix of a model's is safe, so without guesses none is loaded.
    result = check_file(checker, opened, with_model=options.wants_guesses)
    if not checker.is_complete:
        # Without them, a fix might replace an approved term, or make a dismissed change.
        terminal.err.print("Nothing was written.")
        return Exit.ERROR
    if not result.checked:
        raise ApeqeError(why_nothing_was_checked(result))
    if options.interactive:
        chosen = ask_about_fixes(result, terminal)
    else:
        choose = Review.preferred_fixes if options.unsafe else Review.safe_fixes
        chosen = {segment.id: choose(segment.review) for segment in result.flagged}
    fixes = _writable(document, chosen, terminal)
    fixed = document.with_fixes(fixes, unconfirm=fixes if options.unsafe else ())
    outcome = "Nothing was written."
    if output or (fixes and not options.diff):
        outcome = _save(opened, fixed, output)
    print_diff(result, fixes, terminal.out)
    made = f"{counted(sum(map(len, fixes.values())), 'fix')} in {counted(len(fixes), 'segment')}"
    lines = [f"{made}. {outcome}", *_unconfirmed(document, fixed), *_left(result, fixes, options)]
    for line in [*lines, memories_line([result])]:
        (terminal.err if options.diff else terminal.out).print(Text(visible(line)))
    return Exit.OK


def _opened_for_writing(
    path: Path, request: Request, settings: Settings, terminal: Terminal
) -> OpenedFile:
    if settings.model:
        open_bundle(settings.model)  # A mistyped name must not lead to a changed file.
    opened = open_requested(path, request, settings, terminal)
    document = opened.document
    if document.problems:
        raise ApeqeError(f"{document.describe(document.problems[0])}; nothing was fixed")
    if document.write_refusal:
        raise ApeqeError(f"{path}: nothing was fixed: {document.write_refusal}")
    return opened


def _writable(document: Document, chosen: Fixes, terminal: Terminal) -> Fixes:
    """One that the file cannot hold is named, and does not stop the others."""
    fixes: Fixes = {}
    for segment_id, wanted in chosen.items():
        segment = document.segment(segment_id)
        assert segment is not None
        if wanted and not _refusal(document, segment, wanted):
            fixes[segment_id] = wanted
            continue
        for fix in wanted:
            together = [*fixes.get(segment_id, []), fix]
            if error := _refusal(document, segment, together):
                terminal.error(f"{document.name}: segment {segment_id}: a fix was refused: {error}")
            else:
                fixes[segment_id] = together
    return fixes


def _refusal(document: Document, segment: Segment, fixes: list[Suggestion]) -> str | None:
    try:
        document.file_edits(segment, fixes)
    except EditError as error:
        return str(error)
    return None


def _save(opened: OpenedFile, fixed: Document, output: Path | None) -> str:
    saved = save_file(opened, fixed, output)
    backup = f"; what it replaced is in {saved.backup}" if saved.backup else ""
    return f"Wrote {saved.path}{backup}."


def _unconfirmed(before: Document, after: Document) -> list[str]:
    pairs = zip(before.segments, after.segments, strict=True)
    count = sum(bool(old.confirmed and not new.confirmed) for old, new in pairs)
    return [f"No longer confirmed, for you to review: {counted(count, 'segment')}."] * bool(count)


def _left(result: FileResult, fixes: Fixes, options: FixOptions) -> list[str]:
    summary = summarise([result])
    left = summary.findings.total() - sum(map(len, fixes.values()))
    lines = [f"{counted(left, 'finding')} left for you: see apeqe check."] if left else []
    if not options.wants_guesses:
        lines.append(
            "Only safe fixes were looked for, and no model saw the text. "
            "--interactive asks about the guesses too, and --unsafe-fixes applies them."
        )
    elif summary.by_rules_only:
        lines.append(f"No model saw {counted(summary.by_rules_only, 'segment')}.")
    return lines
