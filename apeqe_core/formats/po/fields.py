"""The syntax of one PO entry: comments, then keywords with their strings."""

import re
from dataclasses import dataclass, field

from apeqe_core.formats.newlines import first_newline
from apeqe_core.formats.units import Malformed
from apeqe_core.spans import Edit, Span

SPACE = " \t\r\n\f\v"

_TOKEN = re.compile(
    rf"[{SPACE}]*(?:"
    r'"(?P<string>[^"\\\r\n]*(?:\\[^\r\n][^"\\\r\n]*)*)"'
    r"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?: *\[ *[0-9]{1,3} *\])?)"
    r"|(?P<comment>#(?!~)[^\r\n]*)"
    rf"|(?P<other>[^{SPACE}][^\r\n]*))"
)
_FUZZY = re.compile(r"(?<=^#),[ \t]*fuzzy[ \t]*(?=,|$)|,[ \t]*fuzzy(?=[ \t]*(?:,|$))")
_COMMENTS_AFTER_FLAGS = "#|"


@dataclass(slots=True)
class Field:
    keyword: str
    start: int
    strings: list[Span] = field(default_factory=list)
    """Without their quotes."""


@dataclass(slots=True)
class Fields:
    unit: str
    comments: list[Span]
    fields: list[Field]

    def flags(self) -> frozenset[str]:
        lines = (comment.of(self.unit)[2:] for comment in self._flag_lines())
        return frozenset(flag.strip() for line in lines for flag in line.split(",")) - {""}

    def note(self) -> str:
        """The developer's comments and the translator's."""
        lines = (comment.of(self.unit) for comment in self.comments)
        return "\n".join(line[2:].strip() for line in lines if line[1:2] in (".", " "))

    def write_confirmed(self, confirmed: bool) -> list[Edit]:
        """Removes or adds the flag `fuzzy`."""
        lines = self._flag_lines()
        if confirmed:
            return [edit for line in lines for edit in self._without_fuzzy(line)]
        if lines:
            return [Edit(lines[0].start + 1, lines[0].start + 1, ", fuzzy")]
        later = (c for c in self.comments if self.unit.startswith(_COMMENTS_AFTER_FLAGS, c.start))
        place = next((comment.start for comment in later), self.fields[0].start)
        return [Edit(place, place, "#, fuzzy" + first_newline(self.unit))]

    def _flag_lines(self) -> list[Span]:
        return [each for each in self.comments if self.unit.startswith("#,", each.start)]

    def _without_fuzzy(self, line: Span) -> list[Edit]:
        text = line.of(self.unit)
        if _FUZZY.sub("", text).strip(" \t,") == "#":
            newline = first_newline(self.unit[line.end :])
            return [Edit(line.start, line.end + len(newline), "")]
        return [
            Edit(line.start + m.start(), line.start + m.end(), "") for m in _FUZZY.finditer(text)
        ]


def read_fields(unit: str) -> Fields:
    comments: list[Span] = []
    fields: list[Field] = []
    position = 0
    while token := _TOKEN.match(unit, position):
        kind = token.lastgroup or ""
        span, position = Span(*token.span(kind)), token.end()
        if kind == "string" and fields:
            fields[-1].strings.append(span)
        elif kind == "keyword":
            fields.append(Field(token[kind].replace(" ", ""), span.start))
        elif kind == "comment" and not fields:
            comments.append(span)
        elif kind != "comment" or any(end in unit[token.start() : span.start] for end in "\r\n"):
            raise Malformed(span.start, span.end, _complaint(token[kind]))
    if fields:
        _check_order(fields, len(unit))
    return Fields(unit, comments, fields)


def _complaint(text: str) -> str:
    if text.startswith('"'):
        return "a string lacks its closing quote"
    return "text stands outside a msgid or msgstr (is a quote missing, or not escaped?)"


def _check_order(fields: list[Field], end: int) -> None:
    keywords = [each.keyword for each in fields]
    expected = ["msgctxt", "msgid"] if keywords[0] == "msgctxt" else ["msgid"]
    if "msgid_plural" in keywords:
        forms = max(len(keywords) - len(expected) - 1, 1)
        expected += ["msgid_plural", *(f"msgstr[{index}]" for index in range(forms))]
    else:
        expected.append("msgstr")
    for each, keyword in zip(fields, [*expected, "the next entry"], strict=False):
        if each.keyword != keyword:
            message = f"expected {keyword}, not {each.keyword}"
            raise Malformed(each.start, each.start + len(each.keyword), message)
        if not each.strings:
            raise Malformed(each.start, each.start + len(keyword), f"{keyword} has no string")
    if len(fields) < len(expected):
        raise Malformed(fields[-1].start, end, f"the entry has no {expected[len(fields)]}")
