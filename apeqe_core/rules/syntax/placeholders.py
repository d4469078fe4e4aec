"""The target must have the source's placeholders and tags."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from apeqe_core.findings import Finding, Kind
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.rule import MAX_FINDINGS, Family, Item, Rule, Severity, end_of
from apeqe_core.rules.syntax.format_strings import Verdict, verdict
from apeqe_core.rules.syntax.repairs import replace_stand_in, restore_mangled
from apeqe_core.text.branches import Served
from apeqe_core.text.markup import is_line_break
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.placeholders import declares_printf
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
    message="The source has {wanted} at this turn, not {found}.",
)
_COUNT = _rule(
    "plural-count",
    finds="A plural form without its number, though it serves several",
    message="This form is shown for {found}, so it needs {wanted}.",
)
_EMPHASIS = _rule(
    "emphasis-added",
    severity=Severity.WARNING,
    finds="A pair of HTML tags for emphasis that the source lacks",
    message=_ADDED.message,
    confidence=0.4,
)
_REFERENCE = _rule(
    "reference-differs",
    severity=Severity.WARNING,
    finds="A Fluent term or message that only one side refers to",
    message="Only one side refers to {found}.",
    confidence=0.6,
)

_IN_TURN = re.compile(r"%(?:[a-zA-Z@]{1,3}|<PRI\w+>)|\{\}")
"""The keys of placeholders that take the next argument."""
_BY_POSITION = re.compile(r"%\d+\$.*|\{\d+\}")
_FREE_TO_ADD = ("#", "<sup>", "</sup>")
"""A plural's own number, and the raised ending of an ordinal."""
_OF_RAILS = ("%{attribute}", "%{model}", "%{value}")
"""It passes these to every message of a validation."""
_NUMBER = re.compile(
    r"^%.*[du]$|^%n$|^%arg|(?<![a-z])(?:n|num|number|qty|total)(?![a-z])|[Cc]ount|Num|num[A-Z]"
)
_NUMBER_THEM = "To reorder placeholders, number them, as in %2$s."
_KEEP_THE_ORDER = "This program cannot reorder placeholders that have no names."
_EMPHASES = ("i", "em", "b", "strong", "u", "span", "sub", "nobr", "bdi")
_DATE_FIELDS = frozenset(f"%{letter}" for letter in "YyHIMbB")


def _check(pair: Pair, message: Message, other_forms: Sequence[MaskedText]) -> Iterator[Finding]:
    if not (message.source.protected or message.target.protected or other_forms):
        return
    wanted, found, *forms = map(_codes, [message.source, message.target, *other_forms])
    if not (wanted or found or any(forms)):
        return
    is_one_string = message.branch.is_whole and not _lists_phrases(pair, wanted)
    by_grammar = verdict(pair) if is_one_string else Verdict()
    findings = list(_compare(pair, message, [wanted, found, *forms], by_grammar.agreed))
    yield from findings or by_grammar.mismatches


def _compare(
    pair: Pair, message: Message, sides: list[list[Protected]], agreed: tuple[str, ...]
) -> Iterator[Finding]:
    """`sides`: the codes of the source, the target and the source's other forms."""
    if not agreed and any(code.key in _DATE_FIELDS for code in sides[0]):
        # Each language writes dates with its own fields.
        sides = [[code for code in side if not _in_turn(code)] for side in sides]
    if any(_BY_POSITION.fullmatch(code.key) for code in sides[0] + sides[1]):
        sides = list(map(_numbered, sides))
    if Flag.SUBTITLE in pair.flags or _lists_phrases(pair, sides[0]):  # Each line has them anew.
        sides = [list({code.key: code for code in side}.values()) for side in sides]
    wanted, found, *forms = sides
    free = _FREE_TO_ADD + _OF_RAILS * (Flag.RUBY in pair.flags)
    free += ("{}",) * ("{ }" in pair.source)
    missing, added = _surplus(wanted, found), _surplus(found, wanted)
    for form in forms:
        added = _surplus(added, _surplus(form, wanted))
    missing, added = (
        [code for code in side if not code.label.startswith(agreed)][:MAX_FINDINGS]
        for side in (missing, [code for code in added if code.label not in free])
    )
    for served in message.branch.served if not added else ():
        counts = _counts(served, wanted, forms)
        lost = [code for code in missing if code in counts] or _surplus(counts[:1], found)
        if lost and (served.is_single or _is_shown_for_one(served)):
            missing = [code for code in missing if code is not lost[0]]
        if lost and not served.is_single and _is_shown_for_one(served):
            yield _count_finding(message, served, lost[0])
    if added and not missing and _is_emphasis(added):
        yield _EMPHASIS.finding(_item(added[0]))
        return
    for code in [*missing, *added]:
        if _is_reference(code, pair):
            place = code if code in added else end_of(message)
            missing, added = ([c for c in side if c is not code] for side in (missing, added))
            yield _REFERENCE.finding(Item(place.start, place.end, code.label))
    yield from _differences(message, missing, added, pair.source_lang)
    if not (missing or added or "%" in agreed):
        yield from _out_of_turn(pair, wanted, found)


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


def _counts(
    served: Served, wanted: list[Protected], forms: list[list[Protected]]
) -> list[Protected]:
    """The codes that may be the number on which a plural form depends."""
    in_others = [code for form in forms for code in form]
    if served.key:
        return [code for code in wanted + in_others if code.key == served.key]
    variables = [code for code in wanted if code.reads_as.strip()]
    # The singular of `%d files in %s` may have lost it already.
    differing = [c for form in forms for c in _surplus(form, wanted) + _surplus(wanted, form)]
    differing = [code for code in differing if code.reads_as.strip()]
    numbers = [code for code in differing + variables if _NUMBER.search(code.key)]
    return numbers or differing or variables


def _is_shown_for_one(served: Served) -> bool:
    """As Russian's singular, which serves 21 too. Not a language's only form."""
    return 1 in served.numbers and 2 not in served.numbers


def _count_finding(message: Message, served: Served, count: Protected) -> Finding:
    numbers = ", ".join(map(str, served.numbers[:3]))
    finding = _COUNT.finding(
        dataclasses.replace(end_of(message), name=f"{numbers} and so on"), _item(count)
    )
    return dataclasses.replace(finding, source_spans=())  # It may be another form's.


def _lists_phrases(pair: Pair, wanted: list[Protected]) -> bool:
    """Ways to say one thing, as for a voice assistant. A language may have more or fewer."""
    if len(wanted) < 3 or declares_printf(pair.flags):
        return False
    lines = [*pair.source.splitlines(), *pair.target.splitlines()]
    return all(line.count(wanted[0].label) == 1 for line in lines if line.strip()) and all(
        code.label == wanted[0].label for code in wanted
    )


def _is_emphasis(codes: list[Protected]) -> bool:
    """Whole pairs of it, as a translator puts around a foreign word."""
    labels = Counter(code.label for code in codes if code.role is Role.MARKUP)
    pairs = sum(min(labels[f"<{name}>"], labels[f"</{name}>"]) for name in _EMPHASES)
    return 2 * pairs == len(codes)


def _is_reference(code: Protected, pair: Pair) -> bool:
    is_message = Flag.FLUENT in pair.flags and code.key[:1] == "{" and code.key[1] != "$"
    return is_message or code.key.startswith("{-")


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


def _out_of_turn(pair: Pair, wanted: list[Protected], found: list[Protected]) -> Iterator[Finding]:
    sources, targets = list(filter(_in_turn, wanted)), list(filter(_in_turn, found))
    if len(sources) != len(targets):
        return
    for source, target in zip(sources, targets, strict=True):
        if source.key != target.key:
            own, other = (Item(code.start, code.end, code.label) for code in (target, source))
            finding = _OUT_OF_TURN.finding(own, other)
            can_number = pair.flags.isdisjoint((Flag.PYTHON, "lua-format"))
            advice = _NUMBER_THEM if can_number else _KEEP_THE_ORDER
            yield dataclasses.replace(finding, message=f"{finding.message} {advice}")
            return


def _item(code: Protected) -> Item:
    noun = "placeholder" if code.role is Role.PLACEHOLDER else "tag"
    return Item(code.start, code.end, f"the {noun} {code.label}")


FAMILY = Family((_MISSING, _ADDED, _CHANGED, _OUT_OF_TURN, _COUNT, _EMPHASIS, _REFERENCE), _check)
