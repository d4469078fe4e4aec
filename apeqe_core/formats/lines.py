"""A pair of plain files, which translate each other line by line."""

from functools import partial

from apeqe_core.formats import limits
from apeqe_core.formats.errors import FormatError, cannot_hold
from apeqe_core.formats.mapped import literal_text
from apeqe_core.formats.newlines import NEWLINE, content_start, line_number
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.units import Entry, Malformed, ParsedFile, Unit, Writer
from apeqe_core.pairs import Languages
from apeqe_core.spans import Span


def read_lines(text: str, source: str, options: ReadOptions) -> ParsedFile:
    sources, targets = _lines(source), _lines(text)
    surplus = [line.of(source) for line in sources[len(targets) :]]
    surplus += [line.of(text) for line in targets[len(sources) :]]
    if any(line.strip() for line in surplus):
        raise FormatError(f"has {len(targets):,} lines, but its source has {len(sources):,}")
    languages = options.languages()
    units = (
        Unit(line.start, line.end, str(number), partial(_read_line, languages, original.of(source)))
        for number, (original, line) in enumerate(zip(sources, targets, strict=False), 1)
    )
    return ParsedFile("lines", units)


def _lines(text: str) -> list[Span]:
    limits.check_count(line_number(text, len(text)) - 1)
    lines = []
    start = content_start(text)
    for newline in NEWLINE.finditer(text):
        lines.append(Span(start, newline.start()))
        start = newline.end()
    return [*lines, Span(start, len(text))] if start < len(text) else lines


def _read_line(languages: Languages, source: str, line: str) -> list[Entry]:
    if newline := NEWLINE.search(line):
        raise Malformed(*newline.span(), "a translation takes one line")
    texts = literal_text(source, 0, len(source)), literal_text(line, 0, len(line))
    return [Entry("", Span(0, len(line)), *texts, languages, Writer(_escape))]


def _escape(text: str, _cdata: bool) -> str:
    if unwritable := next((each for each in text if each in "\r\n\0"), None):
        raise cannot_hold("a line of a plain file", unwritable)
    return text
