"""Qt Linguist files. A `<message>` is one segment, or one for each plural form and length."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from apeqe_core.formats.declarations import nth_form
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.units import Entry, ParsedFile, Progress, Status, Unit
from apeqe_core.formats.xml.dialects import attribute_status
from apeqe_core.formats.xml.inline import Vocabulary
from apeqe_core.formats.xml.scanning import XmlFile, xml_format
from apeqe_core.formats.xml.targets import Syntax, Target
from apeqe_core.formats.xml.tree import Node, notes
from apeqe_core.pairs import Flag, Languages, PluralForm
from apeqe_core.spans import Span

_FLAGS = frozenset[str]({Flag.QT})
_PLURAL_FLAGS = _FLAGS | {Flag.QT_PLURAL}
_PROGRESS = {"": Progress.CONFIRMED}
_CONTEXT_NAME = re.compile(r"(?:\s|<!--(?:[^-]|-(?!-))*+-->)*+<name>([^<]*)")


def _read(file: XmlFile, options: ReadOptions) -> ParsedFile:
    source, target = options.languages(file.root.get("sourcelanguage"), file.root.get("language"))
    syntax = Syntax(Vocabulary(), file.prefix, file.newline, 'byte value="x{:x}"')
    reader = _Reader(syntax, Languages(source or "en", target))

    def context_name(_outer: str, context: Node) -> str:
        name = _CONTEXT_NAME.match(file.text, context.inner_start)
        return name[1] if name else ""

    spans = enumerate(file.units_within("message", ("context",), "", context_name), 1)
    units = (Unit(span.start, span.end, str(n), reader, context) for n, (span, context) in spans)
    return ParsedFile("qt", units)


@dataclass(frozen=True, slots=True)
class _Reader:
    syntax: Syntax
    languages: Languages

    def __call__(self, text: str) -> list[Entry]:
        message = self.syntax.parse(text, "message")
        translation = message.find("translation")
        if translation and translation.get("type") in ("obsolete", "vanished"):
            return []
        source = self.syntax.text(text, message.find("source"))
        plural = message.get("numerus") == "yes"
        status = Status(Progress.DRAFT, "unfinished", lambda _: [])
        if translation:
            status = attribute_status(translation, "type", _PROGRESS, None, "unfinished")
        disambiguation = self.syntax.text(text, message.find("comment")).text
        key = (message.get("id"),) if message.get("id") else (source.text, disambiguation)
        forms = list(self._forms(text, message, translation, plural))
        return [
            Entry(
                name,
                extent if len(forms) > 1 else message.span,
                source,
                target,
                self.languages,
                writer,
                status,
                other_sources=(source.text,) if plural else (),
                flags=_PLURAL_FLAGS if plural else _FLAGS,
                key=(*key, name),
                sense=disambiguation + name,
                is_placed=True,
                is_form=plural,
                note=notes(text, message, ("extracomment", "translatorcomment")),
                context=disambiguation,
                plural=self._plural(name, translation) if plural else None,
            )
            for name, extent, (target, writer) in forms
        ]

    def _plural(self, name: str, translation: Node | None) -> PluralForm:
        forms = len(translation.find_all("numerusform")) if translation else 0
        return nth_form(int(name[1 : name.index("]")]), forms or 1, self.languages[1])

    def _forms(
        self, text: str, message: Node, translation: Node | None, plural: bool
    ) -> Iterator[tuple[str, Span, Target]]:
        before, after = self.syntax.tags("numerusform") if plural else ("", "")
        first = "[0]" if plural else ""
        if translation is None:
            opening, closing = self.syntax.tags("translation", ' type="unfinished"')
            yield (
                first,
                message.span,
                self.syntax.inside(message, opening + before, after + closing),
            )
        elif forms := translation.find_all("numerusform"):
            for index, form in enumerate(forms):
                yield from self._lengths(text, f"[{index}]", form)
        elif plural and not self.syntax.text(text, translation).text.strip():
            yield first, translation.span, self.syntax.inside(translation, before, after)
        else:
            yield from self._lengths(text, first, translation)

    def _lengths(self, text: str, name: str, form: Node) -> Iterator[tuple[str, Span, Target]]:
        variants = form.find_all("lengthvariant")
        for number, variant in enumerate(variants, 1):
            yield f"{name}#{number}", variant.span, self.syntax.target(text, variant)
        if not variants:
            yield name, form.span, self.syntax.target(text, form)


QT = xml_format("Qt", (".ts",), lambda root: root.local_name == "TS", _read)
