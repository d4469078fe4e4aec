"""Xcode's string catalogues, which hold the source and every language in one JSON file."""

from collections import defaultdict
from dataclasses import dataclass, replace

from apeqe_core.formats.keyed import json_syntax
from apeqe_core.formats.keyed.apple import FLAGS
from apeqe_core.formats.keyed.catalogue import CATEGORIES, Catalogue, Form, Key, Resource, Value
from apeqe_core.formats.keyed.pairing import Pairing
from apeqe_core.formats.keyed.reading import parsed_file
from apeqe_core.formats.mapped import literal_text
from apeqe_core.formats.options import ReadOptions, language_tag, matching_languages
from apeqe_core.formats.units import (
    Format,
    Malformed,
    ParsedFile,
    Progress,
    Status,
    TextFile,
    Writer,
)
from apeqe_core.pairs import Languages
from apeqe_core.spans import Edit

_SUFFIXES = (".xcstrings",)
_STATES = {True: "translated", False: "needs_review"}


@dataclass(frozen=True, slots=True)
class _Reader:
    """Of a `stringUnit`."""

    writer: Writer

    def __call__(self, unit: str) -> Value:
        fields = {each.path: each for each in json_syntax.members(unit)}
        whole, value, state = fields.get(()), fields.get(("value",)), fields.get(("state",))
        if fault := json_syntax.first_fault(unit):
            raise Malformed(fault.start, fault.end, fault.message)
        if not (whole and value) or whole.end - whole.start < len(unit):
            raise Malformed(0, len(unit), "a stringUnit needs a value")
        status = None
        if state:
            marks = json_syntax.plain(unit[state.start : state.end])

            def write(confirmed: bool) -> list[Edit]:
                return [Edit(state.start, state.end, f'"{_STATES[confirmed]}"')]

            is_confirmed = marks == _STATES[True]
            status = Status(Progress.CONFIRMED if is_confirmed else Progress.DRAFT, marks, write)
        return Value(json_syntax.read_string(unit, value.start, value.end), self.writer, status)


class _Catalogues:
    def __init__(self, text: str) -> None:
        self.by_language: dict[str, Catalogue] = defaultdict(Catalogue)
        self.keys: list[str] = []
        self.source_language = "en"
        self._fields: dict[Key, str] = {}
        self._reader = _Reader(json_syntax.string_writer(text))
        for member in json_syntax.members(text):
            match member.path:
                case ["sourceLanguage"]:
                    self.source_language = json_syntax.plain(text[member.start : member.end])
                case ["strings", name]:
                    self.keys.append(name)
                case ["strings", name, "comment" | "extractionState" | "shouldTranslate" as field]:
                    self._fields[name, field] = text[member.start : member.end]
                case ["strings", name, "localizations", language, *way, "stringUnit"]:
                    key, form = _key(name, way)
                    unit = text[member.start : member.end]
                    resource = Resource(key, member.start, unit, self._reader, FLAGS, form)
                    self.by_language[language].resources.append(resource)
                case ["strings", name, "localizations", language, "stringSet"]:
                    self.by_language[language].opaque.add((name,))
        for catalogue in self.by_language.values():
            catalogue.resources = [self._described(each) for each in catalogue.resources]
        self._originals = _by_name(self.by_language.pop(self.source_language, Catalogue()))

    def source_of(self, target: Catalogue) -> Catalogue:
        """Where the source language has no texts that are cut as the target's, the key serves."""
        source, translations = Catalogue(), _by_name(target)
        for name in self.keys:
            own, theirs = self._originals.get(name, []), translations.get(name, [])
            if _variables(theirs) - _variables(own):
                source.opaque.add((name,))
                continue
            if not own or (_variables(own) and not _variables(theirs)):
                own = [self._described(Resource((name,), 0, name, _read_key, FLAGS))]
            whole = next((r for r in reversed(own) if not _variables([r])), own[-1])
            known = {each.form.base if each.form else each.key for each in own}
            # A language may vary by device where its source does not.
            extra = {r.form.base if r.form else r.key for r in theirs} - known
            if theirs and extra:
                own = [r for r in own if r.key != (name,)]
                own += [replace(whole, key=key, form=None) for key in extra]
            source.resources += own if theirs else [replace(whole, key=(name,), form=None)]
        return source

    def _described(self, resource: Resource) -> Resource:
        name = resource.key[0]
        resource.note = json_syntax.plain(self._fields.get((name, "comment"), ""))
        resource.translatable = self._fields.get((name, "shouldTranslate")) != "false"
        resource.is_stale = self._fields.get((name, "extractionState")) == '"stale"'
        return resource


def _key(name: str, way: list[str]) -> tuple[Key, Form | None]:
    """`way` is such as `substitutions, files, variations, plural, one`."""
    parts, position = [name], 0
    while position + 1 < len(way):
        is_variable = way[position] == "substitutions"
        position += 2 if is_variable else 3
        parts.append(f"@{way[position - 1]}" if is_variable else f"[{way[:position][-1]}]")
    is_form = way[-2:-1] == ["plural"] and way[-1] in CATEGORIES
    return tuple(parts), Form(tuple(parts[:-1]), way[-1]) if is_form else None


def _by_name(catalogue: Catalogue) -> dict[str, list[Resource]]:
    found = defaultdict(list)
    for resource in catalogue.resources:
        found[resource.key[0]].append(resource)
    return found


def _variables(resources: list[Resource]) -> set[str]:
    return {part for each in resources for part in each.key[1:] if part[0] == "@"}


def _read_key(unit: str) -> Value:
    return Value(literal_text(unit, 0, len(unit)), Writer(lambda text, _cdata: text))


def _read(file: TextFile, options: ReadOptions) -> ParsedFile:
    found = _Catalogues(file.text)
    codes = list(found.by_language)
    wanted = None if options.fallback else options.wanted().target
    if wanted:
        chosen = matching_languages([language_tag(code) for code in codes], wanted)
        codes = [codes[index] for index in chosen]
    source_lang = options.languages(found.source_language).source
    pairings = []
    for code in codes:
        target, languages = found.by_language[code], Languages(source_lang, language_tag(code))
        pairings.append(Pairing(target, [found.source_of(target)], languages, f"{code}/"))
    parsed = parsed_file("xcstrings", pairings, Catalogue(fault=json_syntax.first_fault(file.text)))
    return (
        parsed
        if codes
        else parsed._replace(notes=(f"has no translation{f' into {wanted}' if wanted else ''}",))
    )


XCSTRINGS = Format((), _SUFFIXES, lambda file: file.suffix in _SUFFIXES, _read)
