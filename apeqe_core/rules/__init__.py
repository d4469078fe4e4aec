"""Checks that need no model."""

from collections.abc import Iterator, Sequence

from apeqe_core.findings import Finding
from apeqe_core.pairs import Pair
from apeqe_core.rules.numbers import check_numbers
from apeqe_core.rules.placeholders import check_placeholders
from apeqe_core.text.messages import Message, read_other_source

_CREDITS = ("translator-credits", "translator_credits")
"""Sources that ask for the translators' names and years instead of a translation."""


def apply_rules(pair: Pair, messages: Sequence[Message]) -> Iterator[Finding]:
    """Each message is compared with its own source, and may borrow from the other forms'."""
    if pair.source in _CREDITS:
        return
    forms = [message.source for message in messages]
    forms += [read_other_source(pair, text) for text in pair.other_sources]
    for message in messages:
        other_forms = [form for form in forms if form is not message.source]
        yield from check_placeholders(message, other_forms, pair.source_lang)
        yield from check_numbers(message, other_forms, pair.source_lang, pair.target_lang)
