"""Words: the units that get a tag, in training and in serving alike."""

import re

from apeqe_core.spans import Span

_WORD = re.compile(r"\w+(?:(?:[-'’]|(?<=\d)[.,:](?=\d))\w+)*|\S")


def word_spans(text: str) -> list[Span]:
    """Words, numbers and single punctuation marks. `E-Mail` and `1.000,5` are one word each."""
    return [Span(*match.span()) for match in _WORD.finditer(text)]
