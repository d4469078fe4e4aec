"""How a language writes numbers and dates, by CLDR."""

import re
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol, get_group_symbol

from apeqe_core.languages import stated_subtags

ENGLISH = Locale("en")


@lru_cache(maxsize=64)
def find_locale(language: str | None) -> Locale | None:
    if not language:
        return None
    code, script, region, _ = stated_subtags(language)
    for parts in ((code, script, region), (code, script), (code,)):
        try:
            return Locale.parse("_".join(filter(None, parts)))
        except (ValueError, UnknownLocaleError):
            continue
    return None


def own_and_english(language: str | None) -> list[Locale]:
    """English symbols and abbreviations are written everywhere."""
    locale = find_locale(language)
    if not locale or locale == ENGLISH:
        return [ENGLISH]
    # Portuguese of no region is Brazil's to CLDR, but not to everyone.
    return [locale, Locale("pt", "PT"), ENGLISH] if language == "pt" else [locale, ENGLISH]


@lru_cache(maxsize=64)
def separators(language: str | None) -> tuple[str, str] | None:
    """The language's decimal sign and its sign between thousands."""
    locale = find_locale(language)
    return (get_decimal_symbol(locale), get_group_symbol(locale)) if locale else None


@lru_cache(maxsize=64)
def date_pattern(language: str | None) -> str | None:
    """Such as `dd.MM.y`."""
    locale = find_locale(language)
    return re.sub("y+", "y", locale.date_formats["short"].pattern) if locale else None
