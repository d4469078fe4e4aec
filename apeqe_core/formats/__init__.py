"""Bilingual files: plain text out, the smallest edits in. A file is never re-serialised."""

from apeqe_core.formats.document import Document, read_document
from apeqe_core.formats.errors import (
    ChangedOnDiskError,
    EditError,
    FormatError,
    SaveError,
    UnknownFormatError,
)
from apeqe_core.formats.opening import OpenedFile, open_file
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.registry import PAIRED_FORMATS, SUFFIXES
from apeqe_core.formats.saving import save_file
from apeqe_core.formats.segments import Segment
from apeqe_core.formats.sources.conventions import locate_source
from apeqe_core.formats.units import Problem, Progress, SkipReason
from apeqe_core.formats.unsupported import UNREAD_SUFFIXES

__all__ = [
    "PAIRED_FORMATS",
    "SUFFIXES",
    "UNREAD_SUFFIXES",
    "ChangedOnDiskError",
    "Document",
    "EditError",
    "FormatError",
    "OpenedFile",
    "Problem",
    "Progress",
    "ReadOptions",
    "SaveError",
    "Segment",
    "SkipReason",
    "UnknownFormatError",
    "locate_source",
    "open_file",
    "read_document",
    "save_file",
]
