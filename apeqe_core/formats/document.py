"""The text of a bilingual file with its segments, and the ways to change them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from apeqe_core.formats import limits, revisions
from apeqe_core.formats.collecting import collect
from apeqe_core.formats.detection import parse_file
from apeqe_core.formats.editing import UnitEditor
from apeqe_core.formats.encodings import check_encodable, declared_charset
from apeqe_core.formats.errors import EditError, FormatError
from apeqe_core.formats.keys import mark_key, uses_keys
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.paired import Original
from apeqe_core.formats.rereading import closed_up, read_again
from apeqe_core.formats.segments import Segment, SegmentList
from apeqe_core.formats.units import Locator, ParsedFile, Problem, SkipReason, TextFile
from apeqe_core.heap import collector_paused
from apeqe_core.pairs import InlineTag, Pair
from apeqe_core.spans import Edit, Span, apply_edits

_TARGET = re.compile(r"<(?:[\w.-]+:)?target[\s/>]")
_UNPAIRED = (SkipReason.MISSING, SkipReason.STALE)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Document:
    """Immutable. Its methods take its own segments, not those of an earlier version."""

    text: str
    name: str
    source_lang: str | None
    target_lang: str | None
    segments: SegmentList
    problems: tuple[Problem, ...]
    """What could not be read. A document with problems is never saved."""
    notes: tuple[str, ...]
    """Choices that the reader made and the user should know of."""
    charset: str
    """Edits are limited to what this can hold."""
    write_refusal: str | None
    """Why the document takes no edits of its segments and is never saved, if that is so."""
    unpaired: tuple[str, ...]
    """The ids of the segments whose keys are missing or stale."""
    _options: ReadOptions
    _source: str | Original | None
    _indexes: Mapping[str, int]
    _identities: Mapping[str, int]
    _uses_keys: bool
    _open_ended: bool
    _parsed: ParsedFile
    _is_self_contained: Callable[[int, str], bool] | None
    _broken: "tuple[Document, range] | None" = None
    """While typing has broken one unit: the last version in which it was sound, and its place."""
    _is_excerpt: bool = False
    changed: range | None = field(default=None)
    """After `edited`, the indexes of the only segments that can differ; None if any can.

    Besides, the segments of a unit are gone for as long as typing in it keeps it malformed.
    """

    @property
    def format(self) -> str:
        return self._parsed.format

    @property
    def has_ids(self) -> bool:
        """Whether the segments' ids are the file's own, and do not merely count them."""
        return self._parsed.has_ids

    @property
    def is_half_typed(self) -> bool:
        """Whether the latest edits lie in a unit that they have made unreadable."""
        return self._broken is not None

    def describe(self, problem: Problem) -> str:
        return f"{self.name}: {self.locator()(problem.start).words}: {problem.message}"

    def locator(self) -> Locator:
        return self._parsed.locator(self.text)

    def segment(self, segment_id: str) -> Segment | None:
        index = self._indexes.get(segment_id)
        return None if index is None else self.segments[index]

    def by_identity(self, identity: str) -> Segment | None:
        index = self._identities.get(identity)
        return None if index is None else self.segments[index]

    def index_of(self, segment: Segment) -> int:
        return self._indexes[segment.id]

    def siblings(self, segment: Segment) -> list[Segment]:
        """All the segments of its unit, such as the plural forms of an entry."""
        first = self.index_of(segment) - segment.layout.index
        return self.segments[first : first + segment.layout.siblings]

    def unit_text(self, segment: Segment) -> str:
        """The entry, row or XML unit that holds a segment, exactly as it is written."""
        return segment.in_file(Span(0, segment.layout.unit_length)).of(self.text)

    def restore_unit(self, segment: Segment, earlier: str) -> list[Edit]:
        """The edits of the file that put back an earlier `unit_text`, for all its segments."""
        return self._in_file(segment, self._editor(segment).restore(earlier))

    def excerpt(self, segment: Segment) -> "Document":
        """Only a segment's unit, in which edits can be tried out at the price of that unit."""
        segments = [replace(each, unit_start=0) for each in self.siblings(segment)]
        return replace(
            self,
            text=self.unit_text(segment),
            segments=SegmentList(segments),
            problems=(),
            changed=None,
            _indexes={each.id: index for index, each in enumerate(segments)},
            _identities={each.identity: index for index, each in enumerate(segments)},
            _open_ended=False,
            _is_self_contained=None,
            _broken=None,
            _is_excerpt=True,
        )

    def index_at(self, offset: int) -> int | None:
        """The index of the segment at an offset, or else of the first one in the unit there."""
        unit = self.segments.unit_at(offset)
        if unit and offset and not self.segments[unit.start].layout.unit_length:
            unit = self.segments.unit_at(offset - 1) or unit  # A missing key takes no room.
        place = Span(offset, offset)
        touching = (index for index in unit if self.segments[index].extent.touches(place))
        return next(touching, unit.start if unit else None)

    def file_span(self, segment: Segment, span: Span) -> Span:
        """Where a span of the plain target is written."""
        return segment.in_file(segment.layout.target.locate(span))

    def file_edits(self, segment: Segment, edits: Iterable[Edit]) -> list[Edit]:
        """The smallest edits of the file that make these edits of the plain target.

        Tags stay, so an edit's text holds either as many `OBJECT`s as its span or none.
        """
        revision = revisions.from_edits(segment.layout.target, edits)
        self._parsed.check_fix(segment.pair, revision.text)
        return self._in_file(segment, self._editor(segment).fix(revision))

    def rewrite(
        self,
        segment: Segment,
        target: str,
        tags: Sequence[InlineTag] = (),
        confirmed: bool | None = None,
    ) -> list[Edit]:
        """The smallest edits of the file that give a segment this target, and this status.

        `tags` has one tag of the old target or of the source for each `OBJECT`. A plural stays a
        draft until all its forms have a text. What msgfmt would reject cannot be confirmed.
        """
        return self._in_file(segment, self._editor(segment).rewrite(target, tags, confirmed))

    def completed(self, segment: Segment, target: str) -> str:
        """A finished target with what its format demands: in PO, the line breaks at its ends."""
        return self._parsed.complete(segment.pair.source, target)

    def set_confirmed(self, segment: Segment, confirmed: bool) -> list[Edit]:
        """The edits of the file that set or clear the format's own status."""
        return self.rewrite(segment, segment.pair.target, segment.pair.target_tags, confirmed)

    def edited(self, edits: Iterable[Edit]) -> "Document":
        """The document after edits of its text. If they lie in one unit, only that is read."""
        edits = list(edits)
        if not edits:
            return replace(self, changed=range(0))
        text = apply_edits(self.text, edits)
        return self._with_unit_read_again(text, edits) or self.with_text(text)

    def with_text(self, text: str) -> "Document":
        """Another version of the same file, read from scratch."""
        if self._is_excerpt:
            raise EditError("the change does not stay within its entry")
        document = read_document(text, self.name, self._options, self._source)
        return replace(document, charset=self.charset)

    def with_fixes(
        self, fixes: Mapping[str, Iterable[Edit]], unconfirm: Iterable[str] = ()
    ) -> "Document":
        """The document after edits of plain targets, by segment id, with no other text changed.

        The segments in `unconfirm` lose their confirmation, if they have one.
        """
        expected = [_texts(segment.id, segment.pair) for segment in self.segments]
        edits = []
        for segment_id, plain_edits in fixes.items():
            index, plain_edits = self._indexes[segment_id], list(plain_edits)
            segment = self.segments[index]
            edits += self.file_edits(segment, plain_edits)
            target = revisions.from_edits(segment.layout.target, plain_edits).text
            expected[index] = _texts(segment_id, replace(segment.pair, target=target))
        fixed = self._with_edits(edits)
        reopened = (fixed.segment(segment_id) for segment_id in unconfirm)
        fixed = fixed._with_edits(
            [e for s in reopened if s and s.confirmed for e in fixed.set_confirmed(s, False)]
        )
        found = [_texts(segment.id, segment.pair) for segment in fixed.segments]
        if found != expected or len(fixed.problems) != len(self.problems):
            raise EditError(f"{self.name}: the fixes would change more than their own text")
        return fixed

    def _with_edits(self, edits: list[Edit]) -> "Document":
        """Segments that share a status ask for the same edit of it, which is made once."""
        return self.with_text(apply_edits(self.text, dict.fromkeys(edits))) if edits else self

    def _naming_language(self, edits: list[Edit]) -> list[Edit]:
        """XLIFF 2 may hold a target only if it names the target language."""
        slot = self._parsed.language_slot
        if slot is None or not any(_TARGET.search(edit.text) for edit in edits):
            return edits
        if self.target_lang is None:
            raise EditError("the file needs a target language first; name it with --target-lang")
        naming = Edit(slot, slot, f' trgLang="{self.target_lang}"')
        return edits if self._is_excerpt else [naming, *edits]

    def _editor(self, segment: Segment) -> UnitEditor:
        return UnitEditor(self.unit_text(segment), segment.layout)

    def _in_file(self, segment: Segment, edits: list[Edit]) -> list[Edit]:
        if edits and self.write_refusal:
            raise EditError(self.write_refusal)
        for edit in edits:
            check_encodable(edit.text, self.charset)
        start = segment.unit_start
        return self._naming_language([Edit(start + e.start, start + e.end, e.text) for e in edits])

    def _with_unit_read_again(self, text: str, edits: list[Edit]) -> "Document | None":
        """None unless the edits are known to leave every other unit as it is read."""
        base, indexes = self._broken or (self, self.segments.unit_at(min(edits).start))
        if not indexes or self._open_ended or len(base.problems) > limits.MAX_PROBLEMS:
            return None
        old = base.segments[indexes.start : indexes.stop]
        was = old[0].in_file(Span(0, old[0].layout.unit_length))
        growth = len(text) - len(base.text)
        end = was.end + len(self.text) - len(base.text)
        if not all(was.start <= edit.start and edit.end <= end for edit in edits):
            return None
        unit = text[was.start : was.end + growth]
        new = read_again(old, unit, may_be_open=self._is_excerpt)
        if new is None or any(was.touches(problem) for problem in base.problems):
            return None
        if (isinstance(new, Problem) or base.problems) and not all(
            self._is_self_contained and self._is_self_contained(was.start, each)
            for each in (was.of(base.text), unit)
        ):
            return None
        before = [problem for problem in base.problems if problem.start < was.start]
        after = [problem.moved(growth) for problem in base.problems if problem.start > was.start]
        if isinstance(new, Problem):
            return replace(
                base,
                text=text,
                segments=base.segments.with_unit(indexes, [], growth),
                problems=(*before, new.moved(was.start), *after),
                changed=range(0),
                _indexes=closed_up(base._indexes, indexes),
                _identities=closed_up(base._identities, indexes),
                _broken=(base, indexes),
            )
        new = [mark_key(segment, self._uses_keys) for segment in new]
        segments = base.segments.with_unit(indexes, new, growth)
        return replace(
            base, text=text, segments=segments, problems=(*before, *after), changed=indexes
        )


def _texts(segment_id: str, pair: Pair) -> tuple[object, ...]:
    return segment_id, pair.source, pair.target, pair.source_tags, pair.target_tags, pair.languages


@collector_paused()
def read_document(
    text: str, name: str, options: ReadOptions | None = None, source: str | Original | None = None
) -> Document:
    """Reads the text of a file. A bilingual one's format is told by its content.

    `source` is that of a resource file or a subtitle, which are told by their names. With any
    other name, the text is plain, and translates it line by line.
    """
    options = options or ReadOptions()
    try:
        limits.check_size(len(text))
        parsed = parse_file(TextFile(text, name), options, source)
        found = collect(text, parsed)
    except FormatError as error:
        raise type(error)(f"{name}: {error}") from None
    keyed = uses_keys(found.segments)
    pairs = [segment.pair for segment in found.segments]
    return Document(
        text,
        name,
        next((pair.source_lang for pair in pairs if pair.source_lang), None),
        next((pair.target_lang for pair in pairs if pair.target_lang), None),
        SegmentList([mark_key(segment, keyed) for segment in found.segments]),
        tuple(found.problems),
        (*parsed.notes, parsed.guess) if parsed.guess else parsed.notes,
        declared_charset(text) or "UTF-8",
        parsed.refusal or (parsed.guess and f"the file {parsed.guess}"),
        tuple(each.id for each in found.segments if each.skip_reason in _UNPAIRED),
        options,
        source,
        found.indexes,
        {segment.identity: index for index, segment in enumerate(found.segments)},
        keyed,
        found.open_ended,
        parsed._replace(units=()),
        None if found.has_fault_between_units else parsed.is_self_contained,
    )
