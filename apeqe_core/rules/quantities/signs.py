"""What stands beside a number and turns its meaning round: a minus, or a comparison."""

import re
from functools import lru_cache

from apeqe_core.rules.quantities.locales import find_locale
from apeqe_core.rules.quantities.names import LETTER, UNSPACED, Mention, Names, Text
from apeqe_core.rules.quantities.number_words import spell

_MINUS = re.compile(rf"(?:(?<!{LETTER})(?<![\d¼-¾%°)\]/\ufffc–-])(?<![\d%°] )[-–－]|− ?)$")
_PLUS = re.compile(r"(?<![A-Za-z\d])(?<!\d )\+$")
_EITHER_WAY = re.compile(r"±|\+ ?/? ?[ −–]|plus|más o|mais ou|più o|плюс|正负|プラス|플러스|artı")
_SYMBOLS = {"<": "<", ">": ">", "≤": "≤", "≥": "≥", "<=": "≤", ">=": "≥", "≦": "≤", "≧": "≥"}
_PHRASES = {
    "cs": "méně než|pod; více než|víc než|nad|přes; nejvýše|maximálně; alespoň|nejméně|minimálně",
    "da": "mindre end|færre end; mere end|flere end; højst|op til|maksimalt; mindst",
    "de": "weniger als|unter; mehr als|über; höchstens|maximal|bis zu|nicht mehr als; "
    "mindestens|wenigstens|ab|nicht weniger als",
    "en": "less than|fewer than|below|under; more than|greater than|above|over; "
    "at most|up to|maximum of|no more than; at least|minimum of|no less than|no fewer than",
    "es": "menos de|inferior a|debajo de; más de|superior a|encima de; como máximo|máximo de; "
    "al menos|por lo menos|como mínimo|mínimo de",
    "fi": "alle|vähemmän kuin; yli|enemmän kuin; enintään|korkeintaan; vähintään|ainakin",
    "fr": "moins de|inférieur à|inférieure à|dessous de; "
    "plus de|supérieur à|supérieure à|dessus de; au plus|au maximum; au moins|au minimum",
    "hu": "kevesebb mint; több mint; legfeljebb; legalább",
    "id": "kurang dari; lebih dari; maksimal|paling banyak; minimal|setidaknya",
    "it": "meno di|inferiore a; più di|oltre|superiore a; al massimo; almeno",
    "ja": "; ; 最大|最大で|最長; 最低|少なくとも",
    "ko": "; ; 최대; 최소|적어도",
    "nb": "mindre enn|færre enn; mer enn|flere enn; høyst|opptil|maksimalt; minst",
    "nl": "minder dan|onder; meer dan|boven; hoogstens|maximaal; minstens|ten minste|minimaal",
    "pl": "mniej niż|poniżej; więcej niż|ponad|powyżej; najwyżej|maksymalnie; co najmniej",
    "pt": "menos de|abaixo de|inferior a; mais de|acima de|superior a; no máximo; "
    "pelo menos|no mínimo",
    "ro": "mai puțin de|sub; mai mult de|peste; cel mult|maximum; cel puțin|minimum",
    "ru": "менее|меньше|ниже; более|больше|свыше|выше; не более|не больше|не выше|максимум; "
    "не менее|не меньше|не ниже|минимум",
    "sk": "menej ako; viac ako; najviac|maximálne; aspoň|najmenej|minimálne",
    "sv": "mindre än|färre än; mer än|fler än|över; högst|upp till; minst",
    "tr": "; ; en fazla|en çok; en az",
    "uk": "менше|нижче; більше|понад|вище; не більше|максимум; не менше|щонайменше",
    "zh": "少于|低于|小于|不到; 超过|多于|高于|大于; 最多|不超过; 至少|不少于|不低于",
}
"""For <, >, ≤ and ≥. CLDR has no such words."""
_LATER = {"未満": "<", "미만": "<", "초과": ">", "以上": "≥", "이상": "≥"}
_LATER |= dict.fromkeys(("以下", "以内", "이하", "이내"), "≤")
_AFTER_COUNTER = re.compile(rf" ?[{UNSPACED}]{{0,2}}? ?({'|'.join(_LATER)})")
"""Chinese, Japanese and Korean also put it after the number, and after what that counts."""
_OR_BEYOND = re.compile(
    r" (?:[a-z]{2,12} )?"
    r"(or (?:(more|higher|greater|(?<=years or )older)|less|fewer|lower|younger))\b(?! than)"
)
"""An older person has a greater number, and an older version a smaller one."""
_BELOW = ("<", "≤")
_NEGATION = re.compile(
    r"n't\b|\b(?:not?|never|cannot|unless|only|nicht|kein\w*|nie|nur|ne|pas|non|não|niet|geen"
    r"|inte|не|лише|только|tylko)\b|\bn'|\bne[a-zá-ž]+[^a-z]*(?:více|méně)|[不没勿]|未(?!満)"
    r"|ない|ません|禁止|않|없|못|금지|마[십세]|değil|m[ae](?:z|y[iı]n|y[ae]n|m[ae]l)"
)
_DECREASE = re.compile(
    r"below|sub ?zero|negativ|minus|\boff\b|discount|down\b|drop|f[ae]ll|loss|lost|declin|decreas"
    r"|defi[cz]i|r[eé]d[uú][ckzç]|unter null|kälte|rabat|verlust|rückgang|s[ai]nk|sous z|dessous"
    r"|négati|remise|baisse|perte|bajo cero|descuento|p[eé]r?d[ia]|ca[ií]d|abaixo|desconto|queda"
    r"|sotto ?(?:lo )?zero|scont|calo|onder nul|korting|poniżej|mroz|zniżk|spad|pod nul|slev|pokles"
    r"|ниже нуля|мороз|скидк|сниж|нижче нуля|знижк|sıfırın alt|indirim|düş|تحت الصفر|خصم|शून्य से|छूट"
    r"|零下|氷点下|영하|下降|下跌|减|減|折|割引|オフ|할인|감소"
)
"""Words that may say what a minus says."""


def find_sign(text: Text, start: int) -> Mention[str] | None:
    """`+` or `-`, before what starts there."""
    window = max(0, start - 2)
    if match := _MINUS.search(text.written, window, start):
        return Mention(*match.span(), frozenset("-"))
    if (at := _before_space(text, start)) and text.written[at - 1] == "±":
        return Mention(at - 1, at, frozenset("±"))
    if match := _PLUS.search(text.written, window, start):
        return Mention(*match.span(), frozenset("+"))
    return _minus_words(text.language).before(text, _before_space(text, start))


def may_be_negative(text: Text, start: int) -> bool:
    """By a dash or a bracket there, or by words anywhere."""
    mark = text.written[max(0, start - 2) : start].rstrip()[-1:]
    return mark in ("-", "–", "—", "‑", "(", "▲", "△") or bool(_DECREASE.search(text.folded))


def may_go_either_way(text: Text) -> bool:
    """By anything that may say `±`."""
    return bool(_EITHER_WAY.search(text.folded))


def find_comparison(text: Text, start: int, end: int) -> Mention[str] | None:
    """Of the quantity in that span."""
    if later := _AFTER_COUNTER.match(text.folded, end):
        return Mention(*later.span(1), frozenset(_LATER[later[1]]))
    if later := _OR_BEYOND.match(text.folded, end):
        return Mention(*later.span(1), frozenset("≥" if later[2] else "≤"))
    return _comparisons(text.language).before(text, _before_space(text, start))


def are_contrary(one: Mention[str], text: Text, another: Mention[str], other: Text) -> bool:
    """Symbols must be the same. Words are looser, and a negation may turn them round."""
    if one.of(text.folded) in _SYMBOLS and another.of(other.folded) in _SYMBOLS:
        return one.meanings != another.meanings
    if one.meanings.isdisjoint(_BELOW) == another.meanings.isdisjoint(_BELOW):
        return False
    return not (_is_negated(one, text) or _is_negated(another, other))


def _is_negated(phrase: Mention[str], text: Text) -> bool:
    return bool(_NEGATION.search(text.folded[: phrase.start] + text.folded[phrase.end :]))


def _before_space(text: Text, at: int) -> int:
    return at - (text.written[at - 1 : at] == " ")


@lru_cache(maxsize=32)
def _minus_words(language: str | None) -> Names[str]:
    """What `minus five` has more than `five`."""
    words = (
        negative.removesuffix(word)
        for negative in spell(-5, language)
        for word in spell(5, language)
        if negative.endswith(word)
    )
    # Where it is also the word for `less`, as in `au moins 5`, it says too little.
    phrases = " ".join(_phrases(language))
    return Names(((word, "-") for word in words if word.strip() not in phrases), inflected=False)


@lru_cache(maxsize=32)
def _comparisons(language: str | None) -> Names[str]:
    phrases = zip(_phrases(language), "<>≤≥", strict=False)
    words = ((phrase, symbol) for group, symbol in phrases for phrase in group.split("|"))
    return Names(_SYMBOLS.items(), words, inflected=False)


def _phrases(language: str | None) -> list[str]:
    locale = find_locale(language)
    return _PHRASES.get(locale.language, "").split("; ") if locale else []
