"""SARIF 2.1.0, which code scanning services and editors read."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from apeqe_core import __version__
from apeqe_core.baseline import fingerprint
from apeqe_core.rules.rule import Rule
from editor_clients.terminal.results import Entry, Run, entries, from_here

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def sarif_report(run: Run) -> str:
    found = entries(run.results)
    rules = list(dict.fromkeys(entry.rule for entry in found))
    notices = [("error", text) for text in run.errors] + [("warning", t) for t in run.warnings]
    invocation = {
        "executionSuccessful": not run.errors,
        "toolExecutionNotifications": [
            {"level": level, "message": _message(text)} for level, text in notices
        ],
    }
    driver = {"name": "apeqe", "version": __version__, "rules": list(map(_rule, rules))}
    only = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": list(_results(found, rules)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [only]}) + "\n"


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.name,
        "shortDescription": _message(rule.finds),
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [rule.kind]},
    }


def _results(found: list[Entry], rules: list[Rule]) -> Iterator[dict[str, object]]:
    indexes = {rule.name: index for index, rule in enumerate(rules)}
    uris = {path: _uri(path) for path in {entry.file.path for entry in found}}
    seen: Counter[tuple[str, str]] = Counter()
    for file, segment, finding, rule in found:
        mark = fingerprint(segment.pair, finding)
        seen[file.path, mark] += 1
        place = {
            "artifactLocation": {"uri": uris[file.path]},
            "region": {"startLine": segment.line_of(finding)},
        }
        yield {
            "ruleId": rule.name,
            "ruleIndex": indexes[rule.name],
            "level": rule.severity,
            "message": _message(finding.message),
            "locations": [{"physicalLocation": place, "logicalLocations": [{"name": segment.id}]}],
            "partialFingerprints": {"apeqe/v1": f"{mark}:{seen[file.path, mark]}"},
            "rank": round(100 * segment.review.risk, 1),
        }


def _message(text: str) -> dict[str, str]:
    """Single braces would make a placeholder, and `[...](...)` a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _uri(path: str) -> str:
    near = from_here(path)
    return Path(near).as_uri() if Path(near).is_absolute() else quote(os.fsencode(near))
