"""The passages that a model reviews, and its findings carried back to the pair."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from apeqe_core.findings import Finding, Suggestion
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT, Edit, Span
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.rewording import original_edit
from apeqe_core.text.splitting import split_message

_Place = TypeVar("_Place", bound=Span)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A passage, and where it starts in a message's running text."""

    passage: Passage
    message: Message
    source_start: int
    target_start: int

    def carried_back(self, finding: Finding) -> Finding | None:
        """The finding in the pair's offsets. None if it is about protected things alone."""
        in_message = dataclasses.replace(
            moved(finding, self.target_start),
            suggestions=tuple(moved(fix, self.target_start) for fix in finding.suggestions),
            source_spans=tuple(moved(span, self.source_start) for span in finding.source_spans),
        )
        return carried_back(self.message, in_message)


def carried_back(message: Message, finding: Finding) -> Finding | None:
    """From the offsets of the message's running text to the pair's."""
    span = _underlined(message.target, finding)
    if span is None:
        return None
    sources = (_underlined(message.source, source) for source in finding.source_spans)
    fixes = (_suggestion(message.target, fix) for fix in finding.suggestions)
    return dataclasses.replace(
        finding,
        start=span.start,
        end=span.end,
        suggestions=tuple(filter(None, fixes)),
        source_spans=tuple(filter(None, sources)),
    )


def _suggestion(masked: MaskedText, offered: Suggestion) -> Suggestion | None:
    edit = original_edit(masked, Edit(offered.start, offered.end, offered.text))
    return Suggestion(edit.start, edit.end, edit.text, offered.preferred) if edit else None


def find_excerpts(message: Message) -> Iterator[Excerpt]:
    """Leaves out a part that has no words on one side, such as `%s: %d`."""
    for source, target in split_message(message):
        passage = Passage(source.of(message.source.text), target.of(message.target.text))
        if any(map(str.isalpha, passage.source)) and any(map(str.isalpha, passage.target)):
            yield Excerpt(passage, message, source.start, target.start)


def moved(span: _Place, by: int) -> _Place:
    return dataclasses.replace(span, start=span.start + by, end=span.end + by)


def _underlined(masked: MaskedText, span: Span) -> Span | None:
    """The span in the original, without objects at its ends, and within one branch."""
    if span.start == span.end:
        return masked.origin(span)
    text = span.of(masked.text)
    start = span.end - len(text.lstrip(OBJECT + " "))
    end = span.start + len(text.rstrip(OBJECT + " "))
    if start >= end:
        return None
    found = masked.origin(Span(start, end))
    syntax = masked.syntax_within(found)
    return Span(found.start, syntax.start) if syntax else found
