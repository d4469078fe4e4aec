"""The units and currencies beside a number, in CLDR's words for a language."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from babel import Locale

from apeqe_core.rules.quantities.frequencies import TIMES, TIMES_NAMES, rate_adverbs
from apeqe_core.rules.quantities.locales import own_and_english
from apeqe_core.rules.quantities.names import Mention, Names, Text
from apeqe_core.spans import Span

_UNITS = {
    "angle": "degree",
    "area": "square-kilometer hectare square-meter square-centimeter square-mile acre square-yard "
    "square-foot square-inch",
    "concentr": "percent permille mole",
    "consumption": "liter-per-100-kilometer mile-per-gallon",
    "digital": "petabyte terabyte terabit gigabyte gigabit megabyte megabit kilobyte kilobit "
    "byte bit",
    "duration": "century decade year month week day hour minute second millisecond microsecond "
    "nanosecond",
    "electric": "ampere milliampere ohm volt",
    "energy": "kilocalorie calorie kilojoule joule kilowatt-hour",
    "force": "pound-force newton",
    "frequency": "gigahertz megahertz kilohertz hertz",
    "graphics": "pixel megapixel",
    "length": "kilometer meter decimeter centimeter millimeter micrometer nanometer mile yard "
    "foot inch nautical-mile mile-scandinavian",
    "mass": "tonne kilogram gram milligram microgram ton stone pound ounce",
    "power": "gigawatt megawatt kilowatt watt milliwatt horsepower",
    "pressure": "millimeter-ofhg pound-force-per-square-inch bar millibar atmosphere pascal "
    "hectopascal kilopascal megapascal",
    "speed": "kilometer-per-hour meter-per-second mile-per-hour knot",
    "temperature": "generic celsius fahrenheit kelvin",
    "torque": "pound-force-foot newton-meter",
    "volume": "cubic-meter cubic-centimeter cubic-foot cubic-inch hectoliter liter deciliter "
    "centiliter milliliter gallon gallon-imperial quart pint cup fluid-ounce tablespoon teaspoon",
}
"""Those of CLDR's that everyday and technical texts use. Rare ones' symbols are common words."""
_ALSO = {
    "temperature-generic": ("temperature-celsius", "temperature-fahrenheit"),
    "angle-degree": ("temperature-celsius", "temperature-fahrenheit"),
    "mass-ton": ("mass-tonne",),
    "mass-pound": ("GBP",),
    "volume-gallon": ("volume-gallon-imperial",),
    "mass-ounce": ("volume-fluid-ounce",),
    "energy-calorie": ("energy-kilocalorie",),
}
"""What the name of a unit is loosely used for."""
_SPEEDS = re.compile(r"speed-(\w+)-per-(\w+)")
_MORE_NAMES = {
    "en": {
        "concentr-percent": "per cent|pct",
        "length-inch": '"|″|”',
        "length-foot": "′",
        "length-meter": "metre",
        "length-kilometer": "kilometre|kms",
        "length-centimeter": "centimetre",
        "length-millimeter": "millimetre",
        "volume-liter": "litre|l",
        "volume-milliliter": "millilitre|ml|cc",
        "volume-microliter": "μl|μL|microliter|microlitre",
        "consumption-liter-per-100-kilometer": "l/100 km|l/100km",
        "mass-tonne": "tonne",
        "mass-kilogram": "kilo",
        "mass-microgram": "mcg|ug",
        "mass-nanogram": "nanogram",
        "mass-pound": "lbs",
        "concentr-ppm": "ppm",
        "activity-international-unit": "IU|IE|I.E.|UI",
        "charge-ampere-hour": "Ah",
        "charge-milliampere-hour": "mAh",
        "rotation-per-minute": "rpm|U/min|tr/min|giri/min|об/мин",
        "energy-watt-hour": "Wh",
        "radiation-sievert": "Sv",
        "sound-decibel": "dB|dBA",
        "light-lumen": "lm",
        "light-lux": "lx",
        "duration-hour": "h|hrs",
        "duration-minute": "mins",
        "duration-second": "s|secs",
        "temperature-celsius": "° C|℃|degrees C|degrees centigrade|C",
        "temperature-fahrenheit": "° F|℉|degrees F|F",
        "torque-newton-meter": "Nm",
        "torque-pound-force-foot": "ft-lb|lb-ft|ft-lbs|ft lbf",
        "area-square-foot": "sq. ft|ft²",
        "area-square-meter": "m2",
        "area-square-kilometer": "km2",
        "volume-cubic-meter": "m3",
        "speed-kilometer-per-hour": "kph|kmh",
        "digital-megabit": "Mbit|Mbps",
        "digital-gigabit": "Gbit|Gbps",
        "digital-kilobyte": "KB",
    },
    "fr": {
        "length-mile": "mille|milles",
        "digital-kibibyte": "Kio",
        "digital-mebibyte": "Mio",
        "digital-gibibyte": "Gio",
        "digital-tebibyte": "Tio",
    },
    "nl": {"temperature-generic": "graad|graden"},
    "ru": {"RUB": "руб", "mass-gram": "г.", "activity-international-unit": "МЕ"},
    "tr": {"TRY": "TL"},
    "uk": {"UAH": "грн"},
    "pt": {"mass-kilogram": "quilo"},
    "ja": {
        "duration-month": "ヶ月|カ月|ヵ月|ケ月",
        "duration-year": "歳",
        "length-centimeter": "センチ",
        "length-kilometer": "キロ",
        "mass-kilogram": "キロ",
        "JPY": "円",
        "$": "ドル",
        "GBP": "ポンド",
    },
    "ko": {"JPY": "엔", "CNY": "위안", "concentr-percent": "퍼센트"},
    "zh": {"CNY": "元", "duration-day": "日", "mass-kilogram": "公斤"},
}
"""Common names that CLDR lacks. `$` is any currency that is written so."""
_PREFIXES = {"p": "pico", "n": "nano", "μ": "micro", "m": "milli", "k": "kilo", "M": "mega"}
_PREFIXES |= {"G": "giga", "T": "tera", "Ki": "kibi", "Mi": "mebi", "Gi": "gibi", "Ti": "tebi"}
_PREFIXED = {
    "capacitance-farad": "F p n μ m",
    "concentr-mole": "mol p n μ m",
    "digital-byte": "B Ki Mi Gi Ti",
    "electric-ampere": "A μ k",
    "electric-ohm": "Ω m k M",
    "electric-volt": "V μ m k",
    "energy-joule": "J M G",
    "energy-watt-hour": "Wh M G T",
    "force-newton": "N k",
    "mass-gram": "g p n",
    "radiation-sievert": "Sv μ m",
    "radioactivity-becquerel": "Bq k M G",
}
"""A symbol, and the prefixes with which CLDR lacks it."""
_CURRENCIES = (
    "USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD TWD MXN ARS CLP COP BRL INR IDR KRW RUB UAH PLN "
    "CZK HUF RON SEK NOK DKK TRY ILS AED SAR EGP ZAR THB VND PHP"
)
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN", "ARS", "CLP", "COP")
_SIGNS = {
    "$": _DOLLARS,
    "US$": ("USD",),
    "¥": ("JPY", "CNY"),
    "RMB": ("CNY",),
    "₽": ("RUB",),
    "₺": ("TRY",),
    "₴": ("UAH",),
}
_SAME_NOUN = {"EGP": ("GBP",), "CAD": ("USD",)}
"""Those whose own names may end otherwise, in `sterling` or `США`."""
_ENGLISH_PER = ("per", "a", "an", "each", "every")
_LINK = re.compile(r" ?(?:(?:de|of|di|من|business|working|calendar) |d'|多)?")
_FEET = re.compile(r"""' ?\d\d?["”]""")
_LONGEST_QUOTATION = 300
_SLASH = re.compile(" ?/ ?")


class Measure(NamedTuple):
    """What a number counts. A unit is CLDR's `kind-name`, and a currency is its ISO code."""

    unit: Mention[str] | None = None
    per: Mention[str] | None = None
    """The unit below the line, in `mg/kg` or `a day`."""


class _Tables(NamedTuple):
    after: Names[str]
    before: Names[str]
    rates: Names[str]


def is_currency(unit: str) -> bool:
    return unit.isupper()


def find_measure(text: Text, start: int, end: int) -> Measure:
    """Of the number in that span."""
    tables = _tables(text.language)
    if _FEET.match(text.folded, end):
        return Measure(Mention(end, end + 1, frozenset({"length-foot"})))
    link = _LINK.match(text.folded, end)
    unit = tables.after.at(text, link.end() if link else end)
    if unit and _is_no_unit(text, unit):
        unit = None
    per_from = unit.end if unit else end
    if lead := _leading_unit(text, start):
        # In 摂氏 5 度 each half narrows the other. In `$5 a day`, or `5 € 10 €`, one is not meant.
        shared = unit.meanings & lead.meanings if unit else lead.meanings
        if unit and shared:
            unit = Mention(unit.start, unit.end, shared)
        elif not unit or (lead.end == start and not lead.of(text.folded).isalpha()):
            unit, per_from = lead, end
    per = _rate(text, per_from, tables)
    if unit and not per:  # As in `täglich 5 mg`.
        per = tables.rates.before(text, min(start, unit.start) - 1)
    if unit and (speed := next(filter(None, map(_SPEEDS.fullmatch, unit.meanings)), None)):
        per = Mention(unit.start, unit.end, frozenset({f"duration-{speed[2]}"}))
        unit = Mention(unit.start, unit.end, frozenset({f"length-{speed[1]}"}))
    return Measure(unit, per)


def _leading_unit(text: Text, start: int) -> Mention[str] | None:
    end = start - (text.folded[start - 1 : start] == " ")
    lead = _tables(text.language).before.before(text, end)
    is_earlier_numbers = (
        lead and text.folded[max(0, lead.start - 2) : lead.start].strip()[-1:].isdigit()
    )
    return None if is_earlier_numbers and end < start else lead


def find_units(text: Text) -> Iterator[Mention[str]]:
    """Wherever they stand, also without a number."""
    return _tables(text.language).after.find_all(text)


def names_unit(text: Text, units: frozenset[str]) -> bool:
    """Whether one of them stands anywhere, as it may before its number or in a heading."""
    leading = _tables(text.language).before.find_all(text)
    return any(not units.isdisjoint(name.meanings) for name in chain(find_units(text), leading))


def may_have_unit(text: Text, end: int, units: frozenset[str]) -> bool:
    """Whether the word after a number at least starts as one of them, as `années` does."""
    link = _LINK.match(text.folded, end)
    name = _tables(text.language).after.at(text, link.end() if link else end, whole=False)
    return name is not None and not units.isdisjoint(name.meanings)


def _is_no_unit(text: Text, name: Span) -> bool:
    """As in `5 in all`, `the 1990s`, `21st`, or at either end of a quotation."""
    if name.of(text.folded) in '"”':
        before = text.written[max(0, name.start - _LONGEST_QUOTATION) : name.start]
        is_quoted = before.count('"') % 2 or before.count("“") > before.count("”")
        return bool(is_quoted) or before.endswith(" ")
    with_digit = text.folded[name.start - 1 : name.end]
    return text.folded.startswith("in ", name.start) or with_digit in ("0s", "1st")


def _rate(text: Text, at: int, tables: _Tables) -> Mention[str] | None:
    if slash := _SLASH.match(text.folded, at):
        return tables.after.at(text, slash.end())
    return tables.rates.at(text, at + (text.folded[at : at + 1] == " "))


@lru_cache(maxsize=32)
def _tables(language: str | None) -> _Tables:
    locales = own_and_english(language)
    patterns = [list(_patterns(locale)) for locale in locales]
    after = (
        chain(((tail, unit) for _, tail, unit, is_rate in own if not is_rate), _money(locale))
        for own, locale in zip(patterns, locales, strict=True)
    )
    heads = ((head, unit) for head, _, unit, is_rate in patterns[0] if not is_rate)
    rates = ((tail, unit) for _, tail, unit, is_rate in patterns[0] if is_rate)
    if locales[0].language == "en":
        rates = ((tail.replace("per", word), unit) for tail, unit in rates for word in _ENGLISH_PER)
    symbols = (entry for locale in locales for entry in _currency_symbols(locale))
    adverbs = rate_adverbs(locales[0].language)
    before = Names(chain(heads, symbols), inflected=False)
    return _Tables(Names(*after, _prefixed_symbols()), before, Names(rates, adverbs))


def _prefixed_symbols() -> Iterator[tuple[str, str]]:
    for unit, listed in _PREFIXED.items():
        symbol, *prefixes = listed.split()
        for prefix in prefixes:
            yield prefix + symbol, unit.replace("-", f"-{_PREFIXES[prefix]}", 1)


def _patterns(locale: Locale) -> Iterator[tuple[str, str, str, bool]]:
    """What stands before and after the number, the unit, and whether it is that of a rate."""
    # Babel's `format_unit` is too slow to call for every form, and has no word for `per`.
    known = locale._data["unit_patterns"]
    for kind, names in _UNITS.items():
        for unit in (f"{kind}-{name}" for name in names.split()):
            for length in ("long", "short"):
                for form, pattern in known.get(unit, {}).get(length, {}).items():
                    head, number, tail = pattern.partition("{0}")
                    for meaning in (unit, *_ALSO.get(unit, ())) if number else ():
                        yield head, tail, meaning, form == "per"
    for unit, names in _MORE_NAMES.get(locale.language, {}).items():
        meanings = _SIGNS.get(unit) or (unit, *_ALSO.get(unit, ()))
        for name in names.split("|"):
            yield from (("", name, meaning, False) for meaning in meanings)
    for name in TIMES_NAMES.get(locale.language, "").split("|"):
        yield "", name, TIMES, False
    yield "", "%", "concentr-percent", False


def _money(locale: Locale) -> Iterator[tuple[str, str]]:
    """By its noun alone too: `dollar` stands for all that have it in their name."""
    yield from _currency_symbols(locale)
    canadian, australian = (locale.currencies.get(code, code).split() for code in ("CAD", "AUD"))
    noun_at = 0 if canadian[0] == australian[0] else -1
    plurals = locale._data["currency_names_plural"]
    for code in _CURRENCIES.split():
        for name in {locale.currencies.get(code, ""), *plurals.get(code, {}).values()}:
            yield name, code
            noun = re.split("[ -]", name.partition(" (")[0])[noun_at]
            if locale.language != "en" or noun.lower() not in ("real", "won"):
                yield from ((noun, each) for each in (code, *_SAME_NOUN.get(code, ())))


def _currency_symbols(locale: Locale) -> Iterator[tuple[str, str]]:
    for code in _CURRENCIES.split():
        symbol = locale.currency_symbols.get(code, code)
        yield from ((sign, code) for sign in (code, symbol) if len(sign) > 1 or not sign.isalpha())
    yield from ((sign, code) for sign, codes in _SIGNS.items() for code in codes)
