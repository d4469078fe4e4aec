"""`apeqe edit`. The page's reports are those of `apeqe check`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from apeqe_core.errors import ApeqeError
from editor_clients.web.launch import Start, start_workbench

if TYPE_CHECKING:
    from editor_clients.terminal.results import FileResult
    from lsp_server.workbench.report import ShownFile, ShownJob


def edit_job(start: Start) -> None:
    if start.source and (start.job is None or start.job.is_dir()):
        raise ApeqeError("--source goes with exactly one file, its translation")
    if start.watch and start.job is None:
        raise ApeqeError("--watch needs a file or a folder")
    start_workbench(start, _write_report)


def _write_report(job: ShownJob, kind: str) -> bytes:
    from editor_clients.terminal.reports.html import html_report
    from editor_clients.terminal.reports.xlsx import xlsx_report
    from editor_clients.terminal.results import Run

    run = Run(list(map(_result, job.files)), job.unread, [], job.warnings)
    return xlsx_report(run) if kind == "xlsx" else html_report(run).encode()


def _result(file: ShownFile) -> FileResult:
    from editor_clients.terminal.results import CheckedSegment, FileResult

    document, locate = file.document, file.document.locator()
    checked, skipped = [], {}
    for segment, number, offset, review, model in file.segments:
        if review is None:
            skipped[segment.id] = str(segment.skip_reason or "not checked yet")
            continue
        line = locate(offset).line
        lines = {finding.start: line for finding in review.findings}
        checked.append(CheckedSegment(segment.id, number, line, segment.pair, review, model, lines))
    languages = document.source_lang, document.target_lang
    return FileResult(file.name, *languages, file.settings, checked, skipped, known=0)
