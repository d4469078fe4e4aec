"""The core's spans and edits as the protocol's ranges and text edits, and back."""

from collections.abc import Iterable

from lsprotocol import types as lsp

from apeqe_core.positions import Lines, Position
from apeqe_core.spans import Edit, Span


def to_offset(lines: Lines, position: lsp.Position) -> int:
    return lines.offset(Position(position.line, position.character))


def to_span(lines: Lines, place: lsp.Range) -> Span:
    return Span(*sorted([to_offset(lines, place.start), to_offset(lines, place.end)]))


def to_range(lines: Lines, span: Span) -> lsp.Range:
    return lsp.Range(
        lsp.Position(*lines.position(span.start)), lsp.Position(*lines.position(span.end))
    )


def to_text_edits(lines: Lines, edits: Iterable[Edit]) -> list[lsp.TextEdit]:
    return [lsp.TextEdit(to_range(lines, edit), edit.text) for edit in edits]
