"""TMX. A `<tu>` is one segment, made of its variants in two of the file's languages."""

from collections import Counter
from dataclasses import dataclass
from xml.sax.saxutils import quoteattr

from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.options import (
    ReadOptions,
    guessed_direction,
    language_tag,
    matching_languages,
    several_languages,
)
from apeqe_core.formats.units import Entry, ParsedFile, Unit
from apeqe_core.formats.xml.inline import Vocabulary
from apeqe_core.formats.xml.scanning import XmlFile, find_tags, xml_format
from apeqe_core.formats.xml.targets import Syntax, Target
from apeqe_core.formats.xml.tree import TAG, Node, start_tag
from apeqe_core.pairs import Languages

_VOCABULARY = Vocabulary(("x",))


def _read(file: XmlFile, options: ReadOptions) -> ParsedFile:
    spans = list(file.units("tu"))
    declared, offered = _survey(file)
    wanted = options.wanted()
    strict = not options.fallback
    if not strict and (declared or len(offered) > 1):
        wanted = wanted._replace(source=declared)
    source = _choose(offered, wanted.source, strict) or _choose(offered, declared, False)
    is_settled = source or matching_languages(offered, wanted.target) or len(offered) < 2
    source = source or next((tag for tag in offered if tag != wanted.target), None)
    others = [tag for tag in offered if tag != source]
    target = _choose(others, wanted.target, strict and bool(others))
    notes = (several_languages(others),) if target is None and len(others) > 1 else ()
    target = target or next(iter(others), wanted.target)
    guess = None if is_settled else guessed_direction(source, target)
    syntax = Syntax(
        _VOCABULARY, file.prefix, file.newline, refers_to_controls=file.refers_to_controls
    )
    reader = _Reader(syntax, Languages(source, target))
    units = (Unit(span.start, span.end, str(n), reader) for n, span in enumerate(spans, 1))
    return ParsedFile("tmx", units, notes, guess=guess)


def _survey(file: XmlFile) -> tuple[str | None, list[str]]:
    """The source language in the header, and the languages of the variants, commonest first."""
    declared = None
    written: Counter[str] = Counter()
    for start, closing, name in find_tags(file.text, r"(?:[\w.-]+:)?(?:header|tuv)"):
        if closing or not (tag := TAG.match(file.text, start)):
            continue
        if name.endswith("header"):
            declared = language_tag(start_tag(tag).get("srclang"))
        elif language := _language(start_tag(tag)):
            written[language] += 1
    return declared, [language for language, _ in written.most_common()]


def _language(variant: Node) -> str | None:
    return language_tag(variant.get("xml:lang") or variant.get("lang"))


def _choose(offered: list[str], wanted: str | None, strict: bool) -> str | None:
    matches = matching_languages(offered, wanted)
    if wanted and offered and strict and not matches:
        raise FormatError(f"has no {wanted} text to check, only {', '.join(offered[:10])}")
    return offered[matches[0]] if matches else None


@dataclass(frozen=True, slots=True)
class _Reader:
    syntax: Syntax
    languages: Languages

    def __call__(self, text: str) -> list[Entry]:
        unit = self.syntax.parse(text, "tu")
        variants = unit.find_all("tuv")
        source = _variant(variants, *self.languages)
        others = [each for each in variants if each is not source]
        target = _variant(others, self.languages.target, self.languages.source)
        original = self.syntax.text(text, source.find("seg") if source else None)
        translation, writer = self._target(text, unit, target)
        key = (unit.get("tuid"),) if unit.get("tuid") else ()
        return [Entry("", unit.span, original, translation, self.languages, writer, key=key)]

    def _target(self, text: str, unit: Node, variant: Node | None) -> Target:
        before, after = self.syntax.tags("seg")
        if variant:
            segment = variant.find("seg")
            if segment:
                return self.syntax.target(text, segment)
            return self.syntax.inside(variant, before, after)
        language = quoteattr(self.languages.target or "")
        opening, closing = self.syntax.tags("tuv", f" xml:lang={language}")
        if unit.children:
            return self.syntax.beside(text, unit.children[-1], opening + before, after + closing)
        return self.syntax.inside(unit, opening + before, after + closing)


def _variant(variants: list[Node], language: str | None, other_side: str | None) -> Node | None:
    # Between en-US and en-GB, one must not stand in for the other.
    variants = [each for each in variants if _language(each) != other_side]
    matches = matching_languages([_language(each) for each in variants], language)
    return variants[matches[0]] if matches else None


TMX = xml_format("TMX", (".tmx",), lambda root: root.local_name == "tmx", _read)
