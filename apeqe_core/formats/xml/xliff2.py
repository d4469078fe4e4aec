"""XLIFF 2.x. Each `<segment>` is read with its own target, whatever the targets' `order`."""

from dataclasses import dataclass

from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.units import Entry, Malformed, ParsedFile, Progress, Status
from apeqe_core.formats.xml.dialects import attribute_status
from apeqe_core.formats.xml.inline import Vocabulary
from apeqe_core.formats.xml.scanning import XmlFile, xml_format
from apeqe_core.formats.xml.scopes import Scope, declared, scoped_units, translates
from apeqe_core.formats.xml.targets import Syntax
from apeqe_core.formats.xml.tree import Node, notes

_VOCABULARY = Vocabulary(("startRef", "id"))
_PROGRESS = {
    "translated": Progress.CONFIRMED,
    "reviewed": Progress.SIGNED_OFF,
    "final": Progress.SIGNED_OFF,
}


def _read(file: XmlFile, options: ReadOptions) -> ParsedFile:
    reader = _Reader(Syntax(_VOCABULARY, file.prefix, file.newline, 'cp hex="{:04X}"'), options)
    slot = None if "trgLang" in file.root.attributes else file.root.inner_start - 1
    units = scoped_units(file, "unit", reader)
    return ParsedFile("xliff-2", units, has_ids=True, language_slot=slot)


@dataclass(frozen=True, slots=True)
class _Reader:
    syntax: Syntax
    options: ReadOptions

    def __call__(self, scope: Scope, text: str) -> list[Entry]:
        unit = self.syntax.parse(text, "unit")
        languages = self.options.languages(scope.source_lang, scope.target_lang)
        several = len(unit.find_all("segment")) > 1
        ranges = _TranslateRanges(translates(unit, scope.translate))
        # A code that only one side keeps outside its segments is in place, and is not shown.
        between = [each for each in unit.find_all("ignorable") if each.find("target")]
        by_source, by_target = (
            {tag.key for each in between for tag in self.syntax.text(text, each.find(side)).tags}
            for side in ("source", "target")
        )
        entries: list[Entry] = []
        for part in unit.children:
            source, target = part.find("source"), part.find("target")
            translatable = ranges.pass_through(text, source) if source else False
            if part.name != "segment":
                continue
            if source is None:
                raise Malformed(part.start, part.inner_start, "a <segment> has no <source>")
            if target:
                translation, writer = self.syntax.target(text, target)
            else:
                translation, writer = self.syntax.beside(
                    text, source, *self.syntax.target_tags(source)
                )
            name, extent = unit.get("id") or "unit", unit.span
            if several:
                name, extent = f"{name}#{part.get('id') or len(entries) + 1}", part.span
            original = self.syntax.text(text, source).without_tags(by_target - by_source)
            texts = original, translation.without_tags(by_source - by_target)
            entry = Entry(
                name, extent, *texts, languages, writer, _status(part), False, translatable
            )
            entry.key = unit.get("id"), part.get("id") or original.text
            entry.flags, entry.limit = declared(unit, scope)
            entry.note, entry.context = notes(text, unit.find("notes")), unit.get("name")
            entries.append(entry)
        return entries


def _status(segment: Node) -> Status:
    progress, state, write = attribute_status(segment, "state", _PROGRESS, "translated", "initial")
    detail = segment.get("subState")
    if progress is Progress.DRAFT and "reject" in detail.lower():
        progress = Progress.REJECTED
    # The standard asks whoever changes `state` to update or delete `subState`.
    return Status(
        progress, f"{state} {detail}", lambda done: write(done) + segment.set("subState", None)
    )


class _TranslateRanges:
    """Follows the annotations that turn translation on or off, which may span segments."""

    def __init__(self, default: bool) -> None:
        self._default = default
        self._open: dict[str, bool] = {}

    def pass_through(self, text: str, source: Node) -> bool:
        """Whether any of a source's text is to be translated."""
        states = []
        position = source.inner_start
        for node in source.descendants():
            if node.name not in ("sm", "em", "mrk"):
                continue
            if text[position : node.start].strip():
                states.append(self._current())
            position = max(position, node.end)
            if node.name == "mrk":
                states.append(translates(node, self._current()))
            elif node.name == "em":
                self._open.pop(node.get("startRef"), None)
            elif node.get("translate"):
                self._open[node.get("id")] = translates(node, self._default)
        if text[position : source.inner_end].strip() or not states:
            states.append(self._current())
        return any(states)

    def _current(self) -> bool:
        return next(reversed(self._open.values()), self._default)


def _is_root(root: Node) -> bool:
    is_version_2 = root.get("version").startswith("2") or bool(root.get("srcLang"))
    return root.local_name == "xliff" and is_version_2


XLIFF_2 = xml_format("XLIFF", (".xlf", ".xliff", ".xlf2"), _is_root, _read)
