"""Markdown's links and emphasis, and BBCode, where the source has them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.pairs import Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.rule import MAX_FINDINGS, Item, PairFamily, Rule, Severity

_LINK = Rule(
    "markdown-link",
    Kind.PLACEHOLDER,
    Severity.ERROR,
    "A link that is broken or lost, as `[the guide] (%s)`",
    fix="Safe if only a space or a wide bracket breaks it",
    message="The translation {found}.",
)
_EMPHASIS = Rule(
    "markdown-emphasis",
    Kind.PLACEHOLDER,
    Severity.WARNING,
    "`**` or a backtick that is lost, unpaired or parted from its words",
    message="The source has text between a pair of {found}, which the translation lacks or breaks.",
    confidence=0.8,
)
_MARKUP = Rule(
    "markup-changed",
    Kind.PLACEHOLDER,
    Severity.WARNING,
    "A lost or broken BBCode tag, `[link][label]` or `!` of a Markdown image",
    message="The translation lacks or breaks the source's {wanted}.",
    confidence=0.8,
)

_BBCODE = re.compile(r"\[(/?[a-z]{1,12})(?:=[^\[\]]{1,500}+)?\]", re.IGNORECASE)
_REFERENCE = re.compile(
    r"(?<![\w\]])\[(?=[^\[\]]{1,200} |\D\w++\]\[\d)[^\[\]]{3,500}+(\]\[[a-z\d_-]{1,40}\])"
)
_IMAGE = re.compile(r"(?<!\S)(!\[)[^\[\]]{0,500}+\]\(")
_SOUND = re.compile(r"\[[^\[\]]{1,500}+\]\(\s?((?:[^()\s]|(?<=\{) | (?=\})){1,500}+)[^()]{0,200}\)")
_ANY = re.compile(
    r"[\[［【]([^\[\]［］【】]{1,500}+)[\]］】]\s{0,3}[(（]\s?([^()（）]{1,500}?)\s?[)）]"
)
_PAIRS = {
    "**": re.compile(r"(?<![*\d])\*\*(?![\s*])[^*\n]{1,500}+(?<!\s)\*\*"),
    "`": re.compile(r"`[^`'\n]{1,200}+`"),
}


def _check(pair: Pair, _options: RuleOptions) -> Iterator[Finding]:
    source, target = pair.source, pair.target
    if "](" in source:
        yield from _links(source, target)
    if "[" in source:
        end = Item(len(target), len(target), "")
        for lost in islice(_lost_markup(source, target), MAX_FINDINGS):
            yield _MARKUP.finding(end, lost)
    for sign, pattern in _PAIRS.items() if "**" in source or "`" in source else ():
        wanted = len(pattern.findall(source))
        is_broken = sign in pattern.sub("", target) and sign not in pattern.sub("", source)
        # Backticks are often plain quotes, which a language may write its own way.
        if wanted and (is_broken or (sign == "**" and sign not in target)):
            at = target.rfind(sign)
            place = (at, at + len(sign)) if at >= 0 else (len(target), len(target))
            yield _EMPHASIS.finding(Item(*place, sign))


def _lost_markup(source: str, target: str) -> Iterator[Item]:
    for match in chain(_REFERENCE.finditer(source), _IMAGE.finditer(source)):
        if match[1] not in target:
            yield Item(*match.span(1), f"“{match[1]}”")
    tags = list(_BBCODE.finditer(source))
    names = {tag[1].lower() for tag in tags}
    left = Counter(map(str.lower, _BBCODE.findall(target)))
    for tag in tags:
        name = tag[1].lower()
        left[name] -= 1
        if left[name] < 0 and {name.lstrip("/"), "/" + name.lstrip("/")} <= names:
            yield Item(*tag.span(), f"[{tag[1]}]")


def _links(source: str, target: str) -> Iterator[Finding]:
    addresses = [link[1] for link in _SOUND.finditer(source) if link[1] not in ("s", "es")]
    lost = len(addresses) - len(_SOUND.findall(target))
    broken = (link for link in _ANY.finditer(target) if not _SOUND.fullmatch(link[0]))
    for link in islice(broken, min(max(lost, 0), MAX_FINDINGS)):
        lost -= 1
        start = link.end(1) if link[0][0] == "[" else link.start()
        mended = f"[{link[1]}]({link[2]})"[start - link.start() :]
        is_sure = link[2] in addresses and not (start == link.start() and "\ufffc" in link[1])
        fix = Suggestion(start, link.end(), mended, True, True) if is_sure else None
        complaint = "has a link that will not work: it must read [text](address)"
        yield _LINK.finding(Item(*link.span(), complaint), None, fix)
    if lost > 0:
        yield _LINK.finding(Item(len(target), len(target), "lacks a link, as [text](address)"))


FAMILY = PairFamily((_LINK, _EMPHASIS, _MARKUP), _check)
