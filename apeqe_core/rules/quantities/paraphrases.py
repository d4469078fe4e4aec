"""Whether a text may say a number in words: "three", "dritte", "March", "III", "a dozen".

This is lenient, as it only ever spares a finding.
"""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from apeqe_core.rules.quantities.locales import find_locale
from apeqe_core.rules.quantities.names import fold
from apeqe_core.rules.quantities.number_words import has_number_words, spell
from apeqe_core.rules.quantities.reading import Reading

_MOST_TRIED = 10
_LARGEST_SPELLED = 10**10
_USUALLY_SPELLED = 12
"""In a language whose number words are unknown, numbers up to this one pass."""
_DEFAULT_LANGUAGES = ("en", "de")

_HALF = (
    "half|halb|hälfte|anderthalb|demi|moitié|medi[oa]|mitad|mei[oa]|metade|mezz|metà|helft|hälft"
    "|halv|pół|poło|půl|polo|пол|пів|yarı|buçuk|نصف|आध|डेढ़|ढाई|半|반"
)
_IDIOMS = {
    0: r"no\b|none|nil\b|null|zero|kein|nicht|midnight|mitternacht|minuit|medianoche|meia noite",
    2: r"both|twice|doubl|dual|pair|couple|duo|bi|twin|beide|doppel|verdoppel|zwie|paar|second|"
    rf"dupl|dobl|dopp|dubb|amb[oa]s|двой|двух|дво|оба|обе|dwu|dvou|удво|подво|两|双|倍|{_HALF}",
    3: r"tri|thrice|third|тр[её]х|трой|три|trzy|trój|tří|ثلاث",
    4: r"quad|quart|viertel|четыр|чотир|четвер|czter|čtyř",
    6: rf"semest|{_HALF}",
    7: r"week|woche|rund um die uhr",
    9: r"sept\b",
    10: r"decade|decimal|jahrzehnt|dekade|dezimal|dizaine|decen|dezen|decin|десят|tens\b|teen",
    12: r"dozen|noon|midday|dutzend|mittag|midi|douzaine|doce|dúzia|dozzin|дюжин|полд|midnight",
    14: r"fortnight",
    15: r"quarter|viertel|quinzaine|quincena|fortnight",
    16: r"hex",
    24: r"midnight|mitternacht|rund um die uhr|a?round.the.clock|сут[ко]|круглосут|доб[аиу]"
    r"|dob[ayę]|цілодоб|całodob|dygn|døgn|全天|daily|day\b",
    25: r"quart|viertel",
    30: _HALF,
    50: _HALF,
    100: r"hundred|centur|centen|hundert|jahrhundert|centaine|fully|entire|complete|absolu|total"
    r"|völlig|вполне|полност|абсолют",
    200: r"bicenten",
    1000: r"thousand|millenni|tausend|jahrtausend",
    2000: r"millenni|mil[eêé]ni|millénaire|jahrtausend|tisíciletí|tysiącle|тысячелет|нулев|الألفية",
}
"""Beginnings of words that CLDR's number words do not cover."""
_ROMAN = [(10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]
_WORD_START = r"(?<![a-zß-ɏͰ-ӿ])"
"""Only in scripts with spaces and without joined particles does a number word start a word."""


def may_say(side: Reading, value: Decimal | int) -> bool:
    text = side.text
    if value >= _LARGEST_SPELLED:
        return False
    if value % 1:
        return value % 1 == Decimal("0.5") and bool(re.search(_HALF, text.folded))
    number = int(value)
    if number <= _USUALLY_SPELLED and not has_number_words(text.language):
        return True
    # An article says one, and a dual says two.
    if number == 1 or (number == 2 and _has_dual(text.language)):
        return True
    if not text.written.isascii() and str(number) in _raised_digits(text.written):
        return True
    if 0 < number < 40 and re.search(
        rf"(?<![A-Za-z]){_roman(number)}(?:e|er|ème)?\b", text.written
    ):
        return True
    languages = [text.language] if text.language else _DEFAULT_LANGUAGES
    if 20 < number < 100 and number % 10 and _has_unread_tens(side, number // 10 * 10):
        return True
    return any(
        not _is_part_of_a_number(match, side)
        for language in languages
        for match in islice(_pattern(number, language).finditer(text.folded), _MOST_TRIED)
    )


def _has_unread_tens(side: Reading, tens: int) -> bool:
    """In a form that CLDR lacks, such as the Czech `sedmatřicetiletá` for a woman of 37."""
    stems = {_stem(word) for word in spell(tens, side.text.language)}
    return any(
        not any(one.start < match.end() and match.start() < one.end for one in side.in_words)
        for stem in stems
        for match in islice(re.finditer(stem, side.text.folded), _MOST_TRIED)
    )


def _is_part_of_a_number(match: re.Match[str], side: Reading) -> bool:
    """As `vier` is of `vierzig`."""
    return any(one.start <= match.start() and match.end() + 1 < one.end for one in side.in_words)


def _has_dual(language: str | None) -> bool:
    locale = find_locale(language)
    return bool(locale and "two" in locale.plural_form.tags)


def _raised_digits(text: str) -> list[str]:
    """Those of ², ₂ or ③."""
    signs = "".join(sign if sign.isnumeric() and not sign.isdecimal() else " " for sign in text)
    return re.findall(r"\d+", unicodedata.normalize("NFKC", signs))


def _roman(number: int) -> str:
    letters = ""
    for worth, letter in _ROMAN:
        times, number = divmod(number, worth)
        letters += letter * times
    return letters


@lru_cache(maxsize=2048)
def _pattern(number: int, language: str) -> re.Pattern[str]:
    words = (w for use in ("CARDINAL", "ORDINAL", "YEAR") for w in spell(number, language, use))
    stems = set(map(_stem, words))
    if 1 <= number <= 12 and (locale := find_locale(language)):
        months = (
            fold(locale.months[context][width][number].rstrip("."))
            for context in ("format", "stand-alone")
            for width in ("wide", "abbreviated")
        )
        stems.update(_stem(name) if len(name) > 4 else rf"{re.escape(name)}\b" for name in months)
    if number in _IDIOMS:
        stems.add(_IDIOMS[number])
    return re.compile(f"{_WORD_START}(?:{'|'.join(stems) or '(?!)'})")


def _stem(word: str) -> str:
    """Without what may inflect: twenty, twenties; عشرون, عشرين."""
    stem = fold(
        word.removesuffix("ون") if word.endswith("ون") else word[:-1] if len(word) > 5 else word
    )
    return " ?".join(map(re.escape, stem.split()))
