"""Deque's accessibility checks, with all the rules that are on by default."""

from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "editor_clients/web/node_modules/axe-core/axe.min.js"
VIOLATIONS = """axe.run({resultTypes: ["violations"]}).then(({violations}) => violations.flatMap(
    ({id, nodes}) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`)))"""


def expect_accessible(page) -> None:
    if not page.evaluate("'axe' in window"):
        page.evaluate(SCRIPT.read_text("utf-8"))
    found = page.evaluate(VIOLATIONS)
    assert not found, "\n".join(found)
