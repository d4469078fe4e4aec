"""Writes the table of rules in docs/checks.md from the registry."""

import re
from pathlib import Path

from apeqe_core.rules.registry import RULES
from apeqe_core.rules.rule import Rule

PAGE = Path(__file__).parents[1] / "docs" / "checks.md"
_HEAD = "| Rule | Kind | Severity | Finds | Fix |\n|---|---|---|---|---|\n"


def _severity(rule: Rule) -> str:
    return rule.severity if rule.is_default else f"{rule.severity}, off by default"


def with_rules(page: str) -> str:
    rows = "".join(
        f"| `{rule.name}` | {rule.kind} | {_severity(rule)} | {rule.finds} | {rule.fix} |\n"
        for rule in RULES.values()
    )
    before, _, after = page.partition(_HEAD)
    return before + _HEAD + rows + re.sub(r"\A(?:\|.*\n)*", "", after)


if __name__ == "__main__":
    PAGE.write_text(with_rules(PAGE.read_text("utf-8")), "utf-8")
