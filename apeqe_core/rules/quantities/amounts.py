"""Puts digits, number words and scales together: `2.5 million`, `dreihundertzwei`, `1億2000万`."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from apeqe_core.rules.quantities.names import UNSPACED, Mention, Text, is_word_end
from apeqe_core.rules.quantities.number_words import number_names, scale_names
from apeqe_core.rules.quantities.numerals import Numeral

_GAP = re.compile(r"'(?=\w{3})| ?[零〇多余餘]?")
_CONJUNCTION = re.compile(r" ?(?:and |und ?|y |e |et |en |och |og |și |و ?)")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SMALLEST_SCALE = 100
_MOST_PIECES = 16


class Amount(NamedTuple):
    end: int
    value: Decimal
    scale: Mention[int] | None
    """The last one in it."""


class _Piece(NamedTuple):
    start: int
    end: int
    value: Decimal
    is_scale: bool


def read_digits(text: Text, numeral: Numeral, numerals: Mapping[int, Numeral]) -> list[Amount]:
    """One for each of its values. `numerals` are all in the text, by where they start."""
    scale = scale_names(text.language).at(text, _after(_GAP, text, numeral.end))
    if scale is None:
        return [Amount(numeral.end, value, None) for value in numeral.values]
    firsts = (_Piece(numeral.start, numeral.end, value, False) for value in numeral.values)
    return [amount for first in firsts if (amount := _sum(text, first, numerals))]


def read_words(text: Text, start: int) -> Amount | None:
    first = _word_at(text, start)
    return first and _sum(text, first, {})


def _sum(text: Text, first: _Piece, numerals: Mapping[int, Numeral]) -> Amount | None:
    """As far as the pieces make one number, and end with a word."""
    parts: list[Decimal] = []
    found = at_last_scale = scale = None
    for piece in _pieces(text, first, numerals):
        if piece.is_scale:
            times = Decimal(0)
            while parts and (parts[-1] < piece.value or (len(parts) == 1 and not scale)):
                times += parts.pop()
            times = times or Decimal(first.value != 0)
            if parts and times * piece.value >= _last_place(parts[-1]):
                return at_last_scale or found  # Two million and three million.
            parts.append(times * piece.value)
            scale = Mention(piece.start, piece.end, frozenset({int(piece.value)}))
        elif not parts or 0 < piece.value < _last_place(parts[-1]):
            parts.append(piece.value)
        else:
            break
        if is_word_end(text.folded, piece.end):
            found = Amount(piece.end, sum(parts, Decimal(0)), scale)
            at_last_scale = found if piece.is_scale else at_last_scale
    return found


def _last_place(value: Decimal) -> Decimal:
    """100 for 2,500."""
    return Decimal(1).scaleb(int(value.normalize().as_tuple().exponent))


def _pieces(text: Text, first: _Piece, numerals: Mapping[int, Numeral]) -> Iterator[_Piece]:
    piece: _Piece | None = first
    for _ in range(_MOST_PIECES):
        if piece is None:
            return
        yield piece
        piece = _next_piece(text, piece, numerals)


def _next_piece(text: Text, last: _Piece, numerals: Mapping[int, Numeral]) -> _Piece | None:
    at = _after(_GAP, text, last.end)
    if not numerals:
        return _word_at(text, at) or _word_at(text, _after(_CONJUNCTION, text, last.end))
    if scale := _scale_at(text, at):
        return scale
    numeral = numerals.get(at)
    if not (last.is_scale and numeral and numeral.values):
        return None
    goes_on = _UNSPACED.match(text.folded, last.start) or _scale_at(text, numeral.end + 1)
    return _Piece(at, numeral.end, numeral.values[0], False) if goes_on else None


def _scale_at(text: Text, at: int) -> _Piece | None:
    scale = scale_names(text.language).at(text, at)
    return _Piece(at, scale.end, Decimal(min(scale.meanings)), True) if scale else None


def _word_at(text: Text, at: int) -> _Piece | None:
    word = number_names(text.language).at(text, at, whole=False)
    if word is None:
        return None
    value = min(word.meanings)
    is_scale = value >= _SMALLEST_SCALE and str(value).rstrip("0") == "1"
    inflected = _scale_at(text, at) if is_scale else None
    if inflected and inflected.end > word.end and inflected.value == value:
        return inflected
    return _Piece(at, word.end, Decimal(value), is_scale)


def _after(pattern: re.Pattern[str], text: Text, at: int) -> int:
    return match.end() if (match := pattern.match(text.folded, at)) else at
