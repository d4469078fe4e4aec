"""`apeqe learn`."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from rich.progress import MofNCompleteColumn

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import PAIRED_FORMATS, locate_source
from apeqe_core.memory.past_jobs import PastJob, compare_files
from apeqe_core.memory.tables import read_table
from apeqe_core.project import usual_memory
from apeqe_core.settings import Settings
from editor_clients.terminal.commands.memory import required_memory
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.inputs import open_requested, read_options
from editor_clients.terminal.options import Request
from editor_clients.terminal.progress import progress_bar
from editor_clients.terminal.results import breakdown, counted


def learn_file(path: Path, mt_path: Path | None, request: Request, terminal: Terminal) -> None:
    settings = request.settings_for(path)
    memory = required_memory(settings)
    job = _read(path, mt_path, request, settings, terminal)
    for note in job.notes:
        terminal.warn(f"{path}: {note}")
    passed_over = breakdown(Counter(job.passed_over))
    if not job.post_edits:
        raise ApeqeError(f"{path}: nothing was learnt: {passed_over or 'it has no segments'}")
    if not all(pair.source_lang and pair.target_lang for pair, _ in job.post_edits):
        terminal.warn(
            f"{path}: does not name its languages, so what it teaches is offered only in "
            "files that name none either (use --source-lang and --target-lang)"
        )
    if memory.name == usual_memory(path) and usual_memory(path.parent) is None:
        terminal.warn(
            f"{path}: lies where any client's files land, so what it teaches serves no other file "
            "(move it to its job's folder, or name a memory with --memory)"
        )
    with progress_bar(terminal, path.name, MofNCompleteColumn()) as advance:
        memory.learn_all(job.post_edits, advance)
    corrected = sum(pair.target != target for pair, target in job.post_edits)
    terminal.say(
        f"Learnt {counted(len(job.post_edits), 'segment')} into the memory {memory.name}: "
        f"{corrected:,} corrected, {len(job.post_edits) - corrected:,} confirmed."
    )
    if passed_over:
        terminal.say(f"Passed over {counted(len(job.passed_over), 'segment')}: {passed_over}.")


def _read(
    path: Path, mt_path: Path | None, request: Request, settings: Settings, terminal: Terminal
) -> PastJob:
    if mt_path is None:
        if request.source:
            raise ApeqeError("--source goes with --from, which names the MT")
        return read_table(path, read_options(request, settings))
    if os.path.realpath(mt_path) == os.path.realpath(path):
        raise ApeqeError("--from must name the file as it was before post-editing, not FILE itself")
    final = open_requested(path, request, settings, terminal)
    if request.source is None and path.suffix.lower() in PAIRED_FORMATS:
        # A copy of the MT seldom lies where its source would be found.
        location = locate_source(path, read_options(request, settings))
        request = replace(request, source=next(iter(location.files), None) if location else None)
    return compare_files(
        open_requested(mt_path, request, settings, terminal).document, final.document
    )
