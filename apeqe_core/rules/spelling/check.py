"""The rule on spelling. Suggestions cost far more, and are left to `suggestions.py`."""

from collections.abc import Iterator
from itertools import islice

from apeqe_core.findings import Finding, Kind
from apeqe_core.languages import language_name
from apeqe_core.pairs import Languages, Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.rule import MAX_FINDINGS, Item, PairFamily, Rule, Severity
from apeqe_core.rules.spelling.speller import find_speller
from apeqe_core.spans import Span
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import read_pair

RULE = Rule(
    "spelling",
    Kind.SPELLING,
    Severity.WARNING,
    "A word that is in no dictionary, word list or glossary, and not in the source",
    fix="A guess",
    message="“{found}” is not in the dictionary.",
    confidence=0.5,
)


def find_misspellings(pair: Pair, options: RuleOptions) -> Iterator[tuple[MaskedText, Span]]:
    """Each in the running text that has it."""
    if speller := find_speller(pair.target_lang, options):
        for message in read_pair(pair):
            source = " ".join((message.source.text, *pair.other_sources))
            spans = speller.misspellings(message.target.text, source, options.words)
            yield from ((message.target, span) for span in islice(spans, MAX_FINDINGS))


def _check(pair: Pair, options: RuleOptions) -> Iterator[Finding]:
    for masked, span in find_misspellings(pair, options):
        origin = masked.origin(span)
        yield RULE.finding(Item(origin.start, origin.end, span.of(masked.text)))


def _limitation(languages: Languages, options: RuleOptions) -> str | None:
    """Only whoever has asked for spelling is told that there is no dictionary."""
    language = languages[1]
    speller = find_speller(language, options)
    if speller.problem:
        return f"spelling is not checked in full: {speller.problem}"
    if speller or not (language and options.expects_spelling):
        return None
    return (
        f"spelling is not checked, as there is no dictionary for {language_name(language)}; "
        f"try: apeqe dictionaries install {language}"
    )


FAMILY = PairFamily((RULE,), _check, _limitation)
