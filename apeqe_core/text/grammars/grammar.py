"""What all grammars have in common."""

import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple

ANY = "any"
"""As a type or a style, it goes with every other."""


class Directive(NamedTuple):
    """One use of an argument. A directive such as `%.*s` makes two."""

    argument: int | str | None
    """Its number from 1, its name, or None for the next one."""
    type: str
    """The values that it takes."""
    written: str
    start: int = 0
    style: str = ""
    """What decides the value that a reader sees, such as the number of decimals."""


class Fault(NamedTuple):
    """Text that the platform rejects, or does not show as it was meant."""

    written: str
    start: int
    complaint: str
    """Follows "the translation" in a sentence."""
    repair: str | None = None
    is_universal: bool = False
    """Whether it is as wrong in every grammar that looks like this one."""


class Grammar(NamedTuple):
    sign: str
    """What its directives start with."""
    parse: Callable[[str], Iterable[Directive | Fault]]
    fits: Callable[[str, str], bool] = operator.eq
    """Whether a value for the first type can be given to the second."""
    is_sequential: bool = False
    """Whether the arguments are numbered all or not at all, and none may be skipped."""
    uses_all: bool = False
    """Whether it is an error to leave unnamed arguments over."""
