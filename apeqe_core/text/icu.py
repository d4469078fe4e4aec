"""The plural and select arguments of ICU MessageFormat."""

import re

from apeqe_core.spans import Span
from apeqe_core.text.choices import MAX_DEPTH, Choice, ChoiceError, Count, Parts

_HEAD = re.compile(
    r"\{\s*(?P<name>[\w.$\ufffc]+)\s*,\s*(?P<type>plural|selectordinal|select)\s*,"
    r"(?:\s*offset:\s*(?P<offset>\d{1,9}))?"
)
_ANY_HEAD = re.compile(r"\{\s*[\w.$]+\s*,[^{}]*\{")
_SELECTOR = re.compile(r"\s*([^\s{}]+)\s*\{")
_END = re.compile(r"\s*\}")
_TOKEN = re.compile(r"''|'[{}#][^']*'|\{\{[^{}]*\}\}|[{}#]")


def parse_message(text: str) -> Parts:
    """Text without a plural or select argument is one span."""
    if not _HEAD.search(text):
        return [Span(0, len(text))]
    message, end = _message(text, 0, None, 0)
    if end < len(text):
        raise ChoiceError("a closing brace has no opening one")
    return message


def resembles_choice(text: str) -> bool:
    """Also true of an argument whose keywords were translated."""
    return bool(_ANY_HEAD.search(text))


def _message(text: str, start: int, counted: str | None, depth: int) -> tuple[Parts, int]:
    """Reads up to the brace that closes a branch, or to the end."""
    message: Parts = []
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
    if depth > MAX_DEPTH:
        raise ChoiceError("it is nested too deeply")
    choice = Choice(head["name"], head["type"], Span(*head.span()), int(head["offset"] or 0))
    counted = choice.name if choice.is_plural else counted
    at = head.end()
    while selector := _SELECTOR.match(text, at):
        if selector[1] in choice.branches:
            raise ChoiceError(f"it has two branches “{selector[1]}”")
        choice.branches[selector[1]], end = _message(text, selector.end(), counted, depth)
        at = end + 1
    if not choice.branches:
        raise ChoiceError("it has no branches, or a keyword such as “offset” was changed")
    if at > len(text) or not (closing := _END.match(text, at)):
        raise ChoiceError("a closing brace is missing")
    return choice, closing.end()
