"""Workflow commands, which GitHub Actions shows as annotations on the changed lines."""

from editor_clients.terminal.console import visible
from editor_clients.terminal.results import Run, entries, from_here, worst_first

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def github_report(run: Run) -> str:
    """Worst first, as GitHub shows only the first few."""
    paths = {each.path: from_here(each.path).translate(_IN_PROPERTY) for each in run.results}
    lines = [f"::error title=apeqe::{_escaped(message)}" for message in run.errors]
    for file, segment, finding, rule in worst_first(entries(run.results)):
        place = f"file={paths[file.path]},line={segment.line_of(finding)}"
        message = _escaped(f"{finding.message} (segment {segment.id})")
        lines.append(f"::{rule.severity} {place},title=apeqe {rule.name}::{message}")
    return "".join(f"{line}\n" for line in lines)


def _escaped(message: str) -> str:
    return visible(message.translate(_IN_MESSAGE))
