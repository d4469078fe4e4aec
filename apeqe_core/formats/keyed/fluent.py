"""Mozilla's Fluent. A text is its pattern as written, with its placeables and selects."""

import re
from dataclasses import dataclass
from functools import partial

from fluent.syntax import FluentParser, ast

from apeqe_core.formats.errors import EditError, FormatError
from apeqe_core.formats.keyed.catalogue import Catalogue, Key, Resource, Slot, Value
from apeqe_core.formats.keyed.escapes import read_escaped
from apeqe_core.formats.keyed.reading import keyed_format
from apeqe_core.formats.newlines import content_start
from apeqe_core.formats.units import Malformed, Problem, TextFile, Writer
from apeqe_core.pairs import Flag

_FLAGS = frozenset({Flag.FLUENT})
_NOTHING = '{""}'
"""Lets a text be empty, and start or end with what would be layout or syntax there."""
_NO_WORDS = re.compile(r"style|key|keycode|.*accesskey", re.IGNORECASE)
"""The attributes that hold CSS or a key of the keyboard."""
_ENTRY_AFTER_CR = re.compile(r"\r-?[A-Za-z][\w-]*+ *+=")
"""To Fluent, a CR with no LF after it is a character of the text."""
_INDENT = re.compile(r"\n( ++)[^\r\n}]")
_NEEDS_GUARD = re.compile(
    r'[{}]|"(?:[^"\\\n]|\\.)*+"(?= *+})|\A(?=\s)|^ *+(?=[\[*.]|$)|(?<=\s)\Z', re.M
)


@dataclass(frozen=True, slots=True)
class _Reader:
    """Of all that follows an equals sign."""

    newline: str
    indent: str
    first_unit: str
    """As the file had it, which is known to be sound."""

    def __call__(self, unit: str) -> Value:
        if unit != self.first_unit and (fault := _fault(unit)):
            raise Malformed(0, len(unit), fault)
        indent = min(map(len, _INDENT.findall(unit)), default=len(self.indent))
        layout = re.compile(rf"\r?\n(?: ++(?=\r?\n)| {{0,{indent}}})|{re.escape(_NOTHING)}")
        start = len(unit) - len(unit.lstrip(" \r\n"))
        if (line := unit.rfind("\n", 0, start)) >= 0:
            start = min(start, line + 1 + indent)
        end = max(len(unit.rstrip(" \r\n")), start)
        text = read_escaped(unit, start, end, layout, lambda found: "\n" * (found != _NOTHING))
        line_end = self.newline + " " * indent
        writer = Writer(lambda plain, _: plain.replace("\n", line_end), rewrite=self._rewritten)
        return Value(text, writer)

    def _rewritten(self, text: str) -> str:
        depth = 0

        def guarded(found: re.Match[str]) -> str:
            nonlocal depth
            depth += (found[0] == "{") - (found[0] == "}")
            return found[0] + _NOTHING * (not depth and not found[0].strip())

        lines = _NEEDS_GUARD.sub(guarded, text).split("\n")
        line_end = self.newline + self.indent
        unit = "".join(line_end + line for line in lines) if lines[1:] else f" {lines[0]}"
        if fault := _fault(unit):
            raise EditError(f'{fault}; a brace that is meant as text is written {{"{{"}}')
        return unit


def _parse(text: str) -> ast.Resource:
    try:
        return FluentParser().parse(text)
    except RecursionError:
        raise FormatError("has placeables that are nested too deeply") from None


def _fault(unit: str) -> str | None:
    text = f"key ={unit}"
    try:
        entry, *others = _parse(text).body
    except FormatError as error:
        return f"it {error}"
    if isinstance(entry, ast.Junk):
        return f"not valid Fluent: {entry.annotations[0].message}"
    pattern = entry.value if isinstance(entry, ast.Message) else None
    is_all = pattern and pattern.span and pattern.span.end == len(text)
    return None if is_all and not others else "not valid Fluent: expected one pattern"


def _list_keys(file: TextFile) -> Catalogue:
    offset, catalogue = content_start(file.text), Catalogue()
    text = file.text[offset:]
    if len(_ENTRY_AFTER_CR.findall(text)) >= max(text.count("\n"), 1):
        raise FormatError("ends its lines with CR alone, which Fluent does not; save it with LF")
    newline = "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"

    def add(key: Key, name: ast.Identifier, pattern: ast.Pattern, note: str) -> Resource:
        assert name.span and pattern.span
        start = text.index("=", name.span.end) + 1
        unit = text[start : pattern.span.end]
        reader = _Reader(newline, "    " * len(key), unit)
        catalogue.resources.append(Resource(key, offset + start, unit, reader, _FLAGS, note=note))
        return catalogue.resources[-1]

    for entry in _parse(text).body:
        assert entry.span
        start, end = offset + entry.span.start, offset + entry.span.end
        if isinstance(entry, ast.Junk):
            message = f"not valid Fluent: {entry.annotations[0].message}"
            catalogue.problems.append(
                Problem(start, start + len((entry.content or "").rstrip()), message)
            )
        elif isinstance(entry, ast.Message | ast.Term):
            is_term = isinstance(entry, ast.Term)
            name, note = "-" * is_term + entry.id.name, entry.comment and entry.comment.content
            if entry.value:
                resource = add((name,), entry.id, entry.value, note or "")
                resource.slot_after = partial(_slot, end, newline)
            # A term's attributes, such as its gender, are each language's own affair.
            for attribute in () if is_term else entry.attributes:
                resource = add((name, attribute.id.name), attribute.id, attribute.value, note or "")
                resource.is_pattern = bool(_NO_WORDS.fullmatch(attribute.id.name))
    return catalogue


def _slot(at: int, newline: str, key: Key) -> Slot:
    return Slot(at, f"{newline}{key[0]} =", " ", _Reader(newline, "    ", " "))


FLUENT = keyed_format("fluent", (".ftl",), _list_keys)
