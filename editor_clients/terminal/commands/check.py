"""`apeqe check`."""

import os
from collections.abc import Sequence
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document
from editor_clients.terminal.checking import TerminalObserver, check_file, why_nothing_was_checked
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.exits import Exit
from editor_clients.terminal.inputs import open_all
from editor_clients.terminal.options import Request
from editor_clients.terminal.reports.html import html_report
from editor_clients.terminal.reports.json import json_report
from editor_clients.terminal.reports.text import print_findings, print_summary, print_unread
from editor_clients.terminal.results import FileResult, UnreadFile, counted, summarise

_PROBLEMS_TOLD = 5


def check_files(paths: Sequence[Path], request: Request, report: str, terminal: Terminal) -> Exit:
    if request.source and (len(paths) > 1 or paths[0].is_dir()):
        raise ApeqeError("--source goes with exactly one file, its translation")
    observer = TerminalObserver(terminal)
    results: list[FileResult] = []
    unread: list[UnreadFile] = []
    for found in open_all(paths, request, terminal):
        if isinstance(found, UnreadFile):
            unread.append(found)
            continue
        opened, settings = found
        _tell_problems(opened.document, terminal)
        result = check_file(observer.checker(settings), opened)
        results.append(result)
        if not (result.checked or opened.document.problems):
            terminal.warn(why_nothing_was_checked(result))
        if report == "text":
            print_findings(result, terminal.out)
    summary = summarise(results)
    if not (results or terminal.errors):
        terminal.error("nothing was checked: no bilingual files were found")
    if report == "json":
        terminal.write(json_report(results, unread, terminal.errors, terminal.warnings))
    elif report == "html":
        notices = [*terminal.errors, *terminal.warnings]
        terminal.write(html_report(results, unread, notices))
    console = terminal.out if report == "text" else terminal.err
    if results:
        print_summary(results, unread, len(terminal.errors), console)
    elif any(map(os.path.isdir, paths)):
        print_unread(unread, terminal.err)
    if not summary.checked:
        return Exit.ERROR
    return Exit.FINDINGS if summary.flagged else Exit.OK


def _tell_problems(document: Document, terminal: Terminal) -> None:
    for problem in document.problems[:_PROBLEMS_TOLD]:
        terminal.error(document.describe(problem))
    if more := len(document.problems[_PROBLEMS_TOLD:]):
        terminal.error(f"{document.name}: and {counted(more, 'more unreadable place')}")
