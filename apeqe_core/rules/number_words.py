"""Whether a text says a number in words: "three", "dritte", "March", "III", "½"."""

import re
import unicodedata
from functools import lru_cache

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from apeqe_core.rules.numerals import find_locale

_LONGEST_SPELLED = 10
"""In digits."""
_USUALLY_SPELLED = 12
"""In a language whose number words are unknown, numbers up to this one pass."""
_DEFAULT_LANGUAGES = ("en", "de")

# Word beginnings, in English and German, that CLDR's number words do not cover.
_IDIOMS = {
    0: r"no\b|none|nil\b|kein|nicht|midnight|mitternacht",
    1: r"an?\b|once|single|mono|uni|per\b|pro\b|jede|each|every|half|halb",
    2: r"both|twice|double|dual|pair|couple|bi|twin|beide|doppel|verdoppel|zwie|paar|half|halb",
    3: r"tri|thrice",
    4: r"quad|quart|viertel",
    6: r"half a |halbes",
    7: r"week|woche|rund um die uhr",
    9: r"sept\b",
    10: r"decade|decimal|jahrzehnt|dekade|dezimal",
    12: r"dozen|noon|midday|dutzend|mittag",
    14: r"fortnight|two weeks|zwei wochen",
    15: r"quarter|viertel",
    24: r"midnight|mitternacht|rund um die uhr|a?round.the.clock",
    30: r"half|halb",
    50: r"half|halb|hälfte",
    100: r"hundred|centur|centen|hundert|jahrhundert",
    200: r"bicenten",
    1000: r"thousand|millenni|tausend|jahrtausend",
}
_ROMAN = [(10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]


def is_spelled_in(text: str, value: str, language: str | None) -> bool:
    if not value.isdigit():
        return value.endswith(".5") and bool(re.search("half|halb|hälfte|½", text, re.IGNORECASE))
    if len(value) > _LONGEST_SPELLED:
        return False
    number = int(value)
    if any(value in _digits_of(sign) for sign in text if sign.isnumeric() and not sign.isdecimal()):
        return True
    if 0 < number < 40 and re.search(rf"\b{_roman(number)}(?:e|er|ème)?\b", text):
        return True
    patterns = [_words(number, code) for code in ([language] if language else _DEFAULT_LANGUAGES)]
    if number <= _USUALLY_SPELLED and not (language and all(patterns)):
        return True
    return any(pattern and pattern.search(text) for pattern in patterns)


def _digits_of(sign: str) -> list[str]:
    """Those of ², ½ or ③."""
    return re.findall(r"\d+", unicodedata.normalize("NFKC", sign))


def _roman(number: int) -> str:
    letters = ""
    for worth, letter in _ROMAN:
        times, number = divmod(number, worth)
        letters += letter * times
    return letters


@lru_cache(maxsize=1024)
def _words(number: int, language: str) -> re.Pattern[str] | None:
    """None if the language's number words are not known."""
    locale = find_locale(language)
    engine = locale and _engine(locale.language)
    if not (locale and engine):
        return None
    stems = [_stem(word) for word in _spellings(engine, number)]
    if 1 <= number <= 12:
        months = (locale.months["format"][width][number] for width in ("wide", "abbreviated"))
        stems += [re.escape(month.rstrip(".")) + r"\b" for month in months]
    if number in _IDIOMS:
        stems.append(_IDIOMS[number])
    # Only in scripts with spaces does a number word start a word.
    start = r"(?<![A-Za-zÀ-ɏͰ-ӿ])"
    return re.compile(f"{start}(?:{'|'.join(stems)})", re.IGNORECASE) if stems else None


def _spellings(engine: RbnfEngine, number: int) -> set[str]:
    words: set[str] = set()
    for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL, FormatPurpose.YEAR):
        try:
            words.update(engine.format_number(number, purpose).text_by_ruleset.values())
        except (RbnfError, ValueError):
            continue
    return {word for word in words if word.strip()}


def _stem(word: str) -> str:
    """Without its last letter, which may inflect: twenty, twenties."""
    stem = word[:-1] if len(word) > 5 else word
    return "[- ]?".join(map(re.escape, re.split("[- ]", stem)))


@lru_cache(maxsize=64)
def _engine(language: str) -> RbnfEngine | None:
    try:
        return RbnfEngine.for_language({"nb": "no"}.get(language, language))
    except ValueError:
        return None
