"""Teaches a memory, and reads its advice as texts."""

import sqlite3
from contextlib import closing

from apeqe_core.memory import open_memory
from apeqe_core.project import project_settings
from apeqe_core.spans import apply_edits
from tests.scripted import pair, review_of

DRIVE = ("Select the drive.", "Wählen Sie die Fahrt.", "Wählen Sie das Laufwerk.")
DRIVES = [
    ("Drive not found", "Fahrt nicht gefunden", "Laufwerk nicht gefunden"),
    ("Format drive", "Fahrt formatieren", "Laufwerk formatieren"),
    ("Mount as drive", "Einbinden als Fahrt", "Einbinden als Laufwerk"),
]


def memory_of(path):
    """The one that a file or a folder has when no flag names one."""
    return open_memory(project_settings(path))


def teach(memory, *triples):
    for source, mt, target in triples:
        memory.learn(pair(source, mt), pair(source, target).target)


def advice(memory, source, target, reviewer=None, place="", **fields):
    checked = pair(source, target, **fields)
    return memory.advise(checked, review_of(checked, reviewer), place)


def offered(memory, source, target, reviewer=None, **fields):
    """The target after each suggestion, best first. A preferred one starts with `!`."""
    plain = pair(source, target).target
    return [
        "!" * fix.preferred + apply_edits(plain, [fix])
        for finding in advice(memory, source, target, reviewer, **fields).findings
        for fix in finding.suggestions
    ]


def counts(memory):
    """All rows but those that depend on the order of learning."""
    tables = ["languages", "contexts", "corrections", "edits", "offers", "dismissals"]
    with closing(sqlite3.connect(memory.path)) as database:
        found = {table: database.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
        found["confirmations"] = database.execute(
            "SELECT confirmations.key, lessons.key FROM confirmations "
            "LEFT JOIN lessons ON id = lesson"
        ).fetchall()
        found["examples"] = database.execute(
            "SELECT correction, key, message, start FROM examples LEFT JOIN lessons ON id = lesson"
        ).fetchall()
    return {table: sorted(rows) for table, rows in found.items() if rows}
