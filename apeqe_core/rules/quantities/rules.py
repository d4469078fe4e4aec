"""The rules on quantities, and how their findings are worded."""

from functools import partial

from apeqe_core.findings import Kind
from apeqe_core.rules.rule import Rule, Severity

_rule = partial(
    Rule,
    kind=Kind.NUMBER,
    severity=Severity.WARNING,
    confidence=0.9,
    message="The source has {wanted}, not {found}.",
)
MISSING = _rule(
    "number-missing",
    finds="A number that the translation lacks",
    message="The translation lacks {wanted}.",
)
ADDED = _rule(
    "number-added",
    finds="A number that the source lacks",
    message="The source does not have {found} here.",
)
CHANGED = _rule(
    "number-changed", finds="Another number than the source's, in digits or words", fix="A guess"
)
SWAPPED = _rule(
    "numbers-swapped",
    finds="Two numbers that have changed places between their units",
    fix="A guess",
    message="The source has {wanted}, not {found}. Two numbers seem to have changed places.",
)
SCALE = _rule("scale-changed", finds="Millions for billions, or the like")
UNIT = _rule(
    "unit-changed", finds="The source's number with another unit, unconverted", fix="A guess"
)
UNIT_MISSING = _rule(
    "unit-missing",
    finds="A number that has lost its unit or currency",
    message="The source has {wanted}, but this has no unit.",
)
CURRENCY = _rule("currency-changed", finds="The source's amount in another currency", fix="A guess")
SIGN = _rule("sign-changed", finds="A lost or added minus, or a lost `±`", fix="A guess")
COMPARISON = _rule(
    "comparison-changed", finds="More for less, or the like, beside a number", fix="A guess"
)
SEPARATOR = _rule(
    "number-separator",
    finds="A number copied into a language that reads its comma or point otherwise",
    fix="A guess",
    message="In the translation's language this reads as {found}, but the source means {wanted}.",
)
DATE_ORDER = _rule(
    "date-order",
    finds="A date copied into a language that orders its day and month otherwise",
    fix="A guess",
    message="This language orders a date otherwise. The source seems to mean {wanted}.",
)
DATE = _rule("date-changed", finds="Another month or weekday than the source's", fix="A guess")
TIME = _rule(
    "time-changed",
    finds="An hour of the afternoon that has become one of the morning",
    fix="A guess",
    message="The source has {wanted} in the afternoon, but this reads as {found} in the morning.",
)
FORMAT = _rule(
    "number-format",
    finds="A measure or a large number with another language's separators, though it is clear",
    fix="A guess",
    message="This language does not write {found} with these separators.",
    is_default=False,
)

RULES = (
    *(MISSING, ADDED, CHANGED, SWAPPED, SCALE, UNIT, UNIT_MISSING, CURRENCY),
    *(SIGN, COMPARISON, SEPARATOR, FORMAT, DATE_ORDER, DATE, TIME),
)
