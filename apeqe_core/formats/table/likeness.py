"""What two columns of text look like, where no header says what they are."""

import re
from collections.abc import Sequence

_ENGLISH_WORDS = re.compile(
    r"\b(?:the|and|you|your|with|this|that|not|are|have|has|from|please|cannot|been|there)\b",
    re.IGNORECASE,
)
"""Common in English, and next to unknown in other languages."""
_RUNNING_TEXT = re.compile(r"\s[^\W\d_A-ZÀ-Þ]|[.!?:…]$|[\u0e00-\u0eff\u3040-\u9fff]{5}")
"""A later word without a capital, a sentence's end, or a stretch of a script without spaces."""
_TITLE = re.compile(r"[^\W\d]+(?: [A-Z]\w*)?")


def english_words(column: Sequence[str]) -> int:
    return len(_ENGLISH_WORDS.findall("\n".join(column)))


def looks_translated(sources: Sequence[str], targets: Sequence[str]) -> bool:
    """Unlike names and places, questions and answers, or things and their descriptions."""
    rows = [row for row in zip(sources, targets, strict=True) if all(row)]
    is_titled = len(rows) > 1 and all(map(_TITLE.fullmatch, rows[0]))
    sentences = [row for row in rows if _RUNNING_TEXT.search(row[0])]
    # In UTF-8, a translation is about as long as its source, in any script.
    sizes = [sorted(len(cell.encode("utf-8", "replace")) for cell in row) for row in sentences]
    alike = sum(longer <= 3 * shorter + 10 for shorter, longer in sizes)
    fewer, more = sorted((english_words(sources), english_words(targets)))
    if fewer > 1 and 3 * fewer > more:
        return False  # Both are English.
    return (more > 2 or not is_titled) and 2 * alike >= max(len(rows), 1)
