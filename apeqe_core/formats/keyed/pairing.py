"""Gives each text of a translation the source that has its key, and finds the keys left over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from apeqe_core.formats.errors import EditError
from apeqe_core.formats.keyed import plurals
from apeqe_core.formats.keyed.catalogue import (
    CATEGORIES,
    Catalogue,
    Key,
    Resource,
    Value,
    ValueReader,
    is_index,
    key_name,
    text_of,
)
from apeqe_core.formats.keyed.slots import read_slot
from apeqe_core.formats.mapped import MappedText, literal_text
from apeqe_core.formats.units import Entry, Malformed, SkipReason, Unit, Writer
from apeqe_core.pairs import Languages, PluralForm
from apeqe_core.spans import Span

_EXACT = ("zero", "one", "two")
"""A text that its key names so may spell out its number, whether or not it is one of a plural."""


@dataclass(frozen=True, slots=True)
class _Reader:
    read: ValueReader
    model: Entry
    """All but the target."""

    def __call__(self, unit: str) -> list[Entry]:
        text, writer, status, flags = self.read(unit)
        extent = Span(0, len(unit))
        entry = replace(self.model, extent=extent, target=text, writer=writer, status=status)
        entry.flags |= flags
        if unit and entry.skip_reason is SkipReason.MISSING:
            # The next reading of the whole file cuts it differently.
            entry.skip_reason, entry.open_ended = None, True
        return [entry]


class Pairing:
    def __init__(
        self,
        target: Catalogue,
        sources: Sequence[Catalogue],
        languages: Languages,
        prefix: str = "",
    ) -> None:
        """The first source says what is missing. `prefix` goes before each segment's id."""
        self.missing: list[str] = []
        self.stale: list[str] = []
        self._target = target
        self._languages = languages
        self._prefix = prefix
        self._sources = {r.key: r for each in reversed(sources) for r in each.resources}
        self._opaque = {key for each in sources for key in each.opaque}
        self._plurals = plurals.source_plurals(self._sources)
        self._own_forms = plurals.grouped(target.resources)
        self._keys_are_text = self._has_text_for_keys()
        self._rendered: dict[Key, Resource] = {}
        """By the key of a source or its plural, the last text that renders it."""
        self.units = [self._present(resource) for resource in target.resources]
        if sources and not (target.fault or target.problems):
            self.units += self._absent(sources[0])

    @property
    def has_sources(self) -> bool:
        return self._keys_are_text or any(each.own_source for each in self._target.resources)

    def _has_text_for_keys(self) -> bool:
        keys = [each.key for each in self._target.resources]
        unknown = [key for key in keys if not text_of(self._sources.get(key)).text]
        worded = sum(" " in key[-1] for key in unknown)
        return self._target.keys_may_be_text and 8 * worded > 4 * len(keys) - 3 * len(unknown)

    def _present(self, resource: Resource) -> Unit:
        base, forms = self._source_forms(resource)
        original = self._sources.get(resource.key)
        if forms and not original:
            original = plurals.source_form(forms, resource.form.category if resource.form else "")
        self._rendered[resource.key] = self._rendered[base] = resource
        entry = self._entry(resource.key, original or resource, text_of(original))
        entry.flags &= resource.flags
        entry.translatable &= resource.translatable
        if forms:
            others = (text_of(each).text for each in forms.values() if each is not original)
            entry.other_sources = tuple(dict.fromkeys(others)) or (entry.source.text,)
        elif resource.form and resource.form.category in _EXACT and original:
            entry.other_sources = (entry.source.text,)
        if entry.other_sources:
            entry.plural = self._plural_form(resource)
        if original and original.optional and (forms or not entry.other_sources):
            entry.other_sources += (original.optional,)
            entry.plural = entry.plural or PluralForm("other")  # Its own count is still needed.
        if not entry.source.text and (own := self._own_source(resource)):
            entry.source = literal_text(own, 0, len(own))
            if resource.form and resource.form.is_declared:
                entry.other_sources = entry.other_sources or (own,)
        elif not (original or _is_under(resource.key, self._opaque)) and resource.translatable:
            entry.skip_reason = SkipReason.STALE
        if resource.is_stale or entry.skip_reason is SkipReason.STALE:
            entry.skip_reason = SkipReason.STALE
            self.stale.append(self._name(resource.key))
        reader = _Reader(resource.read, entry)
        return Unit(resource.start, resource.end, self._name(resource.key), reader)

    def _own_source(self, resource: Resource) -> str:
        name = resource.key[-1]
        is_text = self._keys_are_text and not (resource.key[1:] and is_index(name))
        return resource.own_source or (name if is_text else "")

    def _source_forms(self, resource: Resource) -> tuple[Key, plurals.Forms]:
        """A language may need forms where its source has one text, or the reverse."""
        if form := resource.form:
            if form.base in self._plurals:
                return form.base, self._plurals[form.base]
            is_own_plural = form.is_declared or "other" in self._own_forms[form.base]
            is_own_plural |= not form.is_cldr and form.category in CATEGORIES
            if is_own_plural and resource.key not in self._sources and form.base in self._sources:
                return form.base, {"other": self._sources[form.base]}
        return resource.key, self._plurals.get(resource.key, {})

    def _plural_form(self, resource: Resource) -> PluralForm | None:
        if not (form := resource.form) or form.category not in CATEGORIES:
            return None
        if not (form.is_cldr and self._source_forms(resource)[1]):
            return PluralForm(form.category)
        forms = self._own_forms[form.base]
        is_last = resource is max(forms.values(), key=lambda each: each.start)
        return PluralForm(form.category, categories=frozenset(forms if is_last else ()))

    def _absent(self, source: Catalogue) -> Iterator[Unit]:
        """Each stands after the text that it follows in the source."""
        neighbours = {r.key[:-1]: r for r in reversed(self._target.resources) if r.slot_after}
        holders = {r.key[:n] for r in self._target.resources for n in range(1, len(r.key))}
        place = 0
        for original in source.resources:
            form = original.form if original.form and original.form.base in self._plurals else None
            key = form.base if form else original.key
            if rendering := self._rendered.get(key):
                place = rendering.end
                if rendering.slot_after:
                    neighbours[rendering.key[:-1]] = rendering
                continue
            wanted = plurals.source_form(self._plurals[key], "") if form else self._sources[key]
            if original is not wanted or not self._is_needed(original):
                continue
            entry = self._entry(key, original, text_of(original))
            entry.skip_reason = SkipReason.MISSING
            self.missing.append(self._name(key))
            is_simple = not (form or key[-1][:1] == "[" or key in holders)
            if is_simple and (neighbour := neighbours.get(key[:-1])) and neighbour.slot_after:
                slot = neighbour.slot_after(key)
                reader = _Reader(partial(read_slot, slot), entry)
                yield Unit(slot.at, slot.at, self._name(key), reader)
            else:
                entry.locked = True
                yield Unit(place, place, self._name(key), _Reader(_read_nothing, entry))

    def _is_needed(self, original: Resource) -> bool:
        if original.may_be_absent or original.is_stale or not original.translatable:
            return False
        has_text = bool(text_of(original).text.strip())
        return has_text and not _is_under(original.key, self._target.opaque)

    def _entry(self, key: Key, original: Resource, source: MappedText) -> Entry:
        return Entry(
            "",
            Span(0, 0),
            source,
            MappedText(),
            self._languages,
            _UNWRITABLE,
            translatable=original.translatable,
            flags=original.flags,
            key=(self._prefix, *key),
            is_placed=True,
            limit=original.limit,
            note=original.note,
            skip_reason=SkipReason.UNTRANSLATABLE if original.is_pattern else None,
        )

    def _name(self, key: Key) -> str:
        return self._prefix + key_name(key)


def _is_under(key: Key, keys: set[Key]) -> bool:
    return bool(keys) and any(key[:length] in keys for length in range(len(key) + 1))


def _refuse(_text: str, _cdata: bool) -> str:
    raise EditError("the file has no place for this key yet; add it in a text editor")


_UNWRITABLE = Writer(_refuse)


def _read_nothing(unit: str) -> Value:
    if unit:
        raise Malformed(0, len(unit), "expected no text")
    return Value(MappedText(), _UNWRITABLE)
