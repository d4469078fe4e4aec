"""Tells the plurals among keys, and finds the source of a form that only the target has."""

import re
from collections.abc import Iterable, Mapping

from apeqe_core.formats.keyed.catalogue import CATEGORIES, Form, Key, Resource

Forms = dict[str, Resource]
"""By category."""

_SUFFIX = re.compile(rf"(.+?)(_ordinal)?_({'|'.join(CATEGORIES)}|plural|[0-5])", re.DOTALL)
_OLD_SUFFIXES = {"plural": "other", "0": "one"}
"""Before i18next 21. The other numbers are forms between these two."""
_WORDS = {"singular": "one", "dual": "two", "paucal": "few", **{each: each for each in CATEGORIES}}


def named_form(name: str) -> Form | None:
    """On a platform without plurals, programs choose among keys such as `Days_Dual` themselves."""
    found = re.fullmatch(r"(.+)[._](\w+)", name)
    category = found and _WORDS.get(found[2].lower())
    return Form((found[1],), category, False, False) if found and category else None


def suggested_form(key: Key) -> Form | None:
    """As Rails nests the forms under a key, or as i18next appends them to it."""
    if key[-1] in CATEGORIES and len(key) > 1:
        return Form(key[:-1], key[-1], is_declared=False)
    if not (suffixed := _SUFFIX.fullmatch(key[-1])):
        return None
    name, ordinal, suffix = suffixed.groups("")
    is_cldr = suffix in CATEGORIES and not ordinal
    return Form((*key[:-1], name + ordinal), _OLD_SUFFIXES.get(suffix, suffix), False, is_cldr)


def grouped(resources: Iterable[Resource]) -> dict[Key, Forms]:
    groups: dict[Key, Forms] = {}
    for resource in resources:
        if resource.form:
            groups.setdefault(resource.form.base, {})[resource.form.category] = resource
    return groups


def source_plurals(by_key: Mapping[Key, Resource]) -> dict[Key, Forms]:
    """Only the source is asked what is a plural, so that no edit of a target changes that."""
    groups = grouped(by_key.values())
    for base, forms in groups.items():
        if base in by_key and "other" in forms and forms["other"].key[-1].endswith("_plural"):
            forms["one"] = by_key[base]
    return {base: forms for base, forms in groups.items() if _is_plural(forms)}


def _is_plural(forms: Forms) -> bool:
    """Unlike `step_one`, `step_two` and `step_other`, or a lone `other`."""
    if any(each.form and each.form.is_declared for each in forms.values()):
        return True
    if "other" not in forms:
        return False
    is_counted = re.search(r"\{+ ?count\b", forms["other"].unit)
    return bool(is_counted) or "few" in forms or ("one" in forms and "two" not in forms)


def source_form(forms: Forms, category: str) -> Resource:
    return forms.get(category) or forms.get("other") or next(iter(forms.values()))
