"""All rules. A new family is a module, and an entry in `_FAMILIES`."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from apeqe_core.findings import Finding, Kind, distinct
from apeqe_core.pairs import Pair
from apeqe_core.rules import numbers, placeholders
from apeqe_core.rules.rule import Item, Rule, Severity
from apeqe_core.text.icu import IcuError
from apeqe_core.text.messages import read_other_source, read_pair

_FAMILIES = (placeholders.FAMILY, numbers.FAMILY)

_BROKEN_CHOICE = Rule(
    "plural-syntax",
    Kind.PLACEHOLDER,
    Severity.ERROR,
    "An ICU plural or select with broken syntax, a translated keyword or no `other`",
    message="The plural or select syntax is broken: {found}. Its words were not checked.",
)
_BY_KIND = {
    kind: Rule(name, kind, Severity.WARNING, finds, "A guess")
    for name, kind, finds in [
        ("glossary-term", Kind.TERM, "A required term that is missing, or a forbidden one"),
        ("earlier-correction", Kind.MEMORY, "Words that you have corrected before"),
        ("doubtful-word", Kind.WORD, "Words that the model doubts"),
        ("doubtful-gap", Kind.OMISSION, "A place where the model misses words"),
    ]
}
"""The glossary, the memory and the model word their own findings."""

RULES = {
    rule.name: rule
    for rule in (_BROKEN_CHOICE, *(r for each in _FAMILIES for r in each.rules), *_BY_KIND.values())
}

_CREDITS = ("translator-credits", "translator_credits")
"""Sources that ask for the translators' names and years instead of a translation."""
_found: WeakKeyDictionary[Pair, tuple[Finding, ...]] = WeakKeyDictionary()


def rule_of(finding: Finding) -> Rule:
    return RULES[finding.rule] if finding.rule else _BY_KIND[finding.kind]


def apply_rules(pair: Pair) -> tuple[Finding, ...]:
    """They run once for as long as the pair is in use, however many steps its check takes."""
    if (found := _found.get(pair)) is None:
        try:
            found = tuple(distinct(_findings(pair)))
        except IcuError as error:
            found = (_BROKEN_CHOICE.finding(Item(0, len(pair.target), str(error))),)
        _found[pair] = found
    return found


def _findings(pair: Pair) -> Iterator[Finding]:
    """Each message is compared with its own source, and may borrow from the other forms'."""
    messages = read_pair(pair)
    if pair.source in _CREDITS:
        return
    forms = [message.source for message in messages]
    forms += [read_other_source(pair, text) for text in pair.other_sources]
    for message in messages:
        other_forms = [form for form in forms if form is not message.source]
        for family in _FAMILIES:
            yield from family.check(pair, message, other_forms)
