from dataclasses import dataclass, field
from enum import StrEnum

import pytest

from apeqe_core.records import parse_record


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


@dataclass(frozen=True)
class Part:
    size: float
    side: Side = Side.LEFT


@dataclass(frozen=True)
class Whole:
    parts: tuple[Part, ...] = ()
    names: tuple[str, ...] | None = None
    counts: dict[str, int] = field(default_factory=dict)
    is_on: bool = False


def test_lists_become_tuples_and_a_whole_number_serves_as_a_number():
    data = {"parts": [{"size": 1, "side": "right"}], "names": None, "counts": {"a": 2}}
    assert parse_record(Whole, data) == Whole((Part(1.0, Side.RIGHT),), None, {"a": 2})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"parts": [{}]}, "parts[0].size is missing"),
        ({"parts": [{"size": 1, "sise": 2}]}, "parts[0].sise is not a known field"),
        ({"other": 1}, "other is not a known field"),
        ({"parts": [{"size": "1"}]}, "parts[0].size must be a number"),
        ({"parts": [{"size": True}]}, "parts[0].size must be a number"),
        ({"parts": [{"size": 1, "side": "up"}]}, "parts[0].side must be one of left, right"),
        ({"parts": ["a"]}, "parts[0] must be a table"),
        ({"names": "abc"}, "names must be a list"),
        ({"counts": {"a": 1.5}}, "counts['a'] must be a whole number"),
        ({"is_on": "false"}, "is_on must be true or false"),
    ],
)
def test_the_wrong_field_is_named_and_never_converted(data, message):
    with pytest.raises(ValueError) as raised:
        parse_record(Whole, data)
    assert str(raised.value) == message
