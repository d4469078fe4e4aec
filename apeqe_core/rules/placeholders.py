"""The target must have the source's placeholders and tags."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from apeqe_core.findings import Finding, Kind
from apeqe_core.rules.differences import MAX_FINDINGS, Differences, Item
from apeqe_core.rules.repairs import replace_stand_in, restore_mangled
from apeqe_core.text.markup import is_line_break
from apeqe_core.text.messages import Message
from apeqe_core.text.protected import Protected, Role
from apeqe_core.text.reading import Reading

_REPORT = Differences(Kind.PLACEHOLDER, confidence=1.0)
_IN_TURN = re.compile(r"%(?:[a-zA-Z@]{1,3}|<PRI\w+>)|\{\}")
"""The keys of placeholders that take the next argument."""
_BY_POSITION = re.compile(r"%\d+\$.*|\{\d+\}")
_FREE_TO_ADD = ("#", "<sup>", "</sup>")
"""A plural's own number, and the raised ending of an ordinal."""
_DATE_FIELDS = frozenset(f"%{letter}" for letter in "YyHIMbB")


def check_placeholders(
    message: Message, other_forms: Sequence[Reading], source_lang: str | None
) -> Iterator[Finding]:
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
    yield from _differences(message, missing[:MAX_FINDINGS], added[:MAX_FINDINGS], source_lang)
    if not (missing or added):
        yield from _out_of_turn(wanted, found)


def _codes(reading: Reading) -> list[Protected]:
    """Without line breaks, which are the translator's to place."""
    return [
        code
        for item in reading.protected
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
            yield _REPORT.changed(_item(code), found, mend)
    for code in missing:
        is_text = code.role is Role.PLACEHOLDER
        stand_in = next((other for other in added if other.role is code.role), None)
        if stand_in and (is_text or is_alone):
            added = [other for other in added if other is not stand_in]
            fix = replace_stand_in(code, stand_in, message, language, is_alone) if is_text else None
            yield _REPORT.changed(_item(code), _item(stand_in), *filter(None, [fix]))
        else:
            yield _REPORT.missing(_item(code), message)
    for code in added:
        yield _REPORT.added(_item(code))


def _out_of_turn(wanted: list[Protected], found: list[Protected]) -> Iterator[Finding]:
    sources, targets = list(filter(_in_turn, wanted)), list(filter(_in_turn, found))
    if len(sources) != len(targets):
        return
    for source, target in zip(sources, targets, strict=True):
        if source.key != target.key:
            text = (
                f"The source has {source.label} at this turn, not {target.label}. "
                "To reorder placeholders, number them, as in %2$s."
            )
            yield _REPORT.finding(target, text, source)
            return


def _item(code: Protected) -> Item:
    noun = "placeholder" if code.role is Role.PLACEHOLDER else "tag"
    return Item(code.start, code.end, f"the {noun} {code.label}")
