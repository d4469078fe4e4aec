"""One version of an editor's text, read as a bilingual file."""

from collections.abc import Mapping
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
from apeqe_core.memory import places
from apeqe_core.positions import Lines
from lsp_server.configuration import Configuration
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
    document: Document | None = None
    places: Mapping[str, str] = field(default_factory=dict)
    """By segment id, its name in the memory."""
    refusal: str = ""
    """Why there is no document."""
    is_bilingual: bool = True

    def is_checked(self, segment: Segment) -> bool:
        return segment.is_checked(self.configuration.settings.all)

    def segment_at(self, offset: int) -> Segment | None:
        if self.document is None or (index := self.document.index_at(offset)) is None:
            return None
        return self.document.segments[index]


def read_snapshot(unread: Snapshot, previous: Snapshot | None) -> Snapshot:
    """Adds the document, reading only what has changed since `previous` where that is possible."""
    name = unquote(urlsplit(unread.uri).path).rpartition("/")[2]
    is_table = name.lower().endswith(_TABLES)
    try:
        document = _read(unread, previous, name)
    except FormatError as error:
        is_bilingual = not (is_table or isinstance(error, UnknownFormatError))
        return replace(unread, refusal=str(error), is_bilingual=is_bilingual)
    if is_table and document.target_lang is None:
        refusal = (
            f"{name}: to have a table checked, name its languages in its header "
            "or in the settings sourceLang and targetLang"
        )
        return replace(unread, refusal=refusal, is_bilingual=False)
    if previous and document.changed is not None:
        return replace(unread, document=document, places=previous.places)
    return replace(unread, document=document, places=places(unread.path or unread.uri, document))


def _read(unread: Snapshot, previous: Snapshot | None, name: str) -> Document:
    text, configuration = unread.lines.text, unread.configuration
    if previous and previous.document and previous.configuration is configuration:
        return previous.document.edited([difference(previous.lines.text, text)])
    return read_document(text, name, configuration.read_options)
