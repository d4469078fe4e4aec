"""The members of an archive as one text, so that it is edited and verified like any other file.

Each is written as NUL, its name, NUL and its text. No XML holds a NUL.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from apeqe_core.formats.units import Locator, Place

_MEMBER = re.compile("\0([^\0]*)\0")


class Member(NamedTuple):
    name: str
    start: int
    """Of its text, in the joined one."""
    text: str


def joined(texts: Mapping[str, str]) -> str:
    return "".join(f"\0{name}\0{text}" for name, text in texts.items())


def members(text: str) -> Iterator[Member]:
    """Nothing, unless the text is a joined one."""
    position = 0
    while found := _MEMBER.match(text, position):
        end = text.find("\0", found.end())
        position = len(text) if end < 0 else end
        yield Member(found[1], found.end(), text[found.end() : position])


def member_locator(within: Callable[[Member], Locator], text: str) -> Locator:
    """Finds the member that holds an offset, and asks a locator that is made for that one."""
    found = list(members(text))
    locator = cache(lambda index: within(found[index]))

    def locate(offset: int) -> Place:
        index = max(bisect_right(found, offset, key=lambda member: member.start) - 1, 0)
        return locator(index)(offset - found[index].start)

    return locate
