"""Offsets and positions, against a slow count that follows the protocol's definition."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apeqe_core.positions import Encoding, Lines, Position, width
from apeqe_core.spans import Edit, apply_edits

UNIT = {
    Encoding.UTF8: ("utf-8", 1),
    Encoding.UTF16: ("utf-16-le", 2),
    Encoding.UTF32: ("utf-32-le", 4),
}

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
encodings = st.sampled_from(list(Encoding))
awkward = st.text(alphabet="a\r\nü€😋\u2028\u2029\x85\x0c", max_size=12)
# The filler puts the awkward characters around the places where the index keeps a mark.
filler = st.builds(str.__mul__, st.sampled_from("xü😋"), st.sampled_from([0, 1016, 1020, 1023]))
texts = st.tuples(filler, awkward, filler, awkward).map("".join)


def counted(text: str, offset: int, encoding: Encoding) -> Position:
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    codec, size = UNIT[encoding]
    return Position(len(lines) - 1, len(lines[-1].encode(codec)) // size)


def places(text: str) -> list[int]:
    """The offsets near a mark or an end at which a cursor can stand."""
    near = (i for i in range(len(text) + 1) if (i + 10) % 1024 < 24 or i > len(text) - 13)
    return [i for i in near if text[max(i - 1, 0) : i + 1] != "\r\n"]


@quick
@given(texts, encodings)
def test_offsets_and_positions_agree_with_a_plain_count(text, encoding):
    forth, back = Lines(text, encoding), Lines(text, encoding)
    for offset in places(text):
        expected = counted(text, offset, encoding)
        assert forth.position(offset) == expected
        assert back.offset(expected) == offset


@quick
@given(texts, awkward, encodings, st.data())
def test_an_edited_index_equals_a_new_one(text, typed, encoding, data):
    start, end = sorted(data.draw(st.sampled_from(places(text))) for _ in range(2))
    lines = Lines(text, encoding)
    lines.position(len(text))
    edited = lines.edited(Edit(start, end, typed))
    assert edited.text == apply_edits(text, [Edit(start, end, typed)])
    for offset in places(edited.text):
        assert edited.position(offset) == counted(edited.text, offset, encoding)


def test_an_edit_may_complete_a_crlf_at_a_mark():
    lines = Lines("x" * 1023 + "\rb")
    assert lines.position(1025) == (1, 1)
    assert lines.edited(Edit(1024, 1024, "\n")).position(1026) == (1, 1)


@pytest.mark.parametrize(
    ("position", "offset"),
    [((0, 99), 2), ((0, 2), 1), ((1, 99), 5), ((2, 0), 6), ((9, 0), 6), ((0, -1), 0)],
)
def test_a_position_that_does_not_exist_moves_back(position, offset):
    assert Lines("a😋\r\nb\n", Encoding.UTF16).offset(Position(*position)) == offset


def test_an_offset_inside_a_crlf_is_the_end_of_its_line():
    assert Lines("ab\r\nc").position(3) == (0, 2)


def test_half_a_surrogate_pair_has_a_width():
    assert width("\ud83d", Encoding.UTF16) == 1
    assert width("\ud83d", Encoding.UTF8) == 3


def test_many_places_on_a_line_of_three_million_characters():
    lines = Lines("ab😋" * 1_000_000, Encoding.UTF16)
    for repeats in range(0, 1_000_001, 500):
        assert lines.position(3 * repeats) == (0, 4 * repeats)
        assert lines.offset(Position(0, 4 * repeats)) == 3 * repeats
