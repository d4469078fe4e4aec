"""`apeqe rules`."""

from pathlib import Path

from apeqe_core.project import preferences_file
from apeqe_core.rules.registry import RULES
from apeqe_core.rules.selection import enabled_rules
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.options import Request


def list_rules(path: Path, request: Request, terminal: Terminal) -> None:
    settings = request.settings_for(path)
    enabled = enabled_rules(settings.select, settings.ignore)
    rules = sorted(RULES.values(), key=lambda rule: rule.kind)
    rows = [("Rule", "Kind", "Severity", "On", "Finds")] + [
        (r.name, r.kind, r.severity, "yes" if r.name in enabled else "no", r.finds) for r in rules
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        terminal.say("  ".join(map(str.ljust, row, widths)).rstrip())
    if (file := preferences_file(path)) and file.exists():
        terminal.say(f"The settings are in {file}")
