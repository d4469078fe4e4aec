"""Punctuation inside a sentence: the spaces around it, doubled marks, and Spanish openers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from apeqe_core.findings import Finding, Kind
from apeqe_core.languages import base_language
from apeqe_core.pairs import Pair
from apeqe_core.rules.places import guess_at, item_at
from apeqe_core.rules.rule import MAX_FINDINGS, Family, Rule, Severity
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.scripts import HAN_AND_KANA

_rule = partial(
    Rule, kind=Kind.TYPOGRAPHY, severity=Severity.WARNING, fix="A guess", message="{found}."
)
_SPACING = _rule(
    "punctuation-spacing",
    finds="A space before a mark, or none after it, against the language's custom",
    confidence=0.8,
)
_DOUBLED = _rule(
    "punctuation-doubled", finds="`,,`, `??` or `..` that the source lacks", confidence=0.8
)
_WIDTH = _rule(
    "punctuation-width",
    finds="A Latin comma, full stop or question mark in Chinese or Japanese",
    confidence=0.6,
    is_default=False,
)
_OPENER = _rule(
    "punctuation-inverted", finds="A Spanish `?` or `!` without its `¿` or `¡`", fix="None"
)


class _Slip(NamedTuple):
    rule: Rule
    pattern: re.Pattern[str]
    """Starts with a sign, so that the search is quick. The source's own slips are no finding."""
    complaint: str
    repair: str


def _slip(rule: Rule, pattern: str, complaint: str, repair: str) -> _Slip:
    return _Slip(rule, re.compile(pattern), complaint, repair)


_LOWER = "a-zß-öø-ÿā-žа-яё"
_SPACED = "A space does not belong before this mark"
_JOINED = "A space is missing here"
_EVERYWHERE = (
    _slip(_SPACING, r" (?<=\w )([,.])(?= |$)(?! \.)", _SPACED, r"\1"),
    _slip(_SPACING, rf",(?<=[{_LOWER}]{{2}},)(?=[{_LOWER}]{{2}})", _JOINED, ", "),
    _slip(_SPACING, rf"\.(?<=[{_LOWER}]{{4}}\.)(?=[A-ZÀ-ÞА-Я][{_LOWER}]{{2}}\w*+ )", _JOINED, ". "),
    _slip(_SPACING, r"\( (?=\w\w)", "A space does not belong after this mark", "("),
    _slip(_SPACING, r" \)(?<=\w\w \))", _SPACED, ")"),
    _slip(_DOUBLED, r"([,，、。،?])(?<![,，、。،?]{2})\1(?!\1)", "This mark is doubled", r"\1"),
    _slip(_DOUBLED, r"\.(?<=\w\w\.)\.(?= |$)", "This mark is doubled", "."),
)
_CLOSED_UP = (_slip(_SPACING, r" (?<=\w )([?!:;])(?= |$)", _SPACED, r"\1"),)
_FRENCH = "French puts a no-break space before this mark"
_SPACED_COLON = _slip(_SPACING, r"(:)(?<=[^\W\d]:)(?= |$)", _FRENCH, "\xa0\\1")
_SPACED_OTHERS = _slip(_SPACING, r"([?!;])(?<=\w[?!;])(?= |$)", _FRENCH, "\u202f\\1")
_NARROW = "This language has a wide form of this mark"
_WIDE = tuple(
    _slip(_WIDTH, rf"\{sign}(?<=[{HAN_AND_KANA}].)(?![.\da-z]) ?", _NARROW, wide)
    for sign, wide in zip(".?!", "。？！", strict=True)
)
_COMMA = rf",(?<=[{HAN_AND_KANA}],) ?"
_BY_LANGUAGE = {
    "fr": (_SPACED_COLON, _SPACED_OTHERS),
    "fr-ca": (_SPACED_COLON,),
    "fr-ch": (),
    "zh": (*_WIDE, _slip(_WIDTH, _COMMA, _NARROW, "，")),
    "ja": (*_WIDE, _slip(_WIDTH, _COMMA, _NARROW, "、")),
    # A space before these marks is right, or too common to be called wrong.
    **dict.fromkeys(("", "br", "oc", "kab", "hi", "bn", "ne", "mr", "pa", "ko", "th", "ar"), ()),
}
_SPANISH = re.compile(r"[?!](?<=\w.)(?= |$)")


@lru_cache(maxsize=64)
def _slips(language: str | None) -> tuple[re.Pattern[str], tuple[_Slip, ...]]:
    """And one pattern that tells if there is any."""
    tag = (language or "").lower()
    slips = _EVERYWHERE + _BY_LANGUAGE.get(tag, _BY_LANGUAGE.get(base_language(tag), _CLOSED_UP))
    plain = (slip.pattern.pattern.replace(r"\1(?!\1)", "[,，、。،?]") for slip in slips)
    return re.compile("|".join(plain)), slips


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    source, target = message.source.text, message.target
    any_slip, slips = _slips(pair.target_lang)
    for slip in slips if any_slip.search(target.text) else ():
        is_custom = slip.complaint in (_FRENCH, _NARROW)
        is_french = slip in _CLOSED_UP and base_language(pair.source_lang or "") == "fr"
        if is_custom or is_french or not slip.pattern.search(source):
            for match in islice(slip.pattern.finditer(target.text), MAX_FINDINGS):
                if fix := guess_at(target, *match.span(), match.expand(slip.repair)):
                    yield slip.rule.finding(
                        item_at(target, *match.span(), slip.complaint), None, fix
                    )
    if (pair.target_lang or "")[:3] in ("es", "es-"):
        for match in islice(_SPANISH.finditer(target.text), 2):
            if (opener := "¿" if match[0] == "?" else "¡") not in target.text:
                complaint = f"Spanish opens with {opener} what it closes with {match[0]}"
                yield _OPENER.finding(item_at(target, *match.span(), complaint))


FAMILY = Family((_SPACING, _DOUBLED, _WIDTH, _OPENER), _check)
