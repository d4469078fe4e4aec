"""Cuts a PO file into entries, and reads each as one segment, or one for each plural form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from apeqe_core.formats import limits
from apeqe_core.formats.declarations import nth_form, read_flags
from apeqe_core.formats.encodings import declared_charset
from apeqe_core.formats.newlines import content_start
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.po import header
from apeqe_core.formats.po.compiling import Message, with_line_breaks_of
from apeqe_core.formats.po.fields import SPACE, Fields, read_fields
from apeqe_core.formats.po.strings import check_fix, escape, read_strings
from apeqe_core.formats.units import (
    SAMPLE_LENGTH,
    Entry,
    Format,
    Malformed,
    ParsedFile,
    Progress,
    Status,
    TextFile,
    Unit,
    Writer,
)
from apeqe_core.pairs import Flag, Languages
from apeqe_core.spans import Span

_LINE_START = re.compile(
    r"(?<![^\r\n\ufeff])[ \t]*(?:(?P<ignored>(?:#~|domain\b)[^\r\n]*)"
    r"|(?P<comment>#[^\r\n]*)|(?P<context>msgctxt\b)|(?P<id>msgid\b))"
)
_HEADER = re.compile(r'(?<![^\r\n])[ \t]*msgid\s*""\s*msgstr\b')
_WRITER = Writer(escape)
_SUFFIXES = (".po", ".pot")
_START = re.compile(r'\ufeff?(?:\s|#[^\r\n]*+)*+(?:msgid|msgctxt)\s*"')
_ENTRY = re.compile(r'[\r\n]msgid +"[^\r\n]*[\r\n]+(?:"|msgstr|msgid_plural)')


def _recognises(file: TextFile) -> bool:
    starts = _START.match(file.text, 0, SAMPLE_LENGTH)
    return bool(starts) or (file.suffix in _SUFFIXES and _has_entry(file))


def _has_entry(file: TextFile) -> bool:
    return bool(_ENTRY.search(file.text, 0, SAMPLE_LENGTH))


def _guess(file: TextFile, options: ReadOptions) -> ParsedFile | None:
    return _read(file, options) if file.suffix in _SUFFIXES else None


def _read(file: TextFile, options: ReadOptions) -> ParsedFile:
    text, name = file
    limits.check_count(text.count("\nmsgstr") - 1)
    charset = declared_charset(text) or "UTF-8"
    values = header.header_values(_header_text(text, charset))
    reader = _Reader(header.languages(values, name, options), header.plurals(values), charset)
    return ParsedFile(
        "po",
        _units(text, reader),
        is_self_contained=_is_self_contained,
        check_fix=check_fix,
        complete=with_line_breaks_of,
    )


def _is_self_contained(_start: int, unit: str) -> bool:
    if not _LINE_START.match(unit) or _HEADER.search(unit):
        return False
    return list(_entries(unit)) == [(Span(0, len(unit)), True)]


@dataclass(frozen=True, slots=True)
class _Reader:
    languages: Languages
    plurals: header.Plurals
    charset: str

    def __call__(self, unit: str) -> list[Entry]:
        if unit != unit.strip(SPACE):
            raise Malformed(0, len(unit), "expected one entry with nothing around it")
        fields = read_fields(unit)
        if not fields.fields or _is_header(fields):
            return []
        texts = {
            each.keyword: read_strings(unit, each.strings, self.charset) for each in fields.fields
        }
        forms = [each for each in fields.fields if each.keyword.startswith("msgstr")]
        flags = fields.flags()
        syntax, limit = read_flags(flags)
        syntax |= {Flag.GETTEXT}
        marks = "fuzzy" if "fuzzy" in flags else ""
        key = [texts[keyword].text for keyword in ("msgctxt", "msgid") if keyword in texts]
        plural = texts.get("msgid_plural")
        targets = [texts[form.keyword].text for form in forms]
        message = Message(key[-1], plural.text if plural else None, targets, flags, self.plurals)
        entries = []
        for index, form in enumerate(forms):
            target = texts[form.keyword]
            progress = Progress.CONFIRMED if target.text and not marks else Progress.DRAFT
            entry = Entry(
                form.keyword.removeprefix("msgstr"),
                Span(form.start if index else 0, form.strings[-1].end + 1),
                texts["msgid"],
                target,
                self.languages,
                _WRITER,
                Status(progress, marks, fields.write_confirmed),
                flags=syntax,
                limit=limit,
                key=(*key, form.keyword),
                sense="".join(key[:-1]) + form.keyword.removeprefix("msgstr"),
                faults=partial(message.faults, index),
                is_form=plural is not None,
                note=fields.note(),
                context=key[0] if "msgctxt" in texts else "",
            )
            if plural:
                singular = index == self.plurals.singular
                entry.source, other = (entry.source, plural) if singular else (plural, entry.source)
                entry.other_sources = (other.text,)
                counts = self.plurals.samples.get(index, ())
                entry.plural = nth_form(index, len(forms), self.languages[1], counts)
            entries.append(entry)
        return entries


def _units(text: str, reader: _Reader) -> Iterator[Unit]:
    number = 0
    for span, has_id in _entries(text):
        number += has_id and not _HEADER.search(span.of(text))
        yield Unit(span.start, span.end, str(number), reader)


def _entries(text: str) -> Iterator[tuple[Span, bool]]:
    """Each entry with its comments, and whether it has a msgid. Obsolete entries are left out."""
    first = start = content_start(text)
    has_id = False
    for line in _LINE_START.finditer(text, start):
        if line.start() > first and text[line.start() - 1] == "\ufeff":
            continue
        kind = line.lastgroup
        if has_id or kind == "ignored":
            yield _stripped(text, start, line.start()), has_id
            start = line.end() if kind == "ignored" else line.start()
        has_id = kind == "id"
    yield _stripped(text, start, len(text)), has_id


def _stripped(text: str, start: int, end: int) -> Span:
    stretch = text[start:end].rstrip(SPACE)
    end = start + len(stretch)
    return Span(end - len(stretch.lstrip(SPACE)), end)


def _is_header(fields: Fields) -> bool:
    first = fields.fields[0]
    return first.keyword == "msgid" and all(each.start == each.end for each in first.strings)


def _header_text(text: str, charset: str) -> str:
    for span in islice((span for span, has_id in _entries(text) if has_id), 1):
        try:
            fields = read_fields(span.of(text))
            if fields.fields and _is_header(fields):
                return read_strings(fields.unit, fields.fields[-1].strings, charset).text
        except Malformed:
            break  # It is reported when it is read as a unit.
    return ""


PO = Format(("PO",), _SUFFIXES, _recognises, _read, _guess, _has_entry)
