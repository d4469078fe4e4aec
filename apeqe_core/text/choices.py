"""A message with plurals and selects, whichever syntax it is written in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from apeqe_core.spans import Span

MAX_DEPTH = 20


class ChoiceError(Exception):
    """The message cannot be parsed. Says what is wrong with it."""


@dataclass(frozen=True, slots=True)
class Count(Span):
    """ICU's `#`: the number of the plural argument around it."""

    name: str


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    type: str
    """`plural`, `selectordinal` or `select`."""
    head: Span
    offset: int = 0
    branches: dict[str, "Parts"] = field(default_factory=dict)
    """An exact number is written `=1`."""

    @property
    def is_plural(self) -> bool:
        return self.type != "select"


Parts = list[Span | Choice]
Selection = Mapping[str, str]
"""The branch to read, by argument name. Other arguments take their `other` branch."""


def choices(message: Parts) -> Iterator[Choice]:
    for part in message:
        if isinstance(part, Choice):
            yield part
            for branch in part.branches.values():
                yield from choices(branch)


def texts(message: Parts) -> Iterator[Span]:
    """Of all branches."""
    for part in message:
        if isinstance(part, Choice):
            for branch in {id(each): each for each in part.branches.values()}.values():
                yield from texts(branch)
        else:
            yield part


def selections(message: Parts) -> Iterator[dict[str, str]]:
    """Enough selections to read every branch once, rather than every combination of them."""
    for part in message:
        if isinstance(part, Choice):
            for selector, branch in part.branches.items():
                for inner in list(selections(branch)) or [{}]:
                    yield {part.name: selector, **inner}


def selected_spans(message: Parts, selection: Selection) -> Iterator[Span]:
    for part in message:
        if isinstance(part, Choice):
            wanted = selection.get(part.name, "other")
            likeness = {"one": "=1", "=1": "one", "zero": "=0"}.get(wanted, wanted)
            for selector in (wanted, likeness, "other", next(reversed(part.branches))):
                if selector in part.branches:
                    yield from selected_spans(part.branches[selector], selection)
                    break
        elif part.start < part.end:
            yield part
