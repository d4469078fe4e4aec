"""`apeqe fix`."""

import os
from pathlib import Path

from rich.text import Text

from apeqe_core.errors import ApeqeError
from apeqe_core.findings import Suggestion
from apeqe_core.formats import Document, EditError, save_file
from apeqe_core.models.catalogue import open_bundle
from editor_clients.terminal.checking import FileChecker, why_nothing_was_checked
from editor_clients.terminal.console import Terminal, visible
from editor_clients.terminal.exits import Exit
from editor_clients.terminal.inputs import open_requested
from editor_clients.terminal.options import Request
from editor_clients.terminal.reports.text import print_diff
from editor_clients.terminal.results import FileResult, counted, summarise


def fix_file(
    path: Path, request: Request, output: Path | None, diff: bool, terminal: Terminal
) -> Exit:
    if output and request.source and os.path.realpath(output) == os.path.realpath(request.source):
        raise ApeqeError(f"{output} is the source text, and is not overwritten")
    settings = request.settings_for(path)
    if settings.model:
        open_bundle(settings.model)  # A mistyped name must not lead to a changed file.
    opened = open_requested(path, request, settings, terminal)
    document = opened.document
    if document.problems:
        raise ApeqeError(f"{document.describe(document.problems[0])}; nothing was fixed")
    checker = FileChecker(terminal)
    result = checker.check(opened, settings)
    if not checker.knowledge.is_complete:
        # Without them, a fix might replace an approved term, or make a dismissed change.
        terminal.err.print("Nothing was written.")
        return Exit.ERROR
    if not result.checked:
        raise ApeqeError(why_nothing_was_checked(result))
    fixes = _writable_fixes(document, result, terminal)
    fixed = document.with_fixes(fixes) if fixes else document
    if output or (fixes and not diff):
        saved = save_file(opened, fixed, output)
        backup = f"; the original is in {saved.backup}" if saved.backup else ""
        outcome = f"Wrote {saved.path}{backup}."
    else:
        outcome = "Nothing was written."
    if diff:
        print_diff(result, fixes, terminal.out)
    made = sum(map(len, fixes.values()))
    left = summarise([result]).findings.total() - made
    counts = f"{counted(made, 'fix')} in {counted(len(fixes), 'segment')}"
    rest = f" {counted(left, 'finding')} left for you: see apeqe check." if left else ""
    console = terminal.err if diff else terminal.out
    console.print(Text(visible(f"{counts}. {outcome}{rest}")))
    return Exit.OK


def _writable_fixes(
    document: Document, result: FileResult, terminal: Terminal
) -> dict[str, list[Suggestion]]:
    """By segment id. One that the file cannot hold is named, and does not stop the others."""
    fixes: dict[str, list[Suggestion]] = {}
    for checked in result.flagged:
        segment = document.segment(checked.id)
        assert segment is not None
        for fix in checked.review.preferred_fixes():
            together = [*fixes.get(segment.id, []), fix]
            try:
                document.file_edits(segment, together)
                fixes[segment.id] = together
            except EditError as error:
                terminal.error(f"{result.path}: segment {segment.id}: a fix was refused: {error}")
    return fixes
