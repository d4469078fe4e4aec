"""What identifies a dismissed finding: its words and its segment, never a position."""

import os
from collections import Counter
from pathlib import Path

from apeqe_core.findings import Finding, Kind
from apeqe_core.formats import Document
from apeqe_core.memory.keys import key_of
from apeqe_core.memory.offers import GUESSES
from apeqe_core.pairs import Pair
from apeqe_core.text.words import word_spans

_NEIGHBOURHOOD = 100


def places(path: Path | str, document: Document) -> dict[str, str]:
    """By segment id, a name for the segment that holds when others are added or removed.

    `path` is the file's, or any other name for a document that is not on disk. Where ids merely
    count the segments, the name counts only those with the same source.
    """
    file = os.path.normcase(os.path.realpath(path)) if isinstance(path, Path) else path
    if document.has_ids:
        return {segment.id: f"{file}\0{segment.id}" for segment in document.segments}
    repeats: Counter[str] = Counter()
    found = {}
    for segment in document.segments:
        repeats[segment.pair.source] += 1
        found[segment.id] = f"{file}\0{repeats[segment.pair.source]}"
    return found


def dismissal_key(pair: Pair, finding: Finding, place: str) -> int:
    """A doubt about the same words is the same, be it the model's or the memory's."""
    before = pair.target[max(0, finding.start - _NEIGHBOURHOOD) : finding.start]
    after = pair.target[finding.end : finding.end + _NEIGHBOURHOOD]
    return key_of(
        "dismissal",
        place,
        pair.source,
        [span.of(before) for span in word_spans(before)[-1:]],
        finding.of(pair.target),
        [span.of(after) for span in word_spans(after)[:1]],
        "" if finding.kind in GUESSES else _name(finding),
    )


def _name(finding: Finding) -> str:
    """A message about other segments changes whenever they do."""
    return finding.rule if finding.kind is Kind.CONSISTENCY else finding.message
