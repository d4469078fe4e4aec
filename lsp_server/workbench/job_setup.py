"""A job's languages, columns, glossaries, reference memories and client, as the page sets them."""

import contextlib
import os
import re
from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path

from apeqe_core.consistency import Reference
from apeqe_core.errors import ApeqeError
from apeqe_core.formats import FormatError
from apeqe_core.formats.previews import preview_tables
from apeqe_core.glossary import load_glossary
from apeqe_core.memory import memory_names
from apeqe_core.preferences import choices_file, choose
from apeqe_core.project import usual_memory
from apeqe_core.settings import Settings, setting_name
from lsp_server.bilingual.shared_job import SharedJob
from lsp_server.workbench.browsing import shown_path
from lsp_server.workbench.messages import Columns, Setup, Sheet

_CHOICES = ("source_lang", "target_lang", "only_lang", "columns", "glossary", "tm", "memory")
_UNNAMED = re.compile(r".*-[0-9a-f]{8}")
"""The memory of a folder, rather than of a client."""
_COLUMNS, _CELL = 40, 80


def read_setup(job: SharedJob, name: str) -> Setup:
    path = _path(job, name)
    settings, sheets = job.settings_for(path), []
    with contextlib.suppress(FormatError):
        for sheet, rows in preview_tables(path, job.options.encoding):
            cut = [(n, [cell[:_CELL] for cell in row[:_COLUMNS]]) for n, row in rows.items()]
            sheets += [Sheet(sheet, cut)] if cut else []
    chosen, memory = settings.columns, settings.memory or "off"
    return Setup(
        file=shown_path(choices_file(path)),
        folder=str(path if path.is_dir() else path.parent),
        source_lang=settings.source_lang or "",
        target_lang=settings.target_lang or "",
        only_lang=settings.only_lang or "",
        columns=Columns(*astuple(chosen)) if chosen else None,
        glossary=[str(each.absolute()) for each in settings.glossary],
        tm=[str(each.absolute()) for each in settings.tm],
        memory="" if memory == usual_memory(path) and _UNNAMED.fullmatch(memory) else memory,
        clients=[each for each in memory_names() if not _UNNAMED.fullmatch(each)],
        sheets=sheets,
        fixed=list(job.options.flags),
    )


def change_setup(job: SharedJob, name: str, values: Mapping[str, object]) -> None:
    """Nothing is kept unless all of it can be used."""
    chosen = {setting_name(key): value for key, value in values.items()}
    if unknown := chosen.keys() - set(_CHOICES):
        raise ApeqeError(f"{min(unknown)} cannot be chosen on the page")
    if isinstance(client := chosen.get("memory"), str):
        chosen["memory"] = "-".join(re.findall(r"[\w.]+", client.lower())) or client.strip()
    settings = Settings().updated(chosen)
    load_glossary(settings.glossary)
    for error in Reference(settings.tm).errors:
        raise ApeqeError(error)
    choose(_path(job, name), chosen)


def _path(job: SharedJob, name: str) -> Path:
    top = Path(os.path.normpath(job.path.absolute()))
    path = Path(os.path.normpath(top / name)) if job.is_folder else top
    if not path.is_relative_to(top):
        raise ApeqeError(f"{name} is not in the job")
    return path
