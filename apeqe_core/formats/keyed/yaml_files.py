"""YAML catalogues, as Rails, Symfony and Hugo keep them. libyaml says where each text stands."""

import re
from dataclasses import dataclass
from functools import partial

import yaml

from apeqe_core.formats import limits
from apeqe_core.formats.keyed.catalogue import Catalogue, Key, Resource, Slot
from apeqe_core.formats.keyed.nesting import without_go_fields, without_language_root
from apeqe_core.formats.keyed.plurals import suggested_form
from apeqe_core.formats.keyed.reading import keyed_format
from apeqe_core.formats.keyed.yaml_scalars import ScalarReader, is_text, place_of, quoted
from apeqe_core.formats.newlines import content_start, first_newline
from apeqe_core.formats.units import Problem, TextFile
from apeqe_core.pairs import Flag

_RAILS_FLAGS = frozenset({Flag.RUBY, Flag.IF_USED})
_PROPERTIES = re.compile(r"(?:[&!][^ \t\r\n]*+[ \t\r\n]*+)*+")
"""An anchor and a tag."""
_REST_OF_LINE = re.compile(r"[^\r\n]*+")
_COMMENTS = re.compile(r"(?:^[ \t]*+#[^\r\n]*+(?:\r\n?|\n))++[ \t]*+\Z", re.MULTILINE)
_PLAIN_KEY = re.compile(r"[A-Za-z_][\w.-]*")
_DATE_DIRECTIVE = re.compile(r"%[-_0^]?[aAbBeHIjlmMpPSyYZ]")
_NUMBER_FORMAT = re.compile(r"number\.(?:.*\.)?format(?:\.\w+)?")
_MAX_NOTE = 600


@dataclass(slots=True)
class _Level:
    path: Key
    is_mapping: bool
    is_flow: bool
    count: int = 0
    """Of the nodes that it has had, keys included."""
    key: yaml.ScalarEvent | None = None


class _Lister:
    def __init__(self, text: str) -> None:
        self.catalogue = Catalogue(keys_may_be_text=True)
        self._text = text
        self._offset = content_start(text)
        self._newline = first_newline(text)
        self._levels: list[_Level] = []

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.CollectionEndEvent):
            self._levels.pop()
        elif isinstance(event, yaml.NodeEvent):
            path = self._path(event)
            if isinstance(event, yaml.CollectionStartEvent):
                is_mapping = isinstance(event, yaml.MappingStartEvent)
                self._levels.append(_Level(path or (), is_mapping, bool(event.flow_style)))
                limits.check_depth(len(self._levels))
            elif path and isinstance(event, yaml.ScalarEvent) and is_text(event):
                self._add(path, event, self._levels[-1])
            elif path:
                self.catalogue.opaque.add(path[: path.index("<<")] if "<<" in path else path)

    def _path(self, event: yaml.NodeEvent) -> Key | None:
        """None for a key, and for the outermost node."""
        if not self._levels:
            return None
        level = self._levels[-1]
        level.count += 1
        if not level.is_mapping:
            return (*level.path, f"[{level.count - 1}]")
        if level.count % 2:
            level.key = event if isinstance(event, yaml.ScalarEvent) else None
            return None
        return (*level.path, level.key.value if level.key else "?")

    def _add(self, path: Key, scalar: yaml.ScalarEvent, level: _Level) -> None:
        text = self._text
        start, end, column = place_of(scalar, self._offset)
        if not (scalar.value or scalar.style) and (level.is_flow or not level.key or start < end):
            self.catalogue.opaque.add(path)
            return
        if properties := _PROPERTIES.match(text, start, end):
            start = properties.end()
        key_start, _, indent = (
            place_of(level.key, self._offset) if level.key else (0, 0, column - 2)
        )
        unit = text[start:end]
        reader = ScalarReader(max(indent, 0), level.is_flow, self._newline, unit, scalar.value)
        resource = Resource(path, start, unit, reader, form=suggested_form(path))
        if level.key:
            resource.note = _comment_before(text, key_start)
            if not level.is_flow and scalar.style not in ("|", ">"):
                resource.slot_after = partial(self._slot, end, indent)
        self.catalogue.resources.append(resource)

    def _slot(self, after: int, indent: int, key: Key) -> Slot:
        rest = _REST_OF_LINE.match(self._text, after)
        is_plain = _PLAIN_KEY.fullmatch(key[-1]) and yaml.safe_load(key[-1]) == key[-1]
        before = f"{self._newline}{' ' * indent}{key[-1] if is_plain else quoted(key[-1])}: "
        reader = ScalarReader(indent, False, self._newline, '""', "")
        return Slot(rest.end() if rest else after, before, '""', reader)


def _comment_before(text: str, offset: int) -> str:
    head = text[max(offset - _MAX_NOTE, 0) : offset]
    found = _COMMENTS.search(head) if "#" in head else None
    return " ".join(line.strip(" \t#") for line in found[0].splitlines()).strip() if found else ""


def _list_keys(file: TextFile) -> Catalogue:
    lister, offset = _Lister(file.text), content_start(file.text)
    try:
        for event in yaml.parse(file.text[offset:], yaml.CSafeLoader):
            lister.take(event)
    except yaml.MarkedYAMLError as error:
        place = offset + (error.problem_mark.index if error.problem_mark else 0)
        lister.catalogue.fault = _fault(file.text, place, str(error.problem))
    except (yaml.YAMLError, UnicodeError):
        found = yaml.reader.Reader.NON_PRINTABLE.search(file.text)
        lister.catalogue.fault = _fault(file.text, found.start() if found else 0, "a control code")
    catalogue = without_language_root(without_go_fields(lister.catalogue))
    for resource in catalogue.resources:
        resource.flags = _RAILS_FLAGS if catalogue.language else frozenset()
        if catalogue.language and "errors" in resource.key and "messages" in resource.key:
            resource.optional = "%{attribute} %{model} %{value}"
        is_number_format = _NUMBER_FORMAT.fullmatch(".".join(resource.key))
        is_date_format = _DATE_DIRECTIVE.search(resource.unit) and "format" in "".join(resource.key)
        resource.is_pattern = bool(is_number_format or is_date_format)
    return catalogue


def _fault(text: str, place: int, cause: str) -> Problem:
    place = max(min(place, len(text) - 1), 0)
    return Problem(place, place + 1, f"not valid YAML, so the rest is not read: {cause}")


YAML = keyed_format("yaml", (".yml", ".yaml"), _list_keys)
