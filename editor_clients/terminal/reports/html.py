"""The report to send on: one page that runs no script and loads nothing."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from apeqe_core import __version__
from editor_clients.terminal.console import visible
from editor_clients.terminal.reports import pieces
from editor_clients.terminal.results import (
    FileResult,
    UnreadFile,
    breakdown,
    counted,
    summarise,
    unread_lines,
)

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def html_report(
    results: Sequence[FileResult], unread: Sequence[UnreadFile], notices: list[str]
) -> str:
    """Pure ASCII, so it arrives whole through a console or a pipe of any encoding."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    flagged = [(result, segment) for result in results for segment in result.flagged]
    page = environment.get_template("report.html.jinja").render(
        files=[(result, summarise([result])) for result in results],
        summary=summarise(results),
        flagged=sorted(flagged, key=lambda entry: -entry[1].review.risk),
        notices=notices,
        unread=unread_lines(unread),
        sensitivity=" and ".join(dict.fromkeys(result.sensitivity for result in results)),
        today=date.today().isoformat(),
        version=__version__,
        pieces=pieces,
        counted=counted,
        breakdown=breakdown,
    )
    page = _CONTROLS.sub(lambda match: visible(match[0]), page)
    return page.encode("ascii", "xmlcharrefreplace").decode("ascii") + "\n"
