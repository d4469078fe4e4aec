"""Turns places in the two running texts into findings, and remembers what has been said."""

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.rules.rule import Item, Rule, end_of
from apeqe_core.spans import Edit, Span
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message


class Report:
    def __init__(self, message: Message) -> None:
        self._message = message
        self._in_source: list[Span] = []
        self._in_target: list[Span] = []
        self.findings: list[Finding] = []

    def add(
        self,
        rule: Rule,
        wanted: Span | None,
        found: Span | None,
        fix: Edit | None = None,
        *,
        is_preferred: bool = False,
        names: tuple[str, str] = ("", ""),
    ) -> None:
        """`names` are for the two spans, where they are not to be called as they are written."""
        self.settle(wanted, found)
        message = self._message
        self.findings.append(
            rule.finding(
                _item(message.target, found, names[1]) if found else end_of(message),
                _item(message.source, wanted, names[0]) if wanted else None,
                self._suggestion(fix, is_preferred) if fix else None,
            )
        )

    def settle(self, wanted: Span | None, found: Span | None) -> None:
        self._in_source += filter(None, [wanted])
        self._in_target += filter(None, [found])

    def is_open(self, wanted: Span | None, found: Span | None) -> bool:
        """Whether no finding so far is about either."""
        return not (
            (wanted and any(map(wanted.overlaps, self._in_source)))
            or (found and any(map(found.overlaps, self._in_target)))
        )

    def _suggestion(self, fix: Edit, is_preferred: bool) -> Suggestion | None:
        """None where a tag or a placeholder would be lost."""
        target = self._message.target
        start = target.starts[fix.start]
        span = target.origin(fix) if fix.start < fix.end else Span(start, start)
        if any(hidden.overlaps(span) for hidden in target.protected):
            return None
        return Suggestion(span.start, span.end, fix.text, is_preferred)


def replacing(span: Span, text: str | None) -> Edit | None:
    return None if text is None else Edit(span.start, span.end, text)


def _item(masked: MaskedText, span: Span, name: str) -> Item:
    origin = masked.origin(span)
    return Item(origin.start, origin.end, name or span.of(masked.text))
