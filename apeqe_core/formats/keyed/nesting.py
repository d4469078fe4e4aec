"""Nested files that hold everything under the name of their language, as Rails asks."""

from dataclasses import replace

from apeqe_core.formats.keyed.catalogue import Catalogue
from apeqe_core.formats.keyed.plurals import suggested_form
from apeqe_core.formats.sources.marks import language_of


def without_language_root(catalogue: Catalogue) -> Catalogue:
    keys = [resource.key for resource in catalogue.resources]
    roots = {key[0] for key in keys}
    if len(roots) != 1 or min(map(len, keys)) < 2 or not (language := language_of(roots.pop())):
        return catalogue
    for resource in catalogue.resources:
        resource.key = resource.key[1:]
        resource.form = suggested_form(resource.key)
    return replace(catalogue, language=language, opaque={key[1:] for key in catalogue.opaque})
