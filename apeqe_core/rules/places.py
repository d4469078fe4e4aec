"""From a place in a message's running text to an item or a fix in the pair's own text."""

from apeqe_core.findings import Suggestion
from apeqe_core.rules.rule import Item
from apeqe_core.spans import Span
from apeqe_core.text.masked_text import MaskedText


def item_at(masked: MaskedText, start: int, end: int, name: str | None = None) -> Item:
    """Named by its own text, unless a name is given."""
    span = masked.origin(Span(start, end))
    return Item(span.start, span.end, quoted(masked.text[start:end]) if name is None else name)


def guess_at(masked: MaskedText, start: int, end: int, text: str) -> Suggestion | None:
    """A preferred fix. None if it would take a tag or anything else that is hidden with it."""
    span = masked.origin(Span(start, end))
    if any(item.overlaps(span) for item in masked.protected):
        return None
    return Suggestion(span.start, span.end, text, preferred=True)


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= 80 else f"“{text[:79]}…”"
