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


def negation_gap(source: str, target: str, languages: tuple[str, str]) -> int:
    """By how many negations the two differ. 0 where that cannot be told from a list."""
    other = languages[0] if languages[1] == "en" else languages[1]
    if "en" not in languages or other not in NEGATIONS:
        return 0
    english, foreign = (source, target) if languages[0] == "en" else (target, source)
    ours, theirs = (len(NEGATIONS[other].findall(text)) for text in (english, foreign))
    if theirs > ours:
        return max(theirs - ours - len(IMPLIED_IN_ENGLISH.findall(english)), 0)
    return max(ours - theirs - len(IMPLIED_IN_GERMAN.findall(foreign)) * (other == "de"), 0)
