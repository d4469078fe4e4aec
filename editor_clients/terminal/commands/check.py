"""`apeqe check`."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from apeqe_core.baseline import Baseline, write_baseline
from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document, OpenedFile
from apeqe_core.heap import lasting_objects
from apeqe_core.job_files import UnreadFile
from apeqe_core.project import find_project_file
from apeqe_core.settings import Settings
from apeqe_core.writing import write_whole
from editor_clients.terminal.checking import TerminalObserver, check_file, why_nothing_was_checked
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.exits import Exit
from editor_clients.terminal.inputs import open_all
from editor_clients.terminal.options import Request
from editor_clients.terminal.outputs import check_output
from editor_clients.terminal.reports.github import github_report
from editor_clients.terminal.reports.html import html_report
from editor_clients.terminal.reports.json import json_report
from editor_clients.terminal.reports.sarif import sarif_report
from editor_clients.terminal.reports.text import (
    print_findings,
    print_summary,
    print_unread,
    text_report,
)
from editor_clients.terminal.results import FileResult, Run, counted, entries

_PROBLEMS_TOLD = 5
_OBJECTS_PER_COLLECTION = 200_000
"""A job is many objects and little garbage."""
_TEXT_REPORTS: dict[str, Callable[[Run], str]] = {
    "text": text_report,
    "json": json_report,
    "html": html_report,
    "sarif": sarif_report,
    "github": github_report,
}

Input = tuple[OpenedFile, Settings]


@dataclass(frozen=True, slots=True)
class CheckOptions:
    format: str | None
    output: Path | None
    write_baseline: Path | None
    skip_others: bool

    @property
    def report(self) -> str:
        suffix = self.output.suffix.lower().lstrip(".") if self.output else ""
        return self.format or (suffix if suffix in (*_TEXT_REPORTS, "xlsx") else "text")


def check_files(
    paths: Sequence[Path], request: Request, options: CheckOptions, terminal: Terminal
) -> Exit:
    if request.source and (len(paths) > 1 or paths[0].is_dir()):
        raise ApeqeError("--source goes with exactly one file, its translation")
    if options.report == "xlsx" and not options.output:
        raise ApeqeError("--format xlsx needs --output FILE")
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    with lasting_objects():
        found = list(open_all(paths, request, terminal, options.skip_others))
    inputs = [each for each in found if not isinstance(each, UnreadFile)]
    unread = [each for each in found if isinstance(each, UnreadFile)]
    if options.output:
        files = (file for opened, settings in inputs for file in (opened.path, *settings.files))
        others = filter(None, [request.source, options.write_baseline])
        check_output(options.output, [*paths, *files, *others])
    is_shown = options.report == "text" and not (options.output or options.write_baseline)
    run = Run([], unread, terminal.errors, terminal.warnings)
    for result in _results(inputs, options, terminal):
        run.results.append(result)
        if is_shown:
            print_findings(result, terminal.out)
    if not (run.results or terminal.errors or options.skip_others):
        terminal.error("nothing was checked: no bilingual files were found")
    _write_report(run, options, terminal)
    if run.results:
        print_summary(run, terminal.out if options.report == "text" else terminal.err)
    elif options.skip_others or any(map(os.path.isdir, paths)):
        print_unread(unread, terminal.err)
    if not (options.skip_others or any(result.checked for result in run.results)):
        return Exit.ERROR
    if options.write_baseline:
        return _write_baseline(run, options.write_baseline, terminal)
    return Exit.FINDINGS if any(result.fails for result in run.results) else Exit.OK


def _results(
    inputs: list[Input], options: CheckOptions, terminal: Terminal
) -> Iterator[FileResult]:
    """The files of one project are one job, whose segments are compared with each other."""
    if options.write_baseline:
        inputs = [(opened, replace(settings, baseline=())) for opened, settings in inputs]
    baselines = {path: Baseline(path) for path in {p for _, s in inputs for p in s.baseline}}
    observer = TerminalObserver(terminal)
    projects = [find_project_file(opened.path) for opened, _ in inputs]
    members: dict[Path | None, list[OpenedFile]] = {}
    for project, (opened, _) in zip(projects, inputs, strict=True):
        members.setdefault(project, []).append(opened)
    compared = {}
    for project, (opened, settings) in zip(projects, inputs, strict=True):
        checker = observer.checker(settings)
        if project not in compared:
            with lasting_objects():
                compared[project] = checker.compare(members[project])
        _tell_problems(opened.document, terminal)
        known = [baselines[path] for path in settings.baseline]
        result = check_file(checker, opened, job=compared[project], baselines=known)
        if not (result.checked or opened.document.problems):
            terminal.warn(why_nothing_was_checked(result))
        yield result


def _write_report(run: Run, options: CheckOptions, terminal: Terminal) -> None:
    if options.output is None:
        if options.report != "text":
            terminal.write(_TEXT_REPORTS[options.report](run))
    elif options.report == "xlsx":
        from editor_clients.terminal.reports.xlsx import xlsx_report

        write_whole(options.output, xlsx_report(run))
    else:
        write_whole(options.output, _TEXT_REPORTS[options.report](run).encode("utf-8", "replace"))


def _write_baseline(run: Run, path: Path, terminal: Terminal) -> Exit:
    if terminal.errors:
        raise ApeqeError(f"{path}: not written, as the check is incomplete")
    found = {
        Path(result.path): [(each.segment.pair, each.finding) for each in entries([result])]
        for result in run.results
    }
    write_baseline(path, found)
    terminal.tell(f"Wrote {counted(sum(map(len, found.values())), 'finding')} to {path}.")
    return Exit.OK


def _tell_problems(document: Document, terminal: Terminal) -> None:
    for problem in document.problems[:_PROBLEMS_TOLD]:
        terminal.error(document.describe(problem))
    if more := len(document.problems[_PROBLEMS_TOLD:]):
        terminal.error(f"{document.name}: and {counted(more, 'more unreadable place')}")
