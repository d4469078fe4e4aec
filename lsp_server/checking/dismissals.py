"""The findings that were dismissed in a file since it was opened, singly or by confirming.

The memory keeps them for good. These are hidden at once, also without one, and can be restored.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from apeqe_core.findings import Finding, Review
from apeqe_core.memory.dismissals import dismissal_key
from apeqe_core.pairs import Pair
from apeqe_core.risk import with_findings
from lsp_server.checking.checks import DOUBTS
from lsp_server.checking.memories import Write


class Dismissal(NamedTuple):
    pair: Pair
    finding: Finding
    place: str


def finding_key(pair: Pair, finding: Finding) -> str:
    """A name for clients. It holds as long as the finding's words and their neighbours do."""
    before, after = pair.target[: finding.start].split(), pair.target[finding.end :].split()
    words = [before[-1:], finding.of(pair.target), after[:1]]
    # Several things can be missing from one gap.
    missing = [span.start for span in finding.source_spans if finding.start == finding.end]
    identity = json.dumps([pair.source, finding.kind, words, missing])
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


class Dismissals:
    def __init__(self, write: Callable[[Write], None]) -> None:
        self._write = write
        self._by_segment: dict[tuple[str, str], dict[int, Dismissal]] = {}
        self.confirmed: dict[tuple[str, str], str | None] = {}
        """By place and source, the target that the translator stands by."""

    def add(self, dismissal: Dismissal) -> None:
        segment = (dismissal.place, dismissal.pair.source)
        self._by_segment.setdefault(segment, {})[dismissal_key(*dismissal)] = dismissal
        self._write(lambda memory: memory.dismiss(*dismissal))

    def remove(self, dismissal: Dismissal) -> None:
        del self._by_segment[dismissal.place, dismissal.pair.source][dismissal_key(*dismissal)]
        self._write(lambda memory: memory.undismiss(*dismissal))

    def of(self, pair: Pair, place: str) -> list[Dismissal]:
        return list(self._by_segment.get((place, pair.source), {}).values())

    def taken_from(self, pair: Pair, review: Review, place: str) -> Review:
        if self.confirmed.get((place, pair.source)) == pair.target:
            facts = tuple(f for f in review.findings if f.kind not in DOUBTS)
            review = with_findings(
                replace(review, score=review.score if facts else 0.0, model_risk=0.0), facts
            )
        if not (keys := self._by_segment.get((place, pair.source))):
            return review
        kept = (f for f in review.findings if dismissal_key(pair, f, place) not in keys)
        return with_findings(review, kept)
