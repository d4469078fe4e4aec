"""The core's checker, with the terminal to tell of its progress and troubles."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import PurePath

from rich.progress import MofNCompleteColumn

from apeqe_core.baseline import Baseline
from apeqe_core.checker import Checker, JobFindings
from apeqe_core.errors import ApeqeError
from apeqe_core.formats import OpenedFile
from apeqe_core.models import Bundle
from apeqe_core.models.downloads import Progress
from apeqe_core.observer import Observer
from apeqe_core.pairs import Languages
from apeqe_core.resources import Resources
from apeqe_core.settings import Settings
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.progress import download_with_progress, progress_bar
from editor_clients.terminal.results import CheckedSegment, FileResult


class TerminalObserver(Observer):
    """For one run, whose files share their models and memories."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._resources = Resources()
        self._checkers: dict[Settings, Checker] = {}

    def checker(self, settings: Settings) -> Checker:
        if settings not in self._checkers:
            self._checkers[settings] = Checker(settings, self._resources, self)
        return self._checkers[settings]

    def fail(self, error: ApeqeError) -> None:
        self._terminal.error(str(error))

    def warn(self, message: str) -> None:
        self._terminal.warn(message)

    def lack_model(self, message: str, languages: Languages) -> None:
        sides = zip(("--source-lang", "--target-lang"), languages, strict=True)
        flags = " and ".join(flag for flag, language in sides if not language)
        self.warn(f"{message} (use {flags})" if flags else message)

    @contextmanager
    def loading(self, bundle: Bundle) -> Iterator[None]:
        download_with_progress(self._terminal, bundle)
        with progress_bar(self._terminal, f"Loading {bundle.name}"):
            yield

    def checking(self, name: str) -> AbstractContextManager[Progress]:
        return progress_bar(self._terminal, PurePath(name).name, MofNCompleteColumn())


def check_file(
    checker: Checker,
    opened: OpenedFile,
    with_model: bool = True,
    job: JobFindings | None = None,
    baselines: Sequence[Baseline] = (),
) -> FileResult:
    document, locate = opened.document, opened.document.locator()
    found = {segment.id: result for segment, result in checker.check_file(opened, with_model, job)}
    checked, skipped, known = [], {}, 0
    for number, segment in enumerate(document.segments, 1):
        if segment.id not in found:
            skipped[segment.id] = str(segment.skip_reason)
            continue
        review, model = found[segment.id]
        for baseline in baselines:
            review = baseline.new_in(opened.path, segment.pair, review)
        known += len(found[segment.id].review.findings) - len(review.findings)
        places = {
            f.start: locate(document.file_span(segment, f).start).line for f in review.findings
        }
        where = segment.id, number, locate(segment.extent.start).line
        checked.append(CheckedSegment(*where, segment.pair, review, model, places))
    languages = document.source_lang, document.target_lang
    return FileResult(str(opened.path), *languages, checker.settings, checked, skipped, known)


def why_nothing_was_checked(result: FileResult) -> str:
    if not result.skipped:
        return f"{result.path}: nothing was checked: it has no segments"
    reasons = sorted(set(result.skipped.values()))
    optional = [reason for reason in reasons if reason in ("locked", "signed-off")]
    hint = f" (--all checks {' and '.join(optional)} ones)" if optional else ""
    return f"{result.path}: nothing was checked: every segment is {' or '.join(reasons)}{hint}"
