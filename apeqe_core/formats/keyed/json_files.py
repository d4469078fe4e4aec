"""JSON catalogues: flat or nested texts, an object for each text as in Chrome, and ARB."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from apeqe_core.formats.keyed import json_syntax
from apeqe_core.formats.keyed.catalogue import (
    Catalogue,
    Form,
    Key,
    Resource,
    Slot,
    ValueReader,
    indentation,
)
from apeqe_core.formats.keyed.json_syntax import Member
from apeqe_core.formats.keyed.nesting import without_go_fields, without_language_root
from apeqe_core.formats.keyed.plurals import suggested_form
from apeqe_core.formats.keyed.reading import keyed_format
from apeqe_core.formats.units import TextFile
from apeqe_core.pairs import Flag

_TEXT_FIELDS = frozenset({"message", "messageformat", "defaultMessage", "string", "translation"})
_NOTE_FIELDS = ("description", "developer_comment", "context", "comment")
_LIMIT_FIELDS = ("character_limit", "maxLength")
_OTHER_FIELDS = frozenset({"id", "placeholders", "hash", *_NOTE_FIELDS, *_LIMIT_FIELDS})
_NO_TEXT = re.compile(r"@metadata|\$schema|smartling|pluralForm|_+comment\w*|//.*", re.DOTALL)
"""Outermost keys that speak of the file."""
_OF_VS_CODE = re.compile(r"(?:.*\.nls|bundle\.l10n)(?:\.[\w-]+)?\.json")
"""Only the texts that have a comment are objects there."""
_BOTH_SOURCES = re.compile(r"_(.+?)_::_(.+)_", re.DOTALL)
"""Nextcloud's key for a list of plural forms."""


class _Json:
    def __init__(self, text: str) -> None:
        self.text = text
        self.leaves = [each for each in json_syntax.members(text) if each.first not in "[{"]
        self.catalogue = Catalogue(fault=json_syntax.first_fault(text))
        self._read = json_syntax.string_reader(text)
        self._by_path = {leaf.path: leaf for leaf in self.leaves}

    def field(self, holder: Key, *names: str) -> str:
        """The first of these strings or numbers that an object has."""
        for name in names:
            if leaf := self._by_path.get((*holder, name)):
                written = self.text[leaf.start : leaf.end]
                return json_syntax.plain(written) if leaf.first == '"' else written
        return ""

    def add(self, key: Key, leaf: Member, is_member: bool = True) -> Iterator[Resource]:
        """Yields the resource, if the leaf is a text. `is_member`: its key is written before it."""
        if leaf.first != '"':
            self.catalogue.opaque.add(key)
            return
        resource = Resource(key, leaf.start, self.text[leaf.start : leaf.end], self._read)
        if is_member and leaf.key_start is not None:
            resource.slot_after = partial(_slot, self.text, leaf, leaf.key_start, self._read)
        self.catalogue.resources.append(resource)
        yield resource


def _slot(text: str, leaf: Member, key_start: int, read: ValueReader, key: Key) -> Slot:
    colon = text[key_start : leaf.start].rpartition('"')[2]
    name = json.dumps(key[-1], ensure_ascii=False)
    colon = colon if colon.strip() == ":" else ": "
    return Slot(leaf.end, f",{indentation(text, key_start)}{name}{colon}", '""', read)


def _list_json(file: TextFile) -> Catalogue:
    parsed = _Json(file.text)
    leaves = [each for each in parsed.leaves if not _is_about_file(each.path)]
    name = PurePath(file.name).name
    is_mixed = _OF_VS_CODE.fullmatch(name)
    if is_mixed or _has_object_for_each_text(leaves, name == "messages.json"):
        _add_objects(parsed, leaves, frozenset(() if is_mixed else {Flag.CHROME}))
        return parsed.catalogue
    for leaf in leaves:
        for resource in parsed.add(leaf.path, leaf):
            resource.form = suggested_form(leaf.path)
            _read_listed_form(resource)
    parsed.catalogue.keys_may_be_text = True
    return without_language_root(without_go_fields(parsed.catalogue))


def _is_about_file(path: Key) -> bool:
    return not path or path == ("locale",) or bool(_NO_TEXT.fullmatch(path[0]))


def _read_listed_form(resource: Resource) -> None:
    base, index = resource.key[:-1], resource.key[-1]
    if base and (sources := _BOTH_SOURCES.fullmatch(base[-1])):
        category = {"[0]": "one", "[1]": "other"}.get(index, index)
        resource.form = Form(base, category, is_cldr=False)
        resource.own_source = sources[1 if category == "one" else 2]


def _has_object_for_each_text(leaves: list[Member], may_be_chrome: bool) -> bool:
    if not all(len(each.path) > 1 for each in leaves):
        return False
    with_text = {each.path[0] for each in leaves if each.path[1] in _TEXT_FIELDS}
    if may_be_chrome and any(each.path[1] == "description" for each in leaves):
        return 2 * len(with_text) > len({each.path[0] for each in leaves})
    fields = _TEXT_FIELDS | _OTHER_FIELDS
    return all(each.path[0] in with_text and each.path[1] in fields for each in leaves)


def _add_objects(parsed: _Json, leaves: list[Member], flags: frozenset[str]) -> None:
    for leaf in leaves:
        holder, fields = leaf.path[:1], leaf.path[1:]
        if fields and fields[0] not in _TEXT_FIELDS:
            continue
        name = parsed.field(holder, "id") if holder[0][:1] == "[" else ""
        key = (name or holder[0], *fields[1:])
        for resource in parsed.add(key, leaf, is_member=not fields):
            listed = parsed.field((*holder, "comment"), "[0]")
            resource.note = parsed.field(holder, *_NOTE_FIELDS) or listed
            resource.form = suggested_form(key) if fields[1:] else None
            limit = parsed.field(holder, *_LIMIT_FIELDS)
            resource.max_length = int(limit) if re.fullmatch("[0-9]{1,6}", limit) else None
            resource.flags = flags if fields == ("message",) else frozenset()


def _list_arb(file: TextFile) -> Catalogue:
    parsed = _Json(file.text)
    for leaf in parsed.leaves:
        if len(leaf.path) == 1 and not leaf.path[0].startswith("@"):
            for resource in parsed.add(leaf.path, leaf):
                resource.note = parsed.field((f"@{leaf.path[0]}",), *_NOTE_FIELDS)
                resource.flags = frozenset({Flag.ARB})
    parsed.catalogue.language = parsed.field((), "@@locale")
    return parsed.catalogue


JSON = keyed_format("json", (".json", ".jsonc"), _list_json)
ARB = keyed_format("arb", (".arb",), _list_arb)
