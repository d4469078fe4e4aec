"""A plural has the forms that its language needs, and a select has its source's branches."""

from collections.abc import Iterator, Set
from functools import partial

from apeqe_core.findings import Finding, Kind
from apeqe_core.languages import base_language
from apeqe_core.pairs import Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.rule import Item, PairFamily, Rule, Severity
from apeqe_core.text.branches import parse_choices, pipe_categories
from apeqe_core.text.choices import Choice, choices
from apeqe_core.text.messages import read_pair
from apeqe_core.text.plurals import numbers_by_category

_rule = partial(Rule, kind=Kind.PLACEHOLDER, severity=Severity.WARNING, confidence=0.8)
_FORM = _rule(
    "plural-form-missing",
    finds="A plural that lacks a form which CLDR gives its language",
    message="This language also needs {found}.",
)
_BRANCH = _rule(
    "branch-missing",
    finds="A select or plural without one of the source's branches, such as `=0`",
    message="The translation has no branch {found}.",
)
_CHANGED = _rule(
    "branch-changed",
    severity=Severity.ERROR,
    finds="A select's key that is translated, or a plural's `offset` or type that is changed",
    message="The source has {found}.",
    confidence=1.0,
)

_GENDERS = frozenset({"male", "female", "masculine", "feminine", "neuter", "m", "f", "other"})
_OPTIONAL = {
    "he": "two",
    **dict.fromkeys(("tr", "az", "hu", "fa", "ka", "kk", "ky", "uz", "mn", "eu", "bn"), "one"),
}
"""Forms that mostly read as `other` does, as the noun after a number stays the same."""


def _check(pair: Pair, _options: RuleOptions) -> Iterator[Finding]:
    if pair.plural and pair.plural.categories:
        yield from _forms(Item(0, len(pair.target), ""), pair.plural.categories, pair.target_lang)
    if ("{" not in pair.target and "|" not in pair.source) or read_pair(pair)[0].branch.is_whole:
        return
    if parsed := parse_choices(pair):
        originals: dict[str, list[Choice]] = {}
        for choice in choices(parsed[0]):
            originals.setdefault(choice.name, []).append(choice)
        for choice in choices(parsed[1]):
            yield from _compare(choice, originals.get(choice.name, [])[:8], pair)
    elif categories := pipe_categories(pair, len(read_pair(pair))):
        end = Item(len(pair.target), len(pair.target), "")
        yield from _forms(end, set(categories), pair.target_lang)


def _compare(choice: Choice, originals: list[Choice], pair: Pair) -> Iterator[Finding]:
    head = partial(Item, choice.head.start, choice.head.end)
    is_fluent = pair.target.startswith("->", choice.head.end - 2)
    keys = {key for original in originals for key in original.branches}
    if choice.is_plural and keys != {"other"}:
        ordinal = choice.type == "selectordinal"
        yield from _forms(head(""), choice.branches.keys(), pair.target_lang, ordinal)
    if not originals:
        return
    original = originals[0]
    lost = [
        key for key in keys - choice.branches.keys() if all(key in o.branches for o in originals)
    ]
    strangers = sorted(choice.branches.keys() - keys)
    settings = {(each.type, each.offset) for each in originals}
    if not is_fluent and (choice.type, choice.offset) not in settings:
        heads = (" ".join(original.head.of(pair.source).split()), choice.head.of(pair.target))
        yield _CHANGED.finding(head("“{}”, not “{}”".format(*heads)))
    elif lost and strangers and not original.is_plural and not choice.is_plural:
        yield _CHANGED.finding(head(f"the branch “{min(lost)}”, not “{strangers[0]}”"))
    else:
        for key in sorted(lost):
            is_covered = {"=1": "one", "=0": "zero", "=2": "two"}.get(key) in choice.branches
            is_needed = key[0] == "=" and key != "=1" if original.is_plural else key not in _GENDERS
            if is_needed and not is_covered:
                yield _BRANCH.finding(head(f"“{key}”"))


def _forms(
    place: Item, present: Set[str], language: str | None, ordinal: bool = False
) -> Iterator[Finding]:
    table = numbers_by_category(language, ordinal)
    optional = {_OPTIONAL.get(base_language(language or ""))}
    if "other" in present and "other" not in table:
        optional.add("many")  # Russian's `other` is for fractions, and so is free to stand in.
    lacking = [
        f"“{category}” ({', '.join(map(str, left[:3]))})"
        for category, numbers in table.items()
        if category not in present and category not in optional
        if (left := [n for n in numbers if f"={n}" not in present]) and left != [0]
    ]
    if lacking:
        forms = f"the form{'s' * (len(lacking) > 1)} {' and '.join(lacking)}"
        yield _FORM.finding(Item(place.start, place.end, forms))


FAMILY = PairFamily((_FORM, _BRANCH, _CHANGED), _check)
