"""The words that negate, in English and in a language that it is translated into."""

import re

_ENGLISH = r"n't\b|\b(?:not?|never|none|nothing|cannot|unable|without|neither)\b"
_OTHERS = {
    "de": r"\b(?:nichts?|kein\w*|nie|niemals|niemand|ohne|weder)\b",
    "fr": r"\b(?:pas|non|jamais|aucune?|rien|sans|impossible|ni)\b",
}
NEGATIONS = {
    language: re.compile(f"{_ENGLISH}|{words}", re.IGNORECASE)
    for language, words in _OTHERS.items()
}
NEGATION = NEGATIONS["de"]

# Words that may hold the other side's negation, as `ungültig` holds that of `not valid`.
IMPLIED_IN_ENGLISH = re.compile(
    r"\b(?:un(?!der|til|it)|non|disa|in(?:valid|correct|active|comp)|fail|missing)|less\b",
    re.IGNORECASE,
)
IMPLIED_IN_GERMAN = re.compile(
    r"\b(?:un(?!d\b|s\b|ser|te[nr])|deaktiv|inaktiv|nein\b)|los(?:e[mnrs]?)?\b|fehl(?!er)",
    re.IGNORECASE,
)
