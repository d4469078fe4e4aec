"""The English and German words that negate."""

import re

NEGATION = re.compile(
    r"n't\b|\b(?:not?|never|none|nothing|cannot|unable|without|neither"
    r"|nichts?|kein\w*|nie|niemals|niemand|ohne|weder)\b",
    re.IGNORECASE,
)
