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
from apeqe_core.formats.registry import SUFFIXES
from apeqe_core.formats.saving import save_file
from apeqe_core.formats.segments import Segment, SkipReason
from apeqe_core.formats.units import Problem, Progress
from apeqe_core.formats.unsupported import UNREAD_SUFFIXES

__all__ = [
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
    "open_file",
    "read_document",
    "save_file",
]
