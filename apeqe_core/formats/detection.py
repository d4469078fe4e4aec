"""Tells a file's format by its content. Its name only settles what the content leaves open."""

import re
from collections.abc import Iterable

from apeqe_core.formats.errors import FormatError, UnknownFormatError
from apeqe_core.formats.lines import read_lines
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.paired import Original
from apeqe_core.formats.registry import FORMATS, paired_format
from apeqe_core.formats.units import SAMPLE_LENGTH, Format, ParsedFile, TextFile
from apeqe_core.formats.unsupported import EXPORT_ADVICE, UNREAD_SUFFIXES, kind_by_content
from apeqe_core.formats.xml.scanning import find_root

_XML_DECLARATION = re.compile(r"\ufeff?\s*<\?xml\s")


def parse_file(file: TextFile, options: ReadOptions, source: str | Original | None) -> ParsedFile:
    if paired := paired_format(file):
        if not isinstance(source, Original):
            source = Original(() if source is None else (TextFile(source, file.name),))
        return paired.read(file, source, options)
    if isinstance(source, str):
        check_plain(file)
        return read_lines(file.text, source, options)
    if not file.text[:SAMPLE_LENGTH].lstrip("\ufeff").strip():
        raise UnknownFormatError("is empty")
    is_xml = _XML_DECLARATION.match(file.text)
    formats = [each for each in FORMATS if each.is_xml or not is_xml]
    if recognised := next((each for each in formats if each.recognises(file)), None):
        return recognised.read(file, options)
    if is_xml:
        if find_root(file.text) is None:
            raise FormatError("is XML that breaks off before or in its first tag")
        raise UnknownFormatError(f"is XML, but not {_titles(formats)}; {EXPORT_ADVICE}")
    # The format that the name suggests comes last, as it may take any content.
    for each in sorted(formats, key=lambda each: file.suffix in each.suffixes):
        if each.guess and (parsed := each.guess(file, options)):
            return parsed
    if kind := _unsupported_kind(file):
        raise UnknownFormatError(f"is {kind}, which apeqe does not read; {_advice(file)}")
    raise UnknownFormatError(
        f"is not {_titles(formats)}; if it is plain text, name its source with --source"
    )


def check_plain(file: TextFile) -> None:
    """Refuses a file whose lines hold keys, times or markup, which a fix would take for words."""
    if any(each.recognises(file) or each.is_quoted_in(file) for each in FORMATS):
        raise FormatError("holds its own source, and is not plain text; leave out --source")
    if kind := _unsupported_kind(file):
        raise UnknownFormatError(f"is {kind}, not plain text; {_advice(file)}")


def _unsupported_kind(file: TextFile) -> str | None:
    return UNREAD_SUFFIXES.get(file.suffix) or kind_by_content(file.text)


def _advice(file: TextFile) -> str:
    """Resource files and subtitles are told by their names."""
    if file.suffix in UNREAD_SUFFIXES:
        return EXPORT_ADVICE
    return f"{EXPORT_ADVICE}, or give the file its usual ending"


def _titles(formats: Iterable[Format]) -> str:
    *others, last = dict.fromkeys(title for each in formats for title in each.titles)
    return f"{', '.join(others)} or {last}"
