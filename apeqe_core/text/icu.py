"""The plural and select arguments of ICU MessageFormat."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from apeqe_core.spans import Span

_HEAD = re.compile(
    r"\{\s*(?P<name>[\w.$\ufffc]+)\s*,\s*(?P<type>plural|selectordinal|select)\s*,"
    r"(?:\s*offset:\s*\d+)?"
)
_ANY_HEAD = re.compile(r"\{\s*[\w.$]+\s*,[^{}]*\{")
_SELECTOR = re.compile(r"\s*([^\s{}]+)\s*\{")
_END = re.compile(r"\s*\}")
_TOKEN = re.compile(r"''|'[{}#][^']*'|\{\{[^{}]*\}\}|[{}#]")
_MAX_DEPTH = 20


class IcuError(Exception):
    """The message cannot be parsed. Says what is wrong with it."""


@dataclass(frozen=True, slots=True)
class Count(Span):
    """A `#`: the number of the plural argument around it."""

    name: str


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    is_plural: bool
    branches: dict[str, "Message"]


Message = list[Span | Choice]
Selection = Mapping[str, str]
"""The branch to read, by argument name. Other arguments take their `other` branch."""


def parse_message(text: str) -> Message:
    """Text without a plural or select argument is one span."""
    if not _HEAD.search(text):
        return [Span(0, len(text))]
    message, end = _message(text, 0, None, 0)
    if end < len(text):
        raise IcuError("a closing brace has no opening one")
    return message


def resembles_choice(text: str) -> bool:
    """Also true of an argument whose keywords were translated."""
    return bool(_ANY_HEAD.search(text))


def _message(text: str, start: int, counted: str | None, depth: int) -> tuple[Message, int]:
    """Reads up to the brace that closes a branch, or to the end."""
    message: Message = []
    at, open_braces = start, 0
    while token := _TOKEN.search(text, at):
        at = token.end()
        if head := _HEAD.match(text, token.start()):
            choice, at = _choice(text, head, counted, depth + 1)
            message += [Span(start, token.start()), choice]
            start = at
        elif token[0] == "#" and counted and not open_braces:
            message += [Span(start, token.start()), Count(*token.span(), counted)]
            start = at
        elif token[0] == "}" and not open_braces:
            return [*message, Span(start, token.start())], token.start()
        else:
            open_braces += {"{": 1, "}": -1}.get(token[0], 0)
    return [*message, Span(start, len(text))], len(text)


def _choice(text: str, head: re.Match[str], counted: str | None, depth: int) -> tuple[Choice, int]:
    if depth > _MAX_DEPTH:
        raise IcuError("it is nested too deeply")
    choice = Choice(head["name"], head["type"] != "select", {})
    counted = choice.name if choice.is_plural else counted
    at = head.end()
    while selector := _SELECTOR.match(text, at):
        if selector[1] in choice.branches:
            raise IcuError(f"it has two branches “{selector[1]}”")
        choice.branches[selector[1]], end = _message(text, selector.end(), counted, depth)
        at = end + 1
    if not choice.branches:
        raise IcuError("it has no branches")
    if at > len(text) or not (closing := _END.match(text, at)):
        raise IcuError("a closing brace is missing")
    return choice, closing.end()


def choices(message: Message) -> Iterator[Choice]:
    for part in message:
        if isinstance(part, Choice):
            yield part
            for branch in part.branches.values():
                yield from choices(branch)


def selections(message: Message) -> Iterator[dict[str, str]]:
    """Enough selections to read every branch once, rather than every combination of them."""
    for part in message:
        if isinstance(part, Choice):
            for selector, branch in part.branches.items():
                for inner in list(selections(branch)) or [{}]:
                    yield {part.name: selector, **inner}


def selected_spans(message: Message, selection: Selection) -> Iterator[Span]:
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
