"""A language's words for numbers and scales, from CLDR's rules for spelling numbers out."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from babel import Locale

from apeqe_core.rules.quantities.frequencies import multiples
from apeqe_core.rules.quantities.locales import find_locale, own_and_english
from apeqe_core.rules.quantities.names import Names

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_SIMPLE_NUMBERS = (*range(100), *range(100, 1001, 100))
"""All others are made of these and the scales."""
_SCALES = (100, 10**3, 10**6, 10**9, 10**12)
_MORE_SCALES = {
    "en": {"k": 3, "m": 6, "mn": 6, "mm": 6, "mln": 6, "mio": 6, "bn": 9, "bln": 9, "mld": 9}
    | {"tn": 12, "lakh": 5, "crore": 7},
    "ar": {"بليون": 9, "بلايين": 9, "تريليون": 12},
    "de": {"tsd": 3, "mill": 6, "trillion": 18},
    "es": {"trillón": 18, "trillones": 18},
    "fr": {"trillion": 18},
    "hi": {"मिलियन": 6, "बिलियन": 9, "ट्रिलियन": 12},
    "nl": {"triljoen": 18},
    "zh": {"萬": 4, "億": 8, "万": 4, "亿": 8},
}
"""Powers of ten, by the names that CLDR lacks."""


@lru_cache(maxsize=32)
def number_names(language: str | None) -> Names[int]:
    """The pieces of which the language's cardinal numbers are made."""
    simple = ((word, n) for n in _SIMPLE_NUMBERS for word in spell(n, language))
    # Arabic's tens end otherwise after a verb or a preposition.
    oblique = (
        (w[:-2] + "ين", n) for n in range(20, 100) for w in spell(n, language) if w.endswith("ون")
    )
    locale = find_locale(language)
    compact = _compact_scales(locale, "long") if locale and _engine(locale) else ()
    more = (entry for entry in _more(locale) if len(entry[0]) > 4) if locale else ()
    tables = simple, oblique, _spelled_scales(language), _joining_forms(language), compact, more
    return Names(*tables, multiple_names(language).items(), inflected=False)


@lru_cache(maxsize=32)
def multiple_names(language: str | None) -> dict[str, int]:
    """Such as `twice`."""
    locale = find_locale(language)
    return dict(multiples(locale.language)) if locale else {}


@lru_cache(maxsize=32)
def scale_names(language: str | None) -> Names[int]:
    """What may follow digits: `million`, `Mrd.`, `万`."""
    return Names(
        _spelled_scales(language),
        *(
            chain(_compact_scales(locale, "long"), _compact_scales(locale, "short"), _more(locale))
            for locale in own_and_english(language)
        ),
    )


def has_number_words(language: str | None) -> bool:
    return bool(spell(2, language))


@lru_cache(maxsize=8192)
def spell(number: int, language: str | None, purpose: str = "CARDINAL") -> frozenset[str]:
    """In each gender and case. Empty if CLDR cannot. The purposes are `FormatPurpose`'s names."""
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    locale = find_locale(language)
    if not (engine := locale and _engine(locale)):
        return frozenset()
    try:
        words = engine.format_number(number, FormatPurpose[purpose]).text_by_ruleset.values()
    except (RbnfError, ValueError):
        return frozenset()
    return frozenset(word for word in words if word.strip() and not re.search(r"\d", word))


def _joining_forms(language: str | None) -> Iterator[tuple[str, int]]:
    """Some words change beside another: `cien` in `ciento dos`, `十四` in `一百一十四`."""
    for first, last in ((80, 2), *((100, last) for last in (2, 8, *range(10, 20), *range(80, 90)))):
        for word in spell(first + last, language):
            ends = [end for end in spell(last, language) if word.endswith(end)]
            starts = [start for start in spell(first, language) if word.startswith(start)]
            if ends and not starts:
                yield word.removesuffix(max(ends, key=len)).strip(" -"), first
            elif starts and " " not in word:
                yield word.removeprefix(max(starts, key=len)).strip(" -"), last


def _spelled_scales(language: str | None) -> Iterator[tuple[str, int]]:
    """What is left of `five million` without `five`, unless it is two scales, as `百万` is."""
    locale = find_locale(language)
    simple = {name.strip() for name, _ in _compact_scales(locale, "long")} - {""} if locale else ()
    for scale in _SCALES:
        for times in (2, 5):
            for word in spell(times * scale, language):
                starts = [start for start in spell(times, language) if word.startswith(start)]
                rest = word[max(map(len, starts)) :].strip(" -") if starts else ""
                if rest and (rest in simple or not rest.endswith(tuple(simple))):
                    yield rest, scale


def _compact_scales(locale: Locale, length: str) -> Iterator[tuple[str, int]]:
    """The pattern `00 Millionen` serves eight digits, and so its name stands for six zeros."""
    for by_size in locale.compact_decimal_formats.get(length, {}).values():
        for size, pattern in by_size.items():
            if zeros := pattern.pattern.count("0"):
                yield re.sub("[0']", "", pattern.pattern), 10 ** (len(size) - zeros)


def _more(locale: Locale) -> Iterator[tuple[str, int]]:
    return ((name, 10**power) for name, power in _MORE_SCALES.get(locale.language, {}).items())


@lru_cache(maxsize=32)
def _engine(locale: Locale) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    code = {"nb": "no"}.get(locale.language, locale.language)
    known = RbnfEngine.get_supported_languages()
    for name in (f"{code}_{locale.script}", f"{code}_{locale.territory}", code):
        # The file of a region may only refer to its language's.
        if (
            name in known
            and "spellout-numbering" in (one := RbnfEngine.for_language(name)).rulesets
        ):
            return one
    return None
