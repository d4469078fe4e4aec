"""XLIFF 1.0 to 1.2. A `<trans-unit>` is one segment, or one for each `<mrk mtype="seg">`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from apeqe_core.formats.mapped import MappedText
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.segments import has_text
from apeqe_core.formats.units import Entry, Malformed, ParsedFile, Writer
from apeqe_core.formats.xml.dialects import Standard, dialect_of
from apeqe_core.formats.xml.inline import is_segment_mark, keys_between_segments
from apeqe_core.formats.xml.scanning import XmlFile, xml_format
from apeqe_core.formats.xml.scopes import Scope, declared, scoped_units, translates
from apeqe_core.formats.xml.targets import Syntax, Target
from apeqe_core.formats.xml.tree import Node, notes
from apeqe_core.spans import Edit, Span, apply_edits

_ONLY_CODES = re.compile(
    r"<trans-unit[^<>]*>\s*<source>(?:\s|</?[gx]\b[^<>]*>)*</source>\s*</trans-unit>"
)
"""Most units of a Trados job look so. They are no segments, and need not be parsed to see that."""


def _read(file: XmlFile, options: ReadOptions) -> ParsedFile:
    dialect = dialect_of(file)
    as_reference = dialect.format == "trados" or file.refers_to_controls
    syntax = Syntax(dialect.vocabulary, file.prefix, file.newline, refers_to_controls=as_reference)
    reader = _Reader(syntax, dialect, options)
    return ParsedFile(dialect.format, scoped_units(file, "trans-unit", reader), has_ids=True)


class _Part(NamedTuple):
    mid: str | None
    extent: Span
    source: MappedText
    target: Target


@dataclass(frozen=True, slots=True)
class _Reader:
    syntax: Syntax
    dialect: Standard
    options: ReadOptions

    def __call__(self, scope: Scope, text: str) -> list[Entry]:
        trados = self.dialect.format == "trados"
        if trados and _ONLY_CODES.fullmatch(text):
            return []
        unit = self.syntax.parse(text, "trans-unit")
        source, target = unit.find("source"), unit.find("target")
        if source is None:
            raise Malformed(0, unit.inner_start, "a <trans-unit> has no <source>")
        parts = list(self._segments(text, unit, target))
        if not parts:
            original = self.syntax.text(text, source)
            if trados and not has_text(original.text):
                return []  # The structure between paragraphs, which Trados does not show either.
            parts = [_Part(None, unit.span, original, self._whole(text, unit, source, target))]
        languages = self.options.languages(
            scope.source_lang or source.get("xml:lang"),
            scope.target_lang or (target.get("xml:lang") if target else None),
        )
        marks = self.dialect.marks(text, unit)
        unit_id = unit.get("id") or unit.get("resname") or "unit"
        key = self.dialect.key(unit)
        flags, limit = declared(unit, scope)
        sense = "".join(
            context.span.of(text)
            for group in unit.find_all("context-group")
            for context in group.find_all("context")
            if context.get("context-type").endswith(("msgctxt", "meaning"))
        )
        entries = []
        for mid, extent, original, (translation, writer) in parts:
            status, locked, mark_edited, origin = marks(mid)
            name = unit_id if mid is None else mid if trados else f"{unit_id}#{mid}"
            # memoQ marks its locked segments as untranslatable too, for other tools to see.
            translatable = locked or translates(unit, scope.translate)
            texts = original, translation
            entry = Entry(name, extent, *texts, languages, writer, status, locked, translatable)
            entry.key = (key, mid or "") if key else ()
            entry.sense, entry.is_placed = sense, bool(unit.get("resname"))
            entry.mark_edited, entry.origin = mark_edited, origin
            entry.flags, entry.limit = flags, limit
            entry.note, entry.context = notes(text, unit), unit.get("resname")
            entries.append(entry)
        return entries

    def _whole(self, text: str, unit: Node, source: Node, target: Node | None) -> Target:
        if target:
            return self.syntax.target(text, target)
        previous = unit.find("seg-source") or source
        return self.syntax.beside(text, previous, *self.syntax.target_tags(source))

    def _segments(self, text: str, unit: Node, target: Node | None) -> Iterator[_Part]:
        """Nothing, unless the source is segmented and the target follows that or is empty."""
        segmented = unit.find("seg-source")
        sources = _segment_marks(segmented)
        if segmented is None or not sources:
            return
        targets = {mark.get("mid"): mark for mark in _segment_marks(target)}
        if not targets and self.syntax.text(text, target).text.strip():
            return
        # A code that only one side keeps outside its segments is in place, and is not shown.
        by_source, by_target = (
            keys_between_segments(text, side, self.syntax.vocabulary) if targets else set()
            for side in (segmented, target)
        )
        previous = None
        for mark in sources:
            mid = mark.get("mid")
            if translated := targets.pop(mid, None):
                previous = translated
                extent, slot = translated.span, self.syntax.target(text, translated)
            elif previous or targets:
                extent, slot = mark.span, self._new_mark(mid, previous, targets)
            else:
                extent, slot = mark.span, self._mirror(text, segmented, mark, target)
            source = self.syntax.text(text, mark).without_tags(by_target - by_source)
            yield _Part(mid, extent, source, (slot[0].without_tags(by_source - by_target), slot[1]))

    def _new_mark(self, mid: str, previous: Node | None, later: dict[str, Node]) -> Target:
        place = previous.end if previous else next(iter(later.values())).start
        before, after = self.syntax.tags("mrk", f' mtype="seg" mid={quoteattr(mid)}')
        spaced = (" " + before, after) if previous else (before, after + " ")
        return self.syntax.instead(Span(place, place), *spaced)

    def _mirror(self, text: str, segmented: Node, mark: Node, target: Node | None) -> Target:
        """A target to be made as a copy of `<seg-source>` in which the other segments are empty."""
        if target:
            anchor, holder = self.syntax.inside(target, "", "")
        else:
            anchor, holder = self.syntax.beside(
                text, segmented, *self.syntax.target_tags(segmented)
            )

        def finish(edits: list[Edit]) -> list[Edit]:
            copy = [
                Edit(e.inner_start, e.inner_end, "")
                for e in _segment_marks(segmented)
                if e is not mark
            ]
            own = self.syntax.inside(mark, "", "")[1].finish(edits)
            copy += [Edit(mark.inner_start, mark.inner_end, ""), *own]
            content = apply_edits(text[: segmented.inner_end], copy)[segmented.inner_start :]
            return holder.finish([Edit(0, 0, content)])

        return anchor, Writer(holder.escape, finish)


def _segment_marks(element: Node | None) -> list[Node]:
    marks = []
    for child in element.children if element else ():
        if is_segment_mark(child):
            marks.append(child)
        elif child.children:
            marks += _segment_marks(child)
    return marks


_SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf")
XLIFF_1 = xml_format("XLIFF", _SUFFIXES, lambda root: root.local_name == "xliff", _read)
