"""What the page shows of a job, in the form that a report is written from."""

from collections.abc import Callable
from typing import NamedTuple

from apeqe_core.findings import Review
from apeqe_core.formats import Document, Segment
from apeqe_core.job_files import UnreadFile
from apeqe_core.settings import Settings
from lsp_server.bilingual.job_view import JobView
from lsp_server.bilingual.part import Part
from lsp_server.checking.checks import Stage
from lsp_server.checking.status import State

_UNDER_WAY = (State.CHECKING, State.LOADING, State.DOWNLOADING)


class ShownSegment(NamedTuple):
    segment: Segment
    """With its unsaved text."""
    number: int
    offset: int
    """In its document."""
    review: Review | None
    """None if it is not checked."""
    model: str | None


class ShownFile(NamedTuple):
    name: str
    document: Document
    settings: Settings
    segments: list[ShownSegment]


class ShownJob(NamedTuple):
    files: list[ShownFile]
    unread: list[UnreadFile]
    warnings: list[str]


WriteReport = Callable[[ShownJob, str], bytes]
"""In the format `html` or `xlsx`."""


def shown_job(view: JobView) -> ShownJob:
    job, files = view.job, []
    for part, copy in view.copies.items():
        document = part.drafts.document
        segments = [_shown(part, each, n) for n, each in enumerate(document.segments, 1)]
        files.append(
            ShownFile(job.name_of(copy.file.path), document, part.project.settings, segments)
        )
    warnings = list(dict.fromkeys(line for each in view.projects for line in each.problems))
    if view.status.state in _UNDER_WAY or not view.is_loaded:
        warnings.append("The check had not finished when this report was made.")
    if any(part.drafts.by_id for part in view.copies):
        warnings.append("The report includes changes that had not been saved.")
    if job.is_watched:
        warnings.append("Where the job's own tool has a whole number for a segment, that is given.")
    unread = [UnreadFile(each.name, each.reason) for each in view.unread_files()]
    return ShownJob(files, unread, warnings)


def _shown(part: Part, segment: Segment, number: int) -> ShownSegment:
    if part.seat.is_watched and (own := part.numbering.number(segment)).isdecimal():
        number = int(own)
    check = part.check(segment)
    bundle = check.request.slot.bundle if check and check.shown.stage > Stage.RULES else None
    review, model = check.shown.review if check else None, bundle.name if bundle else None
    return ShownSegment(part.shown(segment), number, segment.extent.start, review, model)
