"""`apeqe terms`."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from apeqe_core.consistency.extraction import find_terms
from apeqe_core.errors import ApeqeError
from apeqe_core.job_files import UnreadFile
from apeqe_core.pairs import Languages, Pair
from apeqe_core.windows import reachable
from apeqe_core.writing import write_whole
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.inputs import open_all
from editor_clients.terminal.options import Request
from editor_clients.terminal.results import counted


def export_terms(
    paths: Sequence[Path], output: Path | None, least: int, request: Request, terminal: Terminal
) -> None:
    if output and reachable(output).is_file() and reachable(output).stat().st_size:
        raise ApeqeError(f"{output} exists, and may be a glossary that was edited: name a new file")
    jobs = _pairs(paths, request, terminal)
    if not jobs:
        raise ApeqeError("no translations were found")
    source, *others = dict.fromkeys(source for source, _ in jobs)
    if others or (len(jobs) > 1 and not all(map(all, jobs))):
        raise ApeqeError("the files have several source languages, or unknown ones")
    rows: dict[str, dict[str, object]] = {}
    for languages, pairs in jobs.items():
        for term in find_terms(pairs, languages, least):
            row = {source or "source": term.source, "note": f"in about {term.segments} segments"}
            rows.setdefault(term.source.lower(), {**row})[_column(languages)] = term.target
    table = io.StringIO()
    writer = csv.DictWriter(
        table, [source or "source", *map(_column, jobs), "note"], lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(rows.values())
    if output:
        write_whole(output, table.getvalue().encode("utf-8-sig"))
    else:
        terminal.write(table.getvalue())
    terminal.tell(f"Found {counted(len(rows), 'likely term')}. Read them before you use them.")


def _pairs(
    paths: Sequence[Path], request: Request, terminal: Terminal
) -> dict[Languages, list[Pair]]:
    jobs: dict[Languages, list[Pair]] = {}
    for found in open_all(paths, request, terminal):
        for segment in () if isinstance(found, UnreadFile) else found[0].document.segments:
            if segment.is_checked(include_all=True):
                jobs.setdefault(segment.pair.languages, []).append(segment.pair)
    return jobs


def _column(languages: Languages) -> str:
    source, target = languages
    return target if target and source and target != source else "target"
