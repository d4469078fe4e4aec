"""The report to send on: one page that runs no script and loads nothing."""

import re
from datetime import date
from pathlib import Path

from apeqe_core import __version__
from apeqe_core.rules.rule import Rule, Severity
from editor_clients.terminal.console import visible
from editor_clients.terminal.reports import pieces
from editor_clients.terminal.results import (
    Entry,
    Run,
    breakdown,
    counted,
    entries,
    summarise,
    unread_lines,
    worst_first,
)

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def html_report(run: Run) -> str:
    """Pure ASCII, so it arrives whole through a console or a pipe of any encoding."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    results = run.results
    groups: dict[Severity, dict[Rule, list[list[Entry]]]] = {}
    for entry in worst_first(entries(results)):
        cards = groups.setdefault(entry.rule.severity, {}).setdefault(entry.rule, [])
        if cards and cards[-1][0].segment is entry.segment:
            cards[-1].append(entry)
        else:
            cards.append([entry])
    page = environment.get_template("report.html.jinja").render(
        files=[(result, summarise([result])) for result in results],
        summary=summarise(results),
        groups=groups,
        notices=[*run.errors, *run.warnings, *run.choices()],
        unread=unread_lines(run.unread),
        sensitivity=" and ".join(dict.fromkeys(result.settings.sensitivity for result in results)),
        today=date.today().isoformat(),
        version=__version__,
        pieces=pieces,
        counted=counted,
        breakdown=breakdown,
    )
    page = _CONTROLS.sub(lambda match: visible(match[0]), page)
    return page.encode("ascii", "xmlcharrefreplace").decode("ascii") + "\n"
