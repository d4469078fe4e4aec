"""Levels of a nested file that are no part of its keys."""

from collections import defaultdict
from dataclasses import replace

from apeqe_core.formats.keyed.catalogue import (
    CATEGORIES,
    Catalogue,
    Key,
    Resource,
    is_index,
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


def _renamed(resource: Resource, key: Key) -> Resource:
    resource.key, resource.form = key, suggested_form(key)
    return resource
