"""Levels of a nested file that are no part of its keys."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from apeqe_core.formats.keyed.catalogue import (
    CATEGORIES,
    Catalogue,
    Key,
    Resource,
    is_index,
    key_name,
    text_of,
)
from apeqe_core.formats.keyed.plurals import suggested_form
from apeqe_core.formats.sources.marks import language_of

_GO_FIELDS = frozenset({"id", "description", "hash"})
_GO_TEXTS = frozenset({"translation", *CATEGORIES})


def without_language_root(catalogue: Catalogue) -> Catalogue:
    """Rails holds everything under the name of the language, even where that is nothing yet."""
    roots = {resource.key[0] for resource in catalogue.resources}
    inner = [each for each in catalogue.resources if each.key[1:] or each.unit]
    if len(roots) != 1 or not all(each.key[1:] for each in inner):
        return catalogue
    if not (language := language_of(roots.pop().removeprefix(":"))):
        return catalogue
    opaque = {key[1:] for key in catalogue.opaque}
    resources = [_renamed(each, each.key[1:]) for each in inner]
    return replace(catalogue, resources=resources, language=language, opaque=opaque)


def without_go_fields(catalogue: Catalogue) -> Catalogue:
    """Hugo and go-i18n keep a text's id, description and hash beside its forms."""
    messages: dict[str, dict[str, Resource]] = defaultdict(dict)
    for resource in catalogue.resources:
        if resource.key[1:]:
            messages[resource.key[0]][resource.key[1]] = resource
    if not all(
        fields.keys() <= _GO_FIELDS | _GO_TEXTS and fields.keys() & {"other", "translation"}
        for fields in messages.values()
    ):
        return catalogue
    about = {r.key for r in catalogue.resources if _GO_FIELDS.intersection(r.key[1:2])}
    resources = [each for each in catalogue.resources if each.key not in about]
    for resource in resources:
        fields = messages.get(resource.key[0], {})
        resource.note = text_of(fields.get("description")).text or resource.note
        if is_index(resource.key[0]) and (name := text_of(fields.get("id")).text):
            below = (part for part in resource.key[1:] if part != "translation")
            _renamed(resource, (name, *below)).slot_after = None
    return replace(catalogue, resources=resources, opaque=catalogue.opaque | about)


def nest_like(target: Catalogue, sources: Sequence[Catalogue]) -> None:
    """To many libraries `"a.b"` is `b` inside `a`, and translation tools write either."""
    known = {resource.key for each in sources for resource in each.resources}
    if not (strangers := [each for each in target.resources if each.key not in known]):
        return
    free = {key_name(key): key for key in known - {each.key for each in target.resources}}
    holders = {key_name(key[:-1]): key[:-1] for key in known if key[1:]}
    if not any(key_name(each.key) in free for each in strangers):
        return
    for resource in strangers:
        # A plural form that only the translation needs goes where its fellows are.
        name = key_name(resource.key)
        holder, _, last = name.rpartition(".")
        key = free.pop(name, None) or ((*holders[holder], last) if holder in holders else (name,))
        if key != resource.key and not any(map(is_index, resource.key)):
            _renamed(resource, key).slot_after = None


def _renamed(resource: Resource, key: Key) -> Resource:
    resource.key, resource.form = key, suggested_form(key)
    return resource
