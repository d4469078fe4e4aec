"""One YAML scalar, in any of its five styles. It gets quotes once an edit needs them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat

import yaml

from apeqe_core.formats.keyed import escapes
from apeqe_core.formats.keyed.catalogue import Value
from apeqe_core.formats.mapped import MappedText, literal_text
from apeqe_core.formats.newlines import NEWLINE
from apeqe_core.formats.units import Malformed, Writer
from apeqe_core.spans import OBJECT, Edit

_FOLD = r"(?<![ \t])[ \t]*+[\r\n][ \t\r\n]*+|[\r\n][ \t\r\n]*+"
_ESCAPES = {
    "'": re.compile(rf"''|{_FOLD}"),
    '"': re.compile(rf"\\(?:\r\n?|\n)[ \t]*+|\\(?:x..|u....|U........|.)|{_FOLD}"),
}
_SPACE = " \t\r\n\x85\u2028\u2029"
_SPACE_AND_WORD = re.compile(f"([{_SPACE}]*+)[^{_SPACE}]*+")
_BLOCK_HEADER = re.compile(r"[|>][-+0-9]*+([^\r\n]*+)[\r\n]*+([ \t]*+)")
_NO_TEXT = re.compile(r"~|null|true|false|[-+]?[0-9][0-9_.]*|:\w+", re.IGNORECASE)
"""As a file has them. `Yes` and `No` are truths only in YAML 1.1, and are mostly meant as words."""
_MAY_BE_NO_TEXT = re.compile(
    r"~|null|true|false|yes|no|on|off|y|n|=|<<|:.*|[-+]?\.(?:inf|nan)"
    r"|[-+.]*+[0-9][-+0-9a-fxotz_.,: ]*",
    re.IGNORECASE | re.ASCII,
)
"""To some parser. No edit leaves such a text without quotes."""
_FIT_FOR_BLOCK = re.compile(rf"(?!\s)(?:[^{escapes.UNPRINTABLE}]++|\n)++(?<!\s\s)(?<! )")
_ESCAPE = escapes.escaper(rf'["\\{escapes.UNPRINTABLE}]')


def is_text(scalar: yaml.ScalarEvent) -> bool:
    if scalar.tag in ("!binary", "tag:yaml.org,2002:binary"):
        return False
    return bool(scalar.style) or not _NO_TEXT.fullmatch(scalar.value)


def place_of(event: yaml.Event, offset: int = 0) -> tuple[int, int, int]:
    """Its start, its end and its column."""
    assert event.start_mark and event.end_mark
    return event.start_mark.index + offset, event.end_mark.index + offset, event.start_mark.column


def quoted(text: str) -> str:
    return f'"{_ESCAPE(text, False)}"'


@dataclass(frozen=True, slots=True)
class ScalarReader:
    indent: int
    """Of its key or its dash."""
    is_flow: bool
    newline: str
    first_unit: str
    first_value: str
    """The scalar as the file had it, and what libyaml read there."""

    def __call__(self, unit: str) -> Value:
        # A missing value starts at its colon, and a block takes the line ends after it along.
        start = 0 if self.first_unit else min(len(unit), 1)
        value, end = (self.first_value, len(unit)) if unit == self.first_unit else self._parse(unit)
        style = unit[start : start + 1]
        if style in _ESCAPES:
            text = escapes.read_escaped(unit, start + 1, end - 1, _ESCAPES[style], _resolve)
        else:
            header = _BLOCK_HEADER.match(unit)
            text = _aligned(literal_text(unit, header.end(1) if header else start, end), value)
        if text.text != value and text.text != value.replace(OBJECT, "\ufffd"):
            raise Malformed(
                0, len(unit), "this text's line breaks cannot be told; put it in quotes"
            )
        return Value(text, Writer(self._escape(unit, style), rewrite=self._rewritten))

    def _parse(self, unit: str) -> tuple[str, int]:
        """The value and its end, if the text is one string wherever the first one stood."""
        before = " " * self.indent + (
            "k: [" if self.is_flow else "k: " if self.first_unit else "k:"
        )
        try:
            events = list(yaml.parse(before + unit + "]" * self.is_flow, yaml.CSafeLoader))
        except (yaml.YAMLError, UnicodeError):
            events = []
        scalar = events[4 + self.is_flow] if len(events) == 8 + 2 * self.is_flow else None
        if isinstance(scalar, yaml.ScalarEvent) and not (scalar.anchor or scalar.tag):
            start, end, _ = place_of(scalar, -len(before))
            if start == (not self.first_unit) and self._fits(scalar, unit, end):
                return scalar.value, end
        raise Malformed(0, len(unit), "expected one string")

    def _fits(self, scalar: yaml.ScalarEvent, unit: str, end: int) -> bool:
        if scalar.style in ("|", ">"):
            ends_line = [each.endswith(("\r", "\n")) for each in (unit, self.first_unit)]
            return bool(_BLOCK_HEADER.match(self.first_unit)) and ends_line[0] >= ends_line[1]
        is_doubtful = "\t" in unit or _MAY_BE_NO_TEXT.fullmatch(scalar.value or "~")
        return unit[end:] == "".join(self._surroundings()) and bool(scalar.style or not is_doubtful)

    def _surroundings(self) -> tuple[str, str]:
        """What stays of a block in any style: its comment, and the line ends after it."""
        header = _BLOCK_HEADER.match(self.first_unit)
        ending = self.first_unit[len(self.first_unit.rstrip(" \r\n")) :].lstrip(" ")
        return (header[1], ending) if header else ("", "")

    def _rewritten(self, text: str) -> str:
        comment, ending = self._surroundings()
        header = _BLOCK_HEADER.match(self.first_unit)
        if header and header[2] and ending and _FIT_FOR_BLOCK.fullmatch(text):
            lines = text.removesuffix("\n").split("\n")
            body = "".join(self.newline + (line and header[2] + line) for line in lines)
            return ("|" if text.endswith("\n") else "|-") + comment + body + ending
        return ("" if self.first_unit else " ") + quoted(text) + comment + ending

    def _escape(self, unit: str, style: str) -> Callable[[str, bool], str]:
        if style == '"':
            return _ESCAPE
        if header := _BLOCK_HEADER.match(unit):
            line_end = self.newline * (2 if style == ">" else 1) + header[2]
            return lambda text, _cdata: text.replace("\n", line_end)
        return lambda text, _cdata: text.replace("'", "''") if style == "'" else text


def _resolve(escape: str) -> str:
    if escape == "''":
        return "'"
    if escape[0] == "\\":
        return str(yaml.load(f'"{escape}"', yaml.CSafeLoader)).replace(OBJECT, "\ufffd")
    return "\n" * (len(NEWLINE.findall(escape)) - 1) or " "


def _aligned(written: MappedText, value: str) -> MappedText:
    """A plain scalar or a block differs from its value only in white space."""
    return written.unescaped(list(_changed_spaces(written.text, value)))


def _changed_spaces(written: str, value: str) -> Iterator[Edit]:
    meant = chain((found[1] for found in _SPACE_AND_WORD.finditer(value)), repeat(""))
    for found, space in zip(_SPACE_AND_WORD.finditer(written), meant, strict=False):
        if found[1] != space and found[1]:
            yield Edit(*found.span(1), space)
