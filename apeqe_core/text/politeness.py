"""The words by which a text addresses its reader formally or informally.

Only those that can mean nothing else are listed: German's `Sie` at the start of a sentence may be
"they", and French's `ton` is also a noun.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from apeqe_core.languages import base_language
from apeqe_core.spans import Span

_WITHIN = r"(?<=[\w,] )(?-i:{})"
_FORMS = {
    "de": ("du|dich|dir|deine?[mnrs]?", _WITHIN.format("Sie|Ihnen|Ihre?[mnrs]?")),
    "nl": ("je|jij|jouw?|jezelf", r"(?<!\d )(?:u|uw|uzelf)(?!\.\w)"),
    "fr": ("tu|toi|t[ea]|tes", "vous|votre|vos"),
    "es": ("t[úu]|tus|ti|contigo|tuy[oa]s?", "usted"),
    "pt": ("tu|teus?|tuas?|contigo", "você"),
    "it": ("tu|ti|tu[oae]|tuoi", _WITHIN.format("Lei|Su[oae]|Suoi")),
    "ro": ("tu|tău|tale|tăi|ți", "dumneavoastră|dvs"),
    "ru": ("ты|теб[яе]|тобой|тво(?:[йяеёию]|его|ей|ему|[иеё]м|их|ими)", "вы|вас|вами?|ваш\\w{0,3}"),
    "uk": ("ти|тебе|тобі|тобою|твій|тво(?:[яєїю]|го|єї|єму|їм|їх)", "ви|вас|вами?|ваш\\w{0,3}"),
    "cs": (
        "tě|tebe|tobě|tebou|tvůj|tvoj[eií]|tv[áéý](?:ho|mu|m|ch)?|jsi",
        "vy|vá[smš]|vaš\\w+|jste",
    ),
    "tr": ("sen|seni|sana|senin|senden", "siz|sizi|size|sizin|sizden"),
    "hi": ("तुम|तुम्हें|तुम्हार[ाीे]", "(?<!अपने )आप|आपको|आपक[ाीे]"),
    "id": ("kamu|kau", "anda"),
}
"""Informal, then formal."""
_CHINESE = "(?P<informal>(?<!迷)你(?![们們]))|(?P<formal>您)"
_SPEECH = re.compile(r"""["“”„«»「]|(?<!\w)['‘]\w""")


class Address(NamedTuple):
    """The first word of each kind."""

    informal: Span | None = None
    formal: Span | None = None


def find_address(text: str, language: str | None) -> Address:
    """Nothing in a text that quotes, since each speaker has their own way."""
    found: dict[str, Span] = {}
    if pattern := _pattern(language):
        for match in pattern.finditer(f" {text}"):
            start, end = match.span(kind := match.lastgroup or "")
            if not (match[kind].isupper() and end - start > 1):  # An abbreviation.
                found.setdefault(kind, Span(start - 1, end - 1))
    return Address(**found) if found and not _SPEECH.search(text) else Address()


@lru_cache(maxsize=64)
def _pattern(language: str | None) -> re.Pattern[str] | None:
    base = base_language(language or "")
    if base not in _FORMS:
        return re.compile(_CHINESE) if base == "zh" else None
    forms = "(?P<informal>{})|(?P<formal>{})".format(*_FORMS[base])
    return re.compile(rf" (?:{forms})(?![^\s,.:;!?)…])", re.IGNORECASE)
