"""What stops Android's build, although the text itself is right."""

import re
from collections.abc import Iterator

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.rule import Item, PairFamily, Rule, Severity

_APOSTROPHE = Rule(
    "bare-apostrophe",
    Kind.PLACEHOLDER,
    Severity.ERROR,
    "An apostrophe without a backslash in an Android string",
    "A guess",
    "Android's build stops at an apostrophe without a backslash: write \\' or ’ in the file.",
)


def _check(pair: Pair, _options: RuleOptions) -> Iterator[Finding]:
    if Flag.BARE_APOSTROPHE in pair.flags:
        for found in re.finditer("'", pair.target):
            is_in_word = re.fullmatch(r"\w'\w", pair.target[found.start() - 1 : found.end() + 1])
            fix = Suggestion(*found.span(), "’", preferred=True) if is_in_word else None
            yield _APOSTROPHE.finding(Item(*found.span(), ""), fix=fix)


FAMILY = PairFamily((_APOSTROPHE,), _check)
