"""A document's diagnostics as JSON. LSP wants them all each time, though an edit changes few."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from lsprotocol import types as lsp

from apeqe_core.findings import Review
from lsp_server.checking.checks import Check
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.diagnostics import to_diagnostic, unpaired_keys, unreadable_places


class _Piece(NamedTuple):
    """One segment's diagnostics."""

    review: Review
    lines: range
    json: str


class Rendering:
    """Keeps each segment's JSON for as long as its findings stay, and stay where they are."""

    def __init__(self, unstructure: Callable[[object], object]) -> None:
        self._unstructure = unstructure
        self._pieces: dict[str, _Piece] = {}
        self._on_line: dict[int, set[str]] = {}

    def follow(self, snapshot: Snapshot) -> None:
        """Must get every snapshot that is read."""
        if (edited := snapshot.edited_lines) is None:
            self._pieces, self._on_line = {}, {}
        for line in edited or ():
            for segment_id in self._on_line.pop(line, ()):
                self._pieces.pop(segment_id, None)

    def render(self, snapshot: Snapshot, checks: Mapping[str, Check], ids: Iterable[str]) -> str:
        """The members of a JSON array: what cannot be read, and these segments' findings."""
        parts = [self._json(unreadable_places(snapshot) + unpaired_keys(snapshot))]
        for segment_id in ids:
            review, piece = checks[segment_id].shown.review, self._pieces.get(segment_id)
            if piece is None or piece.review is not review:
                piece = self._pieces[segment_id] = self._piece(snapshot, segment_id, review)
                for line in piece.lines:
                    self._on_line.setdefault(line, set()).add(segment_id)
            parts.append(piece.json)
        return ",".join(filter(None, parts))

    def _piece(self, snapshot: Snapshot, segment_id: str, review: Review) -> _Piece:
        lines, document = snapshot.lines, snapshot.document
        if not (review.findings and document and (segment := document.segment(segment_id))):
            return _Piece(review, range(0), "")
        found = [to_diagnostic(lines, document, segment, each) for each in review.findings]
        first = min(each.range.start.line for each in found)
        last = max(each.range.end.line for each in found)
        return _Piece(review, range(first, last + 1), self._json(found))

    def _json(self, diagnostics: list[lsp.Diagnostic]) -> str:
        members = [self._unstructure(each) for each in diagnostics]
        return json.dumps(members, separators=(",", ":"))[1:-1]
