"""Brackets and quotation marks come in pairs, and each language has its own quotation marks."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from apeqe_core.findings import Finding, Kind
from apeqe_core.languages import base_language, likely_subtags
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.places import guess_at, item_at
from apeqe_core.rules.rule import MAX_FINDINGS, Family, Rule, Severity
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message

_rule = partial(Rule, kind=Kind.TYPOGRAPHY, severity=Severity.WARNING, confidence=0.8)
_BRACKET = _rule(
    "bracket-unpaired",
    finds="A bracket without its partner, where the source's have theirs",
    message="The bracket {found} has no partner.",
)
_QUOTE = _rule(
    "quote-unpaired",
    finds="A quotation mark without its partner, where the source's have theirs",
    message="One of the quotation marks has no partner.",
)
_COPIED = _rule(
    "quote-copied",
    finds="The source's curly or angled quotation marks, in a language that has others",
    fix="A guess",
    message="This language quotes with {found}.",
)
_STYLE = _rule(
    "quote-style",
    finds="Any other quotation marks that are not the language's, such as straight ones",
    fix="A guess",
    message="This language quotes with {found}.",
    is_default=False,
)

_BRACKETS = re.compile(r"[()\[\]（）［］【】《》〈〉]")
_OPENERS = dict(zip(")]】》〉", "([【《〈", strict=True))
_NARROW = str.maketrans("（）［］", "()[]")
_NO_BRACKET = re.compile(r"(?:(?<![^\s:：,，;；、])(?:\w|\d\d|[ivx]+)\.?|[:;]-?)[)）]$|[:;]-?\($")
"""The mark of a list's item, or a face."""
_QUOTES = re.compile(r"""["„“”«»‟＂「」『』]|''|``""")
_ANY = re.compile(r"""[()\[\]（）［］【】《》〈〉"„“”«»‟＂「」『』]""")
_NO_QUOTE = re.compile(r'(?<=[\u05d0-\u05ea])["”](?=[\u05d0-\u05ea]\b)')
"""In a Hebrew abbreviation."""
_RUNS_ON = re.compile(r"""^["“„«「'‘]|(?<!\w)['‘]\w|[.,?!]['’]""")
"""A speech, which may go on in the next segment: languages differ in which marks they repeat."""
_INCHES = re.compile(r'\d["”]')
_OWN_QUOTES = {
    language: quotes
    for quotes, languages in {
        "“”": "en ko hi th id vi",
        "„“ »«": "de cs sk sl bg lt et is sr mk",
        "«» “”": "fr es it pt ca el tr ar fa ru uk be nb de-CH",
        "“” «»": "pt-BR es-MX",
        "„” «» »«": "pl ro hu hr",
        "”” »»": "sv fi",
        "“” „” ‘’": "nl",
        "»« „“ ”” “”": "da",
        "「」 『』 “”": "ja zh-TW zh-HK",
        "“” 「」": "zh",
    }.items()
    for language in languages.split()
}
"""The usual pair first."""
_INNER = {"ru": "„“", "uk": "„“", "be": "„“"}


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    source, target = message.source.text, message.target
    if not _ANY.search(target.text):
        return
    if (lone := _lone_brackets(target.text)) and not _lone_brackets(source):
        yield from (_BRACKET.finding(item_at(target, at, at + 1)) for at in lone[:MAX_FINDINGS])
    if not (quotes := _quotes(target.text)):
        return
    if len(quotes) % 2 == 0:
        yield from _foreign(source, target, quotes, pair.target_lang)
    elif Flag.SUBTITLE not in pair.flags and _lacks_a_quote(source, target.text, quotes):
        yield _QUOTE.finding(item_at(target, *quotes[-1].span()))


def _lone_brackets(text: str) -> list[int]:
    opened: list[tuple[str, int]] = []
    lone = []
    for match in _BRACKETS.finditer(text):
        sign, at = match[0].translate(_NARROW), match.start()
        if opened and opened[-1][0] == _OPENERS.get(sign):
            opened.pop()
        elif not _NO_BRACKET.search(text, max(0, at - 5), at + 1):
            if sign in _OPENERS:
                lone.append(at)
            else:
                opened.append((sign, at))
    return sorted(lone + [at for _, at in opened])


def _quotes(text: str) -> list[re.Match[str]]:
    return [match for match in _QUOTES.finditer(text) if not _NO_QUOTE.match(text, match.start())]


def _lacks_a_quote(source: str, target: str, quotes: list[re.Match[str]]) -> bool:
    signs = "".join(quote[0] for quote in quotes)
    if "««»" in signs or (_INCHES.search(target) and len(quotes) == 1):
        return False  # Russian closes two quotations with one mark.
    return len(_quotes(source)) % 2 == 0 and not _RUNS_ON.search(source)


def _foreign(
    source: str, target: MaskedText, quotes: list[re.Match[str]], language: str | None
) -> Iterator[Finding]:
    own = _own_quotes(language)
    for opening, closing in zip(quotes[:MAX_FINDINGS:2], quotes[1::2], strict=False):
        is_nested = opening[0] in "«„「" and closing[0] in "«„「『"
        if not own or is_nested:
            return
        if opening[0] + closing[0] not in own:
            is_copy = opening[0] != closing[0] and opening[0] in source and closing[0] in source
            rule = _COPIED if is_copy else _STYLE
            for quote, sign in zip((opening, closing), own[0], strict=True):
                if quote[0] != sign:
                    place = item_at(target, *quote.span(), " and ".join(own[0]))
                    yield rule.finding(place, None, guess_at(target, *quote.span(), sign))


@lru_cache(maxsize=64)
def _own_quotes(language: str | None) -> list[str]:
    if not language:
        return []
    base = base_language(language)
    regional = f"{base}-{likely_subtags(language).region}" if language != base else base
    return f"{_OWN_QUOTES.get(regional, _OWN_QUOTES.get(base, ''))} {_INNER.get(base, '')}".split()


FAMILY = Family((_BRACKET, _QUOTE, _COPIED, _STYLE), _check)
