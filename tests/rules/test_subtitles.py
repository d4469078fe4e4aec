"""Reading speed, line length and line count."""

from dataclasses import replace

import pytest

from apeqe_core.pairs import Flag, Pair, Timing
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.registry import apply_rules

RULES = RuleOptions(frozenset({"reading-speed", "line-length", "line-count"}))
LINE = "Wort " * 8 + "so"


def found(target, *seconds, source="Words.", options=RULES):
    timing = Timing(tuple(1000 * each for each in seconds), (1000 * sum(seconds),))
    pair = Pair(source, target, "en", "de", flags=frozenset({Flag.SUBTITLE}), timing=timing)
    return [(each.rule, each.of(target)) for each in apply_rules(pair, options)]


@pytest.mark.parametrize(
    ("target", "seconds", "findings"),
    [
        (f"<i>{LINE}</i>\n{LINE}", [4], []),
        (f"Kurz\n{LINE}!", [9], [("line-length", f"{LINE}!")]),
        ("語" * 21, [9], []),
        ("語" * 22, [9], [("line-length", "語" * 22)]),
        ("Eins\nZwei\n\nDrei\nVier", [2, 2], []),
        ("Eins\nZwei\nDrei", [9], [("line-count", "Drei")]),
        (f"Kurz\n\n{LINE}", [9, 1], [("reading-speed", LINE)]),
        (f"{LINE}!", [1], [("reading-speed", f"{LINE}!"), ("line-length", f"{LINE}!")]),
        ("Kurz", [0], []),
    ],
)
def test_the_usual_limits(target, seconds, findings):
    assert sorted(found(target, *seconds)) == sorted(findings)


def test_a_source_past_a_usual_limit_allows_as_much_but_a_set_limit_holds():
    long = LINE + " und so weiter"
    assert found(long, 2, source=long) == []
    strict = replace(RULES, line_length=37)
    assert found(LINE, 9, source=long, options=strict) == [("line-length", LINE)]
