"""Packages: the XLIFF files in an archive, read as one job."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from apeqe_core.formats.archive.choosing import choose_by_language
from apeqe_core.formats.archive.members import Member, member_locator, members
from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.options import ReadOptions, language_tag
from apeqe_core.formats.units import Format, Locator, ParsedFile, TextFile, Unit, line_locator
from apeqe_core.formats.xml.scanning import find_root, find_tags
from apeqe_core.formats.xml.tree import TAG, start_tag
from apeqe_core.formats.xml.xliff1 import XLIFF_1
from apeqe_core.formats.xml.xliff2 import XLIFF_2


class _File(NamedTuple):
    member: Member
    label: str
    parsed: ParsedFile


def is_bilingual_member(name: str) -> bool:
    """macOS adds a hidden twin of each file that it zips."""
    path = PurePosixPath(name)
    return path.suffix.lower() in XLIFF_1.suffixes and not path.name.startswith("._")


def _recognises(file: TextFile) -> bool:
    first = next(members(file.text), None)
    return first is not None and is_bilingual_member(first.name)


def _read(file: TextFile, options: ReadOptions) -> ParsedFile:
    found = [(member, _target_language(member.text)) for member in members(file.text)]
    is_alone = len(found) == 1 and "/" not in found[0][0].name
    # Trados also packs each file in the source language, which nobody translates.
    translated = [each for each in found if each[1]] or found
    chosen = choose_by_language([language for _, language in translated], options)
    files = [
        _File(member, "" if is_alone else f"{member.name}:", _parse(member, chosen.options))
        for member, _ in (translated[index] for index in chosen.indexes)
    ]
    faults = (f.parsed.first_fault.moved(f.member.start) for f in files if f.parsed.first_fault)
    unnamed = next((f.member.name for f in files if f.parsed.language_slot is not None), None)
    return ParsedFile(
        files[0].parsed.format,
        _units(files),
        chosen.notes,
        next(faults, None),
        has_ids=True,
        refusal=unnamed and f"{unnamed} names no target language; unpack it to change it",
        locator=partial(member_locator, _lines_of),
    )


def _target_language(text: str) -> str | None:
    if (root := find_root(text)) is None:
        return None
    starts = (start for start, _, _ in find_tags(text, r"(?:[\w.-]+:)?file"))
    tag = TAG.match(text, next(starts, 0))
    first_file = start_tag(tag) if tag else root
    return language_tag(root.get("trgLang") or first_file.get("target-language"))


def _parse(member: Member, options: ReadOptions) -> ParsedFile:
    file = TextFile(member.text, member.name)
    try:
        for each in (XLIFF_2, XLIFF_1):
            if each.recognises(file):
                return each.read(file, options)
        raise FormatError("is not XLIFF")
    except FormatError as error:
        raise FormatError(f"{member.name}: {error}") from None


def _units(files: list[_File]) -> Iterator[Unit]:
    for (name, shift, _), label, parsed in files:
        for unit in parsed.units:
            yield unit._replace(
                start=unit.start + shift,
                end=unit.end + shift,
                label=label + unit.label,
                scope=f"{name}/{unit.scope}",
            )


def _lines_of(member: Member) -> Locator:
    return line_locator(member.text, f"{member.name}: ")


PACKAGE = Format(("a package",), (".sdlppx", ".sdlrpx", ".mqxlz", ".xlz"), _recognises, _read)
