"""One version of an editor's text, read as a bilingual file."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from apeqe_core.formats import (
    Document,
    FormatError,
    Segment,
    UnknownFormatError,
    read_document,
)
from apeqe_core.formats.misdecoding import REPLACEMENT, Misdecoding, find_misdecoding
from apeqe_core.formats.opening import find_original
from apeqe_core.formats.registry import paired_format
from apeqe_core.formats.units import TextFile
from apeqe_core.memory import places
from apeqe_core.positions import Lines
from apeqe_core.spans import Edit
from lsp_server.checking.configuration import Configuration
from lsp_server.difference import difference

_TABLES = (".csv", ".tsv", ".tab")
"""Most files with these endings are not translations, though they can be read as two columns."""


@dataclass(frozen=True)
class Snapshot:
    uri: str
    version: int
    lines: Lines
    path: Path | None
    """Where the editor says that the file is."""
    configuration: Configuration = field(default_factory=Configuration)
    source_state: Hashable = None
    """Of the source file that a resource file or a subtitle is read with."""
    document: Document | None = None
    places: Mapping[str, str] = field(default_factory=dict)
    """By segment id, its name in the memory."""
    refusal: str = ""
    """Why there is no document."""
    misdecoding: Misdecoding | None = None
    """If that is the reason. Nothing may then lead the user to change and save the text."""
    is_bilingual: bool = True
    edited_lines: range | None = None
    """Since the previous snapshot, only these lines have changed or moved. None if any may have."""

    def is_checked(self, segment: Segment) -> bool:
        return segment.is_checked(self.configuration.settings.all)

    def segment_at(self, offset: int) -> Segment | None:
        if self.document is None or (index := self.document.index_at(offset)) is None:
            return None
        return self.document.segments[index]


def read_snapshot(unread: Snapshot, previous: Snapshot | None) -> Snapshot:
    """Adds the document, reading only what has changed since `previous` where that is possible."""
    text, known = unread.lines.text, previous.misdecoding if previous else None
    if known and known.offset_in(text) is not None:
        return replace(unread, refusal=known.message, misdecoding=known)
    name = unquote(urlsplit(unread.uri).path).rpartition("/")[2]
    is_table = name.lower().endswith(_TABLES)
    is_paired = paired_format(TextFile(text, name)) is not None
    is_other_xml = name.lower().endswith(".xml") and not is_paired
    edit = _edit_since(previous, unread)
    try:
        if previous and previous.document and edit:
            document = previous.document.edited([edit])
        else:
            options = replace(unread.configuration.read_options, unasked=True)
            path = unread.path if is_paired else None
            original = find_original(path, options) if path else None
            document = read_document(text, str(path or name), options, original)
    except FormatError as error:
        is_bilingual = not (is_table or is_other_xml or isinstance(error, UnknownFormatError))
        return replace(unread, refusal=str(error), is_bilingual=is_bilingual)
    if is_other_xml and document.format in ("csv", "tsv"):
        return replace(unread, refusal=f"{name}: is not a translation", is_bilingual=False)
    if is_table and document.target_lang is None:
        refusal = (
            f"{name}: to have a table checked, name its languages in its header "
            "or in the settings sourceLang and targetLang"
        )
        return replace(unread, refusal=refusal, is_bilingual=False)
    may_be_reopened = document.changed is None or (edit and REPLACEMENT in edit.text)
    if may_be_reopened and (misdecoding := find_misdecoding(text, unread.path)):
        return replace(unread, refusal=misdecoding.message, misdecoding=misdecoding)
    if previous and previous.document and edit and document.changed is not None:
        is_same_list = len(document.segments) == len(previous.document.segments)
        edited = _edited_lines(previous.lines, unread.lines, edit) if is_same_list else None
        return replace(unread, document=document, places=previous.places, edited_lines=edited)
    return replace(unread, document=document, places=places(unread.path or unread.uri, document))


def _edit_since(previous: Snapshot | None, unread: Snapshot) -> Edit | None:
    """None if the text must be read from scratch."""
    if not (previous and previous.document) or previous.source_state != unread.source_state:
        return None
    is_alike = previous.configuration is unread.configuration
    return difference(previous.lines.text, unread.lines.text) if is_alike else None


def _edited_lines(before: Lines, after: Lines, edit: Edit) -> range | None:
    last = before.position(edit.end).line
    # An edit may join or part a CR and an LF.
    is_at_cr = before.text.endswith("\r", 0, edit.start) or "\r" in edit.text + edit.of(before.text)
    if is_at_cr or after.position(edit.start + len(edit.text)).line != last:
        return None
    return range(before.position(edit.start).line, last + 1)
