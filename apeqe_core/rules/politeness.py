"""A text addresses its reader in one way. `consistency/` looks across segments."""

from collections.abc import Iterator, Sequence

from apeqe_core.findings import Finding, Kind
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.places import item_at
from apeqe_core.rules.rule import Family, Rule, Severity
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.politeness import find_address

MIXED = Rule(
    "mixed-address",
    Kind.CONSISTENCY,
    Severity.WARNING,
    "Formal and informal address in one segment, or against the rest of the job",
    message="{found}.",
    confidence=0.7,
)


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    informal, formal = find_address(message.target.text, pair.target_lang)
    if informal and formal and Flag.SUBTITLE not in pair.flags:
        casual, polite = (word.of(message.target.text) for word in (informal, formal))
        later, complaint = (
            max(informal, formal),
            f"“{casual}” is informal, and “{polite}” is formal",
        )
        yield MIXED.finding(item_at(message.target, later.start, later.end, complaint))


FAMILY = Family((MIXED,), _check)
