"""The text of neighbouring cues, with a blank line where one ends and the next begins."""

import html
import re
from dataclasses import dataclass

from apeqe_core.formats.errors import EditError, cannot_hold
from apeqe_core.formats.mapped import MappedText, TextBuilder
from apeqe_core.formats.subtitles.cues import LINE_END, is_one_cue, is_text_line
from apeqe_core.formats.units import Malformed, Writer
from apeqe_core.pairs import CUE_BREAK, InlineTag

_LINE_END = re.compile(LINE_END)
_IN_SUBRIP = re.compile(
    rf"(?P<line>(?:{LINE_END})(?:[ \t]*+(?:{LINE_END}))*+)|(?P<hidden>\{{\\[^{{}}\r\n]*+\}})"
    r"|(?P<tag><(?P<name>/?[biu])>)"
)
_IN_WEBVTT = re.compile(
    rf"(?P<line>{LINE_END})|(?P<hidden></?v\b[^<>\r\n]*+>|<[0-9][0-9:.]*+>)"
    r"|(?P<tag><(?P<name>/?[a-z]++)[^<>\r\n]*+>)|&#?\w{1,10};"
)
"""Positions, speakers and the times of single words are hidden, and so never changed."""


@dataclass(frozen=True, slots=True)
class CueText:
    is_webvtt: bool
    newline: str
    has_tags: bool
    """Whether `<i>` is a tag rather than text, which must be alike for a file and its source."""
    has_blank_line: bool = False
    """If so, it is read as one line break. No edit adds the first."""
    frames: tuple[str, ...] = ()
    """All that is written between each text and the next, with its times."""

    def read(self, unit: str) -> tuple[MappedText, Writer]:
        builder, start = TextBuilder(unit, 0), 0
        for frame in self.frames:
            if (end := unit.find(frame, start)) < 0:
                raise Malformed(start, len(unit), "expected the next cue")
            self._read_cue(builder, start, end)
            start = end + len(frame)
            builder.escape(end, end, "\n")
            builder.escape(start, start, "\n")
        self._read_cue(builder, start, len(unit))
        has_marks = any(found.lastgroup == "hidden" for found in self._syntax.finditer(unit))
        return builder.build(), Writer(self._escape, rewrite=None if has_marks else self._rewritten)

    @property
    def _syntax(self) -> re.Pattern[str]:
        return _IN_WEBVTT if self.is_webvtt else _IN_SUBRIP

    def _read_cue(self, builder: TextBuilder, start: int, end: int) -> None:
        unit, first = builder.unit, start
        before, *lines = _LINE_END.split(unit[start:end])
        is_sound = all(map(is_text_line, lines))
        if before or not (is_sound or (self.has_blank_line and is_one_cue(unit[start:end]))):
            raise Malformed(start, end, "expected the lines of one cue")
        for found in self._syntax.finditer(unit, start, end):
            if found[0][0] == "&" and len(html.unescape(found[0])) != 1:
                continue
            if found.lastgroup == "tag" and not self.has_tags:
                continue
            builder.literal(start, found.start())
            start = found.end()
            if found.lastgroup == "tag":
                builder.tag(*found.span(), InlineTag(found["name"], found[0]))
            elif found.lastgroup != "hidden" and found.start() > first:
                builder.escape(*found.span(), "\n" if found["line"] else html.unescape(found[0]))
        builder.literal(start, end)

    def _escape(self, text: str, _cdata: bool) -> str:
        if unwritable := re.search("[\0\r]", text):
            raise cannot_hold("a subtitle", unwritable[0])
        escaped = html.escape(text, quote=False) if self.is_webvtt else text
        return escaped.replace("\n", self.newline)

    def _rewritten(self, text: str) -> str:
        """For words that move from one cue to another."""
        cues = text.split(CUE_BREAK)
        lines = [line for cue in cues if cue for line in cue.split("\n")]
        if len(cues) != len(self.frames) + 1 or not all(map(is_text_line, lines)):
            raise EditError(
                f"this is the text of {len(self.frames) + 1} cue{'s' * bool(self.frames)}, whose "
                "times stay: it needs one blank line between two cues, and no other"
            )
        written = (self._escape(f"\n{cue}", False) if cue else "" for cue in cues)
        return "".join(a + b for a, b in zip(written, (*self.frames, ""), strict=True))
