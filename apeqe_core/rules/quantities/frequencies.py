"""Words for how often, which CLDR lacks: `twice`, `3 fois`, `daily`."""

from collections.abc import Iterator

TIMES = "count-times"
TIMES_NAMES = {
    "ar": "مرة|مرات",
    "cs": "krát",
    "de": "mal",
    "en": "times",
    "es": "vez|veces",
    "fr": "fois",
    "hi": "बार",
    "it": "volta|volte",
    "ja": "回",
    "ko": "회",
    "nl": "keer|maal",
    "pl": "raz|razy",
    "pt": "vez|vezes",
    "ru": "раз|раза",
    "sv": "gång|gånger",
    "tr": "kez|kere|defa",
    "uk": "раз|рази|разів",
    "zh": "次",
}
_MULTIPLES = {
    "cs": "jednou dvakrát třikrát čtyřikrát pětkrát šestkrát",
    "de": "einmal zweimal dreimal viermal fünfmal sechsmal siebenmal achtmal neunmal zehnmal",
    "en": "once twice thrice",
    "nl": "eenmaal tweemaal driemaal viermaal vijfmaal zesmaal",
    "pl": "jednokrotnie dwukrotnie trzykrotnie czterokrotnie",
    "ru": "однократно дважды трижды четырежды",
    "uk": "одноразово двічі тричі",
}
"""From one up."""
_PERIODS = ("hour", "day", "week", "month", "year")
_ADVERBS = {
    "de": "stündlich; täglich|am Tag; wöchentlich|in der Woche; monatlich|im Monat; "
    "jährlich|im Jahr",
    "en": "hourly; daily; weekly; monthly; yearly|annually|per annum",
    "es": "cada hora; al día|diarios|diarias; a la semana|semanales; al mes|mensuales; "
    "al año|anuales",
    "nl": "elk uur; dagelijks|daags; wekelijks; maandelijks; jaarlijks",
    "pl": "na godzinę; dziennie|na dobę; tygodniowo; miesięcznie; rocznie",
    "pt": "a cada hora; ao dia|diários; semanais; ao mês|mensais; ao ano|anuais",
    "ru": "ежечасно; ежедневно|в сутки; еженедельно; ежемесячно; ежегодно",
}


def multiples(language: str) -> Iterator[tuple[str, int]]:
    return ((word, n) for n, word in enumerate(_MULTIPLES.get(language, "").split(), 1))


def rate_adverbs(language: str) -> Iterator[tuple[str, str]]:
    """Each with its unit of time."""
    for period, words in zip(_PERIODS, _ADVERBS.get(language, "").split("; "), strict=False):
        yield from ((word, f"duration-{period}") for word in words.split("|"))
