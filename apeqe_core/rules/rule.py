"""The one shape of all rules."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.pairs import Languages, Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.spans import Span
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message

MAX_FINDINGS = 100
"""Of one rule in one message. Past that, the two texts have little to do with each other."""


class Severity(StrEnum):
    ERROR = "error"
    """The text is certainly broken."""
    WARNING = "warning"


@dataclass(frozen=True, slots=True)
class Item(Span):
    """A span of the pair's source or target."""

    name: str
    """Such as `the number 5`."""


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    """Never changes, as scripts rely on it."""
    kind: Kind
    severity: Severity
    finds: str
    """For the docs, as is `fix`."""
    fix: str = "None"
    message: str = ""
    """With `{wanted}` for the source's item and `{found}` for the target's."""
    confidence: float = 1.0
    """Fixed, not measured."""
    is_default: bool = True
    """False for one that is noisy on real files. It runs only if it is selected."""
    risk: float | None = None
    """What a warning adds to its segment's risk, from 0 to 1, if not what its kind does."""

    def finding(
        self, found: Item, wanted: Item | None = None, fix: Suggestion | None = None
    ) -> Finding:
        text = self.message.format(found=found.name, wanted=wanted and wanted.name)
        sources = (Span(wanted.start, wanted.end),) if wanted else ()
        fixes = (fix,) if fix else ()
        return Finding(
            found.start, found.end, self.kind, self.confidence, text, fixes, sources, self.name
        )


@dataclass(frozen=True, slots=True)
class Family:
    """Rules that are applied together."""

    rules: tuple[Rule, ...]
    check: Callable[[Pair, Message, Sequence[MaskedText]], Iterable[Finding]]
    """Takes one message of a pair, and the pair's other source forms."""


@dataclass(frozen=True, slots=True)
class PairFamily:
    """Rules that see the whole pair, and what the settings say."""

    rules: tuple[Rule, ...]
    check: Callable[[Pair, RuleOptions], Iterable[Finding]]
    """Findings of rules that are off are dropped, so it need only skip work that is slow."""
    limitation: Callable[[Languages, RuleOptions], str | None] = lambda languages, options: None
    """What the user should be told once, such as that a language has no dictionary."""


def end_of(message: Message) -> Item:
    """Where something missing is marked, as nothing says where it belongs."""
    end = len(message.target.text)
    at = message.target.origin(Span(end, end)).end
    return Item(at, at, "")
