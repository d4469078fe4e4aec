"""The three ways in which a rule finds the target to differ from the source."""

from dataclasses import dataclass

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.spans import Span
from apeqe_core.text.messages import Message

MAX_FINDINGS = 100
"""Of one rule in one message. Past that, the two texts have little to do with each other."""


@dataclass(frozen=True, slots=True)
class Item(Span):
    """A span of the pair's source or target."""

    name: str
    """Such as `the number 5`."""


@dataclass(frozen=True, slots=True)
class Differences:
    """Words the findings of one rule. Their confidence is fixed, not measured."""

    kind: Kind
    confidence: float

    def missing(self, item: Item, message: Message) -> Finding:
        """Nothing says where it belongs, so the finding lies at the end of the text."""
        end = len(message.target.text)
        at = message.target.origin(Span(end, end)).end
        return self.finding(Span(at, at), f"The translation lacks {item.name}.", item)

    def added(self, item: Item, *fixes: Suggestion) -> Finding:
        return self.finding(item, f"The source does not have {item.name} here.", None, *fixes)

    def changed(self, wanted: Item, found: Item, *fixes: Suggestion) -> Finding:
        return self.finding(
            found, f"The source has {wanted.name}, not {found.name}.", wanted, *fixes
        )

    def finding(self, span: Span, text: str, source: Span | None, *fixes: Suggestion) -> Finding:
        sources = (Span(source.start, source.end),) if source else ()
        return Finding(span.start, span.end, self.kind, self.confidence, text, fixes, sources)
