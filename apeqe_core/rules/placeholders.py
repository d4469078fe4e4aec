"""The target must have the source's placeholders and tags."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from apeqe_core.findings import Finding, Kind
from apeqe_core.pairs import Pair
from apeqe_core.rules.repairs import replace_stand_in, restore_mangled
from apeqe_core.rules.rule import MAX_FINDINGS, Family, Item, Rule, Severity, end_of
from apeqe_core.text.markup import is_line_break
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.protected import Protected, Role

_rule = partial(Rule, kind=Kind.PLACEHOLDER, severity=Severity.ERROR)
_MISSING = _rule(
    "placeholder-missing",
    finds="A placeholder or tag that the translation lacks",
    message="The translation lacks {wanted}.",
)
_ADDED = _rule(
    "placeholder-added",
    finds="A placeholder or tag that the source lacks",
    message="The source does not have {found} here.",
)
_CHANGED = _rule(
    "placeholder-changed",
    finds="A placeholder or tag in the place of another",
    fix="Safe for a misspelt placeholder, else a guess",
    message="The source has {wanted}, not {found}.",
)
_OUT_OF_TURN = _rule(
    "placeholder-order",
    finds="Unnumbered printf placeholders whose types are out of order",
    message="The source has {wanted} at this turn, not {found}. "
    "To reorder placeholders, number them, as in %2$s.",
)

_IN_TURN = re.compile(r"%(?:[a-zA-Z@]{1,3}|<PRI\w+>)|\{\}")
"""The keys of placeholders that take the next argument."""
_BY_POSITION = re.compile(r"%\d+\$.*|\{\d+\}")
_FREE_TO_ADD = ("#", "<sup>", "</sup>")
"""A plural's own number, and the raised ending of an ordinal."""
_DATE_FIELDS = frozenset(f"%{letter}" for letter in "YyHIMbB")


def _check(pair: Pair, message: Message, other_forms: Sequence[MaskedText]) -> Iterator[Finding]:
    wanted, found = _codes(message.source), _codes(message.target)
    if not (wanted or found):
        return
    forms = [_codes(form) for form in other_forms]
    if any(code.key in _DATE_FIELDS for code in wanted):
        # Each language writes dates with its own fields.
        wanted, found = ([c for c in side if not _in_turn(c)] for side in (wanted, found))
    if any(_BY_POSITION.fullmatch(code.key) for code in wanted + found):
        wanted, found, *forms = map(_numbered, [wanted, found, *forms])
    missing = _surplus(wanted, found)
    added = _surplus(found, wanted)
    for form in forms:
        added = _surplus(added, _surplus(form, wanted))
    added = [code for code in added if code.label not in _FREE_TO_ADD]
    if message.branch.may_omit_count and not added:
        count = next(
            (code for code in missing[:MAX_FINDINGS] if _may_be_count(code, missing)), None
        )
        missing = [code for code in missing if code is not count]
    yield from _differences(message, missing[:MAX_FINDINGS], added[:MAX_FINDINGS], pair.source_lang)
    if not (missing or added):
        yield from _out_of_turn(wanted, found)


def _codes(masked: MaskedText) -> list[Protected]:
    """Without line breaks, which are the translator's to place."""
    return [
        code
        for item in masked.protected
        for code in (item, *item.holds)
        if code.role in (Role.TAG, Role.MARKUP, Role.PLACEHOLDER) and not is_line_break(code)
    ]


def _in_turn(code: Protected) -> bool:
    return code.role is Role.PLACEHOLDER and bool(_IN_TURN.fullmatch(code.key))


def _numbered(codes: list[Protected]) -> list[Protected]:
    """Gives `%s %d` the keys of `%1$s %2$d`, and `{} {}` those of `{0} {1}`."""
    numbered, turn = [], 0
    for code in codes:
        key = code.key
        if _in_turn(code):
            turn += code.label.count("*") * (key != "{}")  # A width of * takes an argument too.
            key = f"{{{turn}}}" if key == "{}" else f"%{turn + 1}${key[1:]}"
            turn += 1
        numbered.append(dataclasses.replace(code, key=key))
    return numbered


def _surplus(codes: list[Protected], others: list[Protected]) -> list[Protected]:
    """The codes that `others` do not match. One with a name may be used any number of times."""
    left = Counter(code.key for code in others)
    surplus = []
    for code in codes:
        if not left[code.key]:
            surplus.append(code)
        elif code.role is not Role.PLACEHOLDER or _in_turn(code):
            left[code.key] -= 1
    return surplus


def _may_be_count(code: Protected, missing: list[Protected]) -> bool:
    """A number if one is missing; else any variable, since a count is often passed as text."""
    numbers = [other for other in missing if other.key.endswith(("d", "u")) or other.label == "#"]
    return code in numbers if numbers else bool(code.reads_as.strip())


def _differences(
    message: Message, missing: list[Protected], added: list[Protected], language: str | None
) -> Iterator[Finding]:
    is_alone = len(missing) == len(added) == 1
    for label in dict.fromkeys(code.label for code in missing):
        alike = [code for code in missing if code.label == label]
        fixes = list(restore_mangled(alike[0], message, added))
        for code, mend in zip(alike, fixes if len(fixes) <= len(alike) else [], strict=False):
            missing = [other for other in missing if other is not code]
            added = [other for other in added if not mend.covers(other)]
            found = Item(mend.start, mend.end, f"“{mend.of(message.target.original)}”")
            yield _CHANGED.finding(found, _item(code), mend)
    for code in missing:
        is_text = code.role is Role.PLACEHOLDER
        stand_in = next((other for other in added if other.role is code.role), None)
        if stand_in and (is_text or is_alone):
            added = [other for other in added if other is not stand_in]
            fix = replace_stand_in(code, stand_in, message, language, is_alone) if is_text else None
            yield _CHANGED.finding(_item(stand_in), _item(code), fix)
        else:
            yield _MISSING.finding(end_of(message), _item(code))
    for code in added:
        yield _ADDED.finding(_item(code))


def _out_of_turn(wanted: list[Protected], found: list[Protected]) -> Iterator[Finding]:
    sources, targets = list(filter(_in_turn, wanted)), list(filter(_in_turn, found))
    if len(sources) != len(targets):
        return
    for source, target in zip(sources, targets, strict=True):
        if source.key != target.key:
            own, other = (Item(code.start, code.end, code.label) for code in (target, source))
            yield _OUT_OF_TURN.finding(own, other)
            return


def _item(code: Protected) -> Item:
    noun = "placeholder" if code.role is Role.PLACEHOLDER else "tag"
    return Item(code.start, code.end, f"the {noun} {code.label}")


FAMILY = Family((_MISSING, _ADDED, _CHANGED, _OUT_OF_TURN), _check)
