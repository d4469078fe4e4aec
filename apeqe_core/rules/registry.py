"""All rules. A new family is a module, and an entry in `_FAMILIES`."""

from collections.abc import Iterator
from functools import lru_cache
from weakref import WeakKeyDictionary

from apeqe_core.findings import Finding, Kind, distinct
from apeqe_core.pairs import Languages, Pair
from apeqe_core.rules import android, external, length, patterns, politeness, subtitles
from apeqe_core.rules.copying import kept_terms, names, untranslated, verbatim
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.quantities import check as quantities
from apeqe_core.rules.rule import Family, Item, PairFamily, Rule, Severity
from apeqe_core.rules.spelling import check as spelling
from apeqe_core.rules.syntax import (
    accelerators,
    format_strings,
    markdown,
    placeholders,
    plural_forms,
    tags,
)
from apeqe_core.rules.typography import brackets, end_punctuation, spacing, whitespace, wording
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import read_other_source, read_pair

_FAMILIES: tuple[Family | PairFamily, ...] = (
    placeholders.FAMILY,
    format_strings.FAMILY,
    plural_forms.FAMILY,
    tags.FAMILY,
    markdown.FAMILY,
    accelerators.FAMILY,
    quantities.FAMILY,
    untranslated.FAMILY,
    kept_terms.FAMILY,
    verbatim.FAMILY,
    names.FAMILY,
    patterns.FAMILY,
    length.FAMILY,
    android.FAMILY,
    subtitles.FAMILY,
    politeness.FAMILY,
    whitespace.FAMILY,
    end_punctuation.FAMILY,
    brackets.FAMILY,
    spacing.FAMILY,
    wording.FAMILY,
    spelling.FAMILY,
)

_BROKEN_CHOICE = Rule(
    "plural-syntax",
    Kind.PLACEHOLDER,
    Severity.ERROR,
    "An ICU or Fluent plural or select with broken syntax, a translated keyword or no `other`",
    message="The plural or select syntax is broken: {found}. Its words were not checked.",
)
_BY_KIND = {rule.kind: rule for rule in reversed(external.RULES)}

RULES = {
    rule.name: rule
    for rule in (_BROKEN_CHOICE, *(r for each in _FAMILIES for r in each.rules), *external.RULES)
}
DEFAULT_RULES = RuleOptions(frozenset(name for name, rule in RULES.items() if rule.is_default))

_MOST_FORMS = 8
"""Of a source's branches, that another may borrow from. No plural has as many."""
_CREDITS = ("translator-credits", "translator_credits")
"""Sources that ask for the translators' names and years instead of a translation."""
_found: WeakKeyDictionary[Pair, dict[RuleOptions, tuple[Finding, ...]]] = WeakKeyDictionary()


def rule_of(finding: Finding) -> Rule:
    return RULES[finding.rule] if finding.rule else _BY_KIND[finding.kind]


def limitations(languages: Languages, options: RuleOptions) -> list[str]:
    families = (each for each in _active(options.enabled) if isinstance(each, PairFamily))
    return [message for family in families if (message := family.limitation(languages, options))]


def apply_rules(pair: Pair, options: RuleOptions = DEFAULT_RULES) -> tuple[Finding, ...]:
    """They run once for as long as the pair is in use, however many steps its check takes."""
    known = _found.setdefault(pair, {})
    if (found := known.get(options)) is None:
        try:
            findings = list(_findings(pair, options))
        except ChoiceError as error:
            findings = [_BROKEN_CHOICE.finding(Item(0, len(pair.target), str(error)))]
        findings = [finding for finding in findings if finding.rule in options.enabled]
        found = known[options] = tuple(distinct(findings)) if findings else ()
    return found


@lru_cache(maxsize=16)
def _active(enabled: frozenset[str]) -> list[Family | PairFamily]:
    return [family for family in _FAMILIES if any(rule.name in enabled for rule in family.rules)]


def _findings(pair: Pair, options: RuleOptions) -> Iterator[Finding]:
    """Each message is compared with its own source, and may borrow from the other forms'."""
    messages = read_pair(pair)
    if pair.source in _CREDITS:
        return
    forms = [message.source for message in messages[-_MOST_FORMS:]]
    forms += [read_other_source(pair, text) for text in pair.other_sources]
    compared = [(each, [form for form in forms if form is not each.source]) for each in messages]
    for family in _active(options.enabled):
        if isinstance(family, PairFamily):
            yield from family.check(pair, options)
            continue
        for message, other_forms in compared:
            yield from family.check(pair, message, other_forms)
