"""Language codes and names, as files and people write them."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

_TAG = re.compile(r"([a-z]{2,3})((?:[-_][a-z0-9]{2,8})*)(?:\.[\w-]+)?(?:@(\w+))?", re.ASCII)
_SCRIPT = re.compile("[A-Z][a-z]{3}")
_REGION = re.compile("[A-Z]{2}|[0-9]{3}")
_MODIFIERS = {
    "valencia": "valencia",
    "ijekavian": "ijekavsk",
    "ijekavianlatin": "Latn-ijekavsk",
    "iqtelif": "Latn",
}
"""Gettext's, other than the names of scripts. The rest, such as `@euro`, change no spelling."""
_SCRIPTS_OF_DOTNET = {"chs": "Hans", "cht": "Hant"}
_NAME = re.compile(r"([^()]+?) ?(?:\(([^()]+)\))?")
_NAMING_LANGUAGES = ("en", "de", "fr", "es")
"""Languages whose names for other languages and for countries are understood."""
_MORE_NAMES = (
    "ar العربية,bg български,ca català,cs čeština,da dansk,el ελληνικά,et eesti,fa فارسی,fi suomi,"
    "he עברית,hi हिन्दी,hr hrvatski,hu magyar,id bahasa indonesia,lt lietuvių,lv latviešu,"
    "nl nederlands,no norsk,pl polski,pt português,ro română,ru русский,sk slovenčina,"
    "sl slovenščina,sr српски,sv svenska,th ไทย,tr türkçe,uk українська,vi tiếng việt,"
    "ja 日本語,ja 日语,ja 日文,ja 일본어,ko 한국어,ko 韓国語,ko 韩语,zh 中文,zh 中国語,zh 중국어,"
    "zh-Hans 简体中文,zh-Hant 繁體中文,en 英語,en 英语,en 英文,en 영어,en английский,en англійська,"
    "en inglese,en inglês,en engels,en angielski,en engelska,en engelsk,en angličtina"
)
"""Languages' own names, and theirs for English. Loading each one's tables would take a second."""


class Subtags(NamedTuple):
    """What a tag means. A part is empty where CLDR has no guess."""

    language: str
    script: str = ""
    region: str = ""
    variant: str = ""


@lru_cache(maxsize=1024)
def normalize_language(value: str) -> str | None:
    """The BCP 47 tag for a code or a name (`de_DE`, `deu`, `German`), or None if it is neither."""
    value = " ".join(value.casefold().split())
    if tag := _TAG.fullmatch(value):
        base = _known_code(tag[1])
        if base:
            return _joined(base, [*map(_subtag, re.split("[-_]", tag[2])[1:]), *_modifier(tag[3])])
    return _from_name(value)


def stated_subtags(tag: str) -> Subtags:
    """Those that the tag names, with one code for each language: `fil` for `tl`, `nb` for `no`."""
    from babel.core import get_global

    code, *parts = (normalize_language(tag) or tag.lower()).split("-")
    language, *implied = get_global("language_aliases").get(code, code).split("_")
    script = next(filter(_SCRIPT.fullmatch, parts + implied), "")
    region = next(filter(_REGION.fullmatch, parts + implied), "")
    regions = get_global("territory_aliases").get(region, [region])
    variant = "-".join(part for part in parts if part not in (script, region))
    return Subtags("nb" if language == "no" else language, script, regions[0], variant)


@lru_cache(maxsize=1024)
def likely_subtags(tag: str) -> Subtags:
    """With what it leaves out filled in: `zh_TW` and `zh-Hant` are both `zh-Hant-TW`."""
    from babel.core import get_global

    language, script, region, variant = stated_subtags(tag)
    table = get_global("likely_subtags")
    keys = (f"{language}_{script}", f"{language}_{region}", language)
    _, usual_script, usual_region = next(filter(None, map(table.get, keys)), "__").split("_")
    return Subtags(language, script or usual_script, region or usual_region, variant)


@lru_cache(maxsize=256)
def base_language(tag: str) -> str:
    """The language without its region or script: `de` for `de-DE`."""
    return re.split("[-_]", tag)[0].lower()


def pair_name(source_lang: str | None, target_lang: str | None) -> str | None:
    """`en-de` for `en-US` and `de-CH`."""
    if source_lang and target_lang:
        return f"{base_language(source_lang)}-{base_language(target_lang)}"
    return None


def language_name(tag: str) -> str:
    """The English name of the tag's language, or the tag itself if it has none."""
    return _names("en").get(base_language(tag), tag)


def _joined(language: str, subtags: list[str]) -> str:
    """A script goes before a region."""
    ordered = sorted(dict.fromkeys(subtags), key=lambda subtag: not _SCRIPT.fullmatch(subtag))
    return "-".join([language, *ordered])


def _modifier(name: str | None) -> list[str]:
    subtags = name and (_MODIFIERS.get(name) or _scripts_by_name().get(name))
    return subtags.split("-") if subtags else []


def _subtag(part: str) -> str:
    if part in _SCRIPTS_OF_DOTNET:
        return _SCRIPTS_OF_DOTNET[part]
    if re.fullmatch("r?[a-z]{2}", part):  # Android writes `zh-rTW`.
        return part[-2:].upper()
    return part.title() if len(part) == 4 and part.isalpha() else part


def _known_code(code: str) -> str | None:
    from babel.core import get_global

    if len(code) == 3 or code not in _names("en"):
        code = base_language(get_global("language_aliases").get(code, code))
    return code if code in _names("en") and code not in ("und", "mul", "zxx") else None


def _from_name(value: str) -> str | None:
    if code := _codes_by_name().get(value):
        return code
    name = _NAME.fullmatch(value) if len(value) < 80 else None
    if not name or not name[2] or not (code := _codes_by_name().get(name[1])):
        return None
    qualifier = name[2]
    names = map(str.strip, qualifier.split(","))
    subtags = [_regions_by_name().get(each) or _scripts_by_name().get(each) for each in names]
    if any(subtags):
        language, *own = code.split("-")
        return _joined(language, [*own, *filter(None, subtags)])
    tag = normalize_language(qualifier)
    return tag if tag and base_language(tag) == code else code


@cache
def _names(language: str) -> dict[str, str]:
    # Babel and its tables take a moment to load, which `--help` should not pay for.
    from babel import Locale

    return dict(Locale(language).languages)


@cache
def _codes_by_name() -> dict[str, str]:
    more = (each.partition(" ") for each in _MORE_NAMES.split(","))
    return {name.casefold(): code for code, _, name in more} | {
        name.casefold(): code.replace("_", "-")
        for language in reversed(_NAMING_LANGUAGES)
        for code, name in _names(language).items()
        if _known_code(base_language(code))
    }


@cache
def _regions_by_name() -> dict[str, str]:
    from babel import Locale

    regions = {"uk": "GB", "usa": "US", "prc": "CN", "hong kong": "HK", "macao": "MO"}
    for language in _NAMING_LANGUAGES:
        for code, name in Locale(language).territories.items():
            regions |= {name.casefold(): code, code.casefold(): code}
    return regions


@cache
def _scripts_by_name() -> dict[str, str]:
    from babel import Locale

    return {
        written.casefold(): code
        for language in _NAMING_LANGUAGES
        for code, name in Locale(language).scripts.items()
        for written in (code, name)
    }
