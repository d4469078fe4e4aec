"""A segment as the rest of its job sees it."""

import re
import string
import unicodedata
from collections.abc import Hashable, Iterable
from pathlib import PurePath
from typing import NamedTuple

from apeqe_core.formats import Segment
from apeqe_core.pairs import Pair

_APPENDED_KEY = re.compile(r"\([&_~]\w\)")
_ASCII_SIGNS = (string.punctuation + string.whitespace).encode()
_OTHER_SIGNS = re.compile(
    r"[\xa0-\xbf\u060c\u061b\u061f\u0964\u2000-\u206f\u3000-\u3003\u3008-\u301f\u30fb"
    r"\uff01-\uff0f\uff1a-\uff1f\ufffc]"
)
"""Accelerators, spaces, punctuation and tags are for other rules to look after."""


class Member(NamedTuple):
    pair: Pair
    id: str
    number: int
    """Its row in the bilingual editor."""
    file: str = ""
    sense: str = ""
    """Members that differ in it may translate one source differently."""
    context: str = ""
    """So may those that differ in this, if the source is a mere label."""
    is_settled: bool = False
    """Locked or signed off, so that others should follow it."""
    is_checked: bool = True

    @property
    def meaning(self) -> Hashable:
        """Equal for two members that should have one translation."""
        pair, form = self.pair, self.pair.plural
        source = " ".join(unicodedata.normalize("NFC", pair.source).split())
        return source, self.sense, pair.other_sources, form and (form.category, form.counts)

    def place(self, seen_from: "Member") -> str:
        segment = f"segment {self.number}" + f" (id {self.id})" * (self.id != str(self.number))
        if self.file == seen_from.file:
            return segment
        name = PurePath(self.file).name
        return f"{segment} of {self.file if seen_from.file.endswith(name) else name}"


def members_of(segments: Iterable[Segment], include_all: bool, file: str = "") -> dict[str, Member]:
    """By id, all of a file's that are translations."""
    members = {}
    for number, segment in enumerate(segments, 1):
        if segment.is_checked(include_all=True):
            is_settled = segment.skip_reason is not None
            known = segment.pair, segment.id, number, file, segment.sense, _context(segment)
            members[segment.id] = Member(*known, is_settled, include_all or not is_settled)
    return members


def _context(segment: Segment) -> str:
    if segment.is_placed:
        return segment.identity.partition("~")[0]
    return "" if segment.context.isdigit() else segment.context


def wording(text: str) -> str:
    """Equal for two texts that have the same words."""
    if "(" in text:
        text = _APPENDED_KEY.sub("", text)
    # As bytes, this is many times as fast as a regular expression.
    text = text.encode("utf-8", "replace").translate(None, _ASCII_SIGNS).decode()
    letters = text if text.isalnum() else _OTHER_SIGNS.sub("", text)
    return unicodedata.normalize("NFC", letters).lower()
