"""Which numbers each plural form of a language serves, by CLDR."""

from functools import lru_cache

from apeqe_core.languages import base_language

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_COUNTS = range(200)
_AS_CLDR_HAS_THEM = frozenset(
    {"ar", "be", "bs", "cs", "hr", "lt", "pl", "ro", "ru", "sk", "sl", "sr", "uk"}
)
"""Languages with three forms or more, on whose number and order gettext, Qt and Symfony agree."""


@lru_cache(maxsize=64)
def numbers_by_category(language: str | None, ordinal: bool = False) -> dict[str, tuple[int, ...]]:
    """The categories that whole numbers fall into, in order. Empty for an unknown language."""
    from babel import Locale, localedata

    names = (language.replace("-", "_"), base_language(language)) if language else ()
    known = next((name for name in names if name.isidentifier() and localedata.exists(name)), None)
    if known is None:
        return {}
    locale = Locale.parse(known)
    chosen = list(map(locale.ordinal_form if ordinal else locale.plural_form, _COUNTS))
    return {
        category: tuple(count for count in _COUNTS if chosen[count] == category)
        for category in CATEGORIES
        if category in chosen
    }


def categories_by_place(language: str | None, forms: int) -> list[str]:
    """Of a list of so many unnamed forms. Empty where tools differ on what it would mean."""
    categories = list(numbers_by_category(language))
    if forms == len(categories) <= 2:
        return categories
    if base_language(language or "") in _AS_CLDR_HAS_THEM and forms <= len(categories):
        return categories[:forms]
    return []
