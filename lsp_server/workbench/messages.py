"""What goes over the wire. editor_clients/web/src/protocol.ts describes it for clients."""

from typing import Any, Literal

import attrs


@attrs.frozen
class Nothing:
    pass


@attrs.frozen
class RecentJob:
    path: str
    name: str
    folder: str
    watch: bool
    source_lang: str | None
    target_lang: str | None


@attrs.frozen
class Entry:
    name: str
    path: str
    is_folder: bool


@attrs.frozen
class Folder:
    path: str
    parent: str | None
    entries: list[Entry]
    places: list[Entry]
    file: str | None
    """The path that was asked for, if that is a file."""


@attrs.frozen
class Need:
    kind: str
    state: str
    size: str = ""
    percent: int | None = None
    message: str = ""


@attrs.frozen
class Columns:
    source: str
    target: str
    first_row: int
    sheet: str


@attrs.frozen
class Sheet:
    name: str
    rows: list[tuple[int, list[str]]]


@attrs.frozen
class Setup:
    file: str
    folder: str
    source_lang: str
    target_lang: str
    only_lang: str
    columns: Columns | None
    glossary: list[str]
    tm: list[str]
    memory: str
    clients: list[str]
    sheets: list[Sheet]
    fixed: list[str]
    """The settings that flags have fixed."""


@attrs.frozen
class Report:
    name: str
    base64: str


@attrs.frozen
class PathParams:
    path: str
    watch: bool = False


@attrs.frozen
class BrowseParams:
    path: str
    kind: Literal["job", "glossary", "tm"]


@attrs.frozen
class NeedsParams:
    source_lang: str
    target_lang: str
    uri: str = ""
    fetch: Literal["", "model", "dictionary"] = ""


@attrs.frozen
class SetupParams:
    uri: str
    name: str = ""
    """Of one file in a folder. Without it, the whole job is meant."""
    values: dict[str, Any] = attrs.Factory(dict)


@attrs.frozen
class ReportParams:
    uri: str
    format: Literal["html", "xlsx"]
