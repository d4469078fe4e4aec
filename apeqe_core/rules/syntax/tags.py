"""Tags open before they close, nest, keep their attributes, and hold some text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.copying.addresses import is_localised
from apeqe_core.rules.places import quoted
from apeqe_core.rules.rule import MAX_FINDINGS, Family, Item, Rule, Severity
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.protected import Protected, Role

_rule = partial(Rule, kind=Kind.PLACEHOLDER, severity=Severity.ERROR)
_ORDER = _rule(
    "tag-order",
    finds="A tag that closes before it opens, or pairs that cross",
    message="The tag {found}.",
)
_HOLLOW = _rule(
    "tag-empty",
    severity=Severity.WARNING,
    finds="A pair of tags with nothing between them, where the source's hold words",
    message="The source has words between {found}, and the translation has none.",
    confidence=0.7,
)
_ENTITY = _rule(
    "entity-broken",
    finds="An HTML entity with a space in it, as `& amp;`",
    fix="Safe",
    message="The spaces break the entity {found}.",
)
_ATTRIBUTE = _rule(
    "attribute-changed",
    kind=Kind.VERBATIM,
    severity=Severity.WARNING,
    finds="A changed or lost `href`, `src`, `class` or the like in HTML",
    fix="A guess",
    message="The source has {wanted}, and the translation {found}.",
    confidence=0.9,
)

_SPACED_ENTITY = re.compile(r"& ?(?:amp|lt|gt|quot|apos|nbsp|# ?[0-9]{2,5}) ?;")
_ANGULAR = re.compile(r"x:(START|CLOSE)_(\w+?)(?:_\d+)?")
_ELEMENT = re.compile(r"<(/?)([A-Za-z][\w:.-]*|\d+)(?:\s[^<>]*)?>")
_ATTRIBUTES = re.compile(r"""\s([\w:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_FOR_THE_READER = re.compile(
    r"title|alt|(?:aria-|data-)?(?:label|placeholder|title|tooltip|text|content|description)"
    r"|value|summary|lang|xml:lang|hreflang|dir|style|align|width|height|face|size|example"
)


class _Half(NamedTuple):
    name: str
    closes: bool
    tag: Protected


class _Nesting(NamedTuple):
    pairs: list[tuple[_Half, _Half]]
    early: list[_Half]
    """Closing tags that come before their opening ones."""
    crossed: list[tuple[_Half, _Half]]
    """Each closing tag with the one that is still open inside it."""


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    if "&" in pair.target and message.branch.is_whole:
        yield from _entities(pair)
    if not (message.source.protected and message.target.protected):
        return
    if Flag.SUBTITLE not in pair.flags:
        yield from _order(message)
    if "=" in pair.source:
        yield from islice(_attributes(pair, message), MAX_FINDINGS)


def _entities(pair: Pair) -> Iterator[Finding]:
    for entity in islice(_SPACED_ENTITY.finditer(pair.target), MAX_FINDINGS):
        if (meant := entity[0].replace(" ", "")) != entity[0] and meant in pair.source:
            fix = Suggestion(*entity.span(), meant, True, True)
            yield _ENTITY.finding(Item(*entity.span(), meant), None, fix)


def _order(message: Message) -> Iterator[Finding]:
    originals, halves = _halves(message.source), _halves(message.target)
    if len(halves) < 2 or _tally(originals) != _tally(halves):
        return  # The placeholder rules say what is missing.
    wanted, found = _nesting(originals), _nesting(halves)
    allowed = {half.name for half in wanted.early}
    for half in found.early[:MAX_FINDINGS]:
        if half.name not in allowed:
            yield _ORDER.finding(_item(half, f"{half.tag.label} closes before it has opened"))
    for half, inner in found.crossed[:MAX_FINDINGS] if not wanted.crossed else ():
        complaint = f"{half.tag.label} closes while {inner.tag.label} inside it is still open"
        yield _ORDER.finding(_item(half, complaint))
    hollow = {name for name, _ in _hollow(wanted, message.source)}
    for name, item in islice(_hollow(found, message.target), MAX_FINDINGS):
        if name not in hollow:
            yield _HOLLOW.finding(item)


def _halves(masked: MaskedText) -> list[_Half]:
    """Of those tags that have a closing one."""
    halves = [_half(tag) for tag in masked.protected if tag.role in (Role.TAG, Role.MARKUP)]
    closed = {half.name for half in halves if half.closes}
    return [
        half
        for half in halves
        if half.name in closed and not half.tag.of(masked.original).endswith("/>")
    ]


def _half(tag: Protected) -> _Half:
    if angular := _ANGULAR.fullmatch(tag.key):
        return _Half(angular[2], angular[1] == "CLOSE", tag)
    # Some tools make a placeholder of each half of an HTML element.
    if (tag.role is Role.MARKUP or tag.key[:2] == "x:") and (html := _ELEMENT.fullmatch(tag.label)):
        return _Half(html[2].lower(), bool(html[1]), tag)
    return _Half(tag.key.removeprefix("/"), tag.key.startswith("/"), tag)


def _tally(halves: list[_Half]) -> Counter[tuple[str, bool]]:
    return Counter(half[:2] for half in halves)


def _nesting(halves: list[_Half]) -> _Nesting:
    nesting = _Nesting([], [], [])
    unopened = Counter(half.name for half in halves if not half.closes)
    opened: dict[str, list[int]] = {}
    stack: dict[int, _Half] = {}
    for place, half in enumerate(halves):
        if not half.closes:
            unopened[half.name] -= 1
            opened.setdefault(half.name, []).append(place)
            stack[place] = half
        elif opened.get(half.name):
            innermost, own = next(reversed(stack)), opened[half.name].pop()
            if innermost != own:
                nesting.crossed.append((half, stack[innermost]))
            nesting.pairs.append((stack.pop(own), half))
        elif unopened[half.name]:
            nesting.early.append(half)
    return nesting


def _hollow(nesting: _Nesting, masked: MaskedText) -> Iterator[tuple[str, Item]]:
    for opening, closing in nesting.pairs:
        start, end = opening.tag.end, closing.tag.start
        if end - start < 4 and not masked.original[start:end].strip():
            labels = f"{opening.tag.label} and {closing.tag.label}"
            yield opening.name, Item(opening.tag.start, closing.tag.end, labels)


def _item(half: _Half, name: str) -> Item:
    return Item(half.tag.start, half.tag.end, name)


def _attributes(pair: Pair, message: Message) -> Iterator[Finding]:
    wanted, found = _settings(message.source), _settings(message.target)
    tags = {tag.key: tag for tag in message.target.protected if tag.role is Role.MARKUP}
    strangers = [(key, match) for key, match in found.items() if key not in wanted][:MAX_FINDINGS]
    counts = [
        Counter(tag.key for tag in side.protected) for side in (message.source, message.target)
    ]
    for (tag, name, value), match in wanted.items():
        if (tag, name, value) in found or counts[0][tag] > counts[1][tag]:
            continue
        original = Item(match.start() + 1, match.end(), quoted(match[0][1:]))
        other = next((each for each in strangers if each[0][:2] == (tag, name)), None)
        if other is None:
            yield _ATTRIBUTE.finding(Item(tags[tag].start, tags[tag].end, "lacks it"), original)
            continue
        strangers.remove(other)
        start, end = other[1].start() + 1, other[1].end()
        if not is_localised(other[0][2], value, pair.target_lang):
            fix = Suggestion(start, end, match[0][1:], preferred=True)
            yield _ATTRIBUTE.finding(Item(start, end, quoted(other[1][0][1:])), original, fix)


def _settings(masked: MaskedText) -> dict[tuple[str, str, str], re.Match[str]]:
    """By tag, name and value. One with a placeholder is the placeholder rules' to compare."""
    settings = {}
    for tag in masked.protected:
        is_markup = tag.role is Role.MARKUP
        for match in _ATTRIBUTES.finditer(masked.original, tag.start, tag.end) if is_markup else ():
            name, value = match[1].lower(), match[match.lastindex or 0].strip()
            if any(match.start() <= held.start < match.end() for held in tag.holds):
                value = "" if value[:1] not in "“”„«‘" else value
            if not _FOR_THE_READER.fullmatch(name):
                settings[tag.key, name, value] = match
    return settings


FAMILY = Family((_ORDER, _HOLLOW, _ENTITY, _ATTRIBUTE), _check)
