"""Words whose shape suggests a name, which a translation may or may not have to copy."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from apeqe_core.findings import Finding, Kind
from apeqe_core.pairs import Pair
from apeqe_core.rules.places import item_at
from apeqe_core.rules.rule import MAX_FINDINGS, Family, Rule, Severity, end_of
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message

_MISSING = Rule(
    "name-missing",
    Kind.VERBATIM,
    Severity.WARNING,
    "A word in CamelCase, snake_case or CAPITALS that the translation lacks",
    message="The translation lacks {wanted}.",
    confidence=0.4,
    is_default=False,
)
_NAME = re.compile(
    r"\b(?=[A-Za-z0-9]*?(?:[a-z][A-Z]|[A-Za-z0-9]_[A-Za-z])|[A-Z]{2,}\b)\w+", re.ASCII
)


def _check(_pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    if not message.source.text.isupper():
        for name in islice(_NAME.finditer(message.source.text), MAX_FINDINGS):
            if name[0] not in message.target.text:
                yield _MISSING.finding(end_of(message), item_at(message.source, *name.span()))


FAMILY = Family((_MISSING,), _check)
