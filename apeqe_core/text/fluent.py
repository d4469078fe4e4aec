"""The placeables and select expressions of a Fluent pattern."""

import re

from apeqe_core.spans import Span
from apeqe_core.text.choices import MAX_DEPTH, Choice, ChoiceError, Parts
from apeqe_core.text.plurals import CATEGORIES

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_CALL = rf'\((?:{_STRING}|[^(){{}}"]|\([^(){{}}]*+\))*+\)'
PLACEABLE = re.compile(
    rf"""\{{\s*+(?:
        (?P<literal>{_STRING}|-?[0-9]+(?:\.[0-9]+)?)
      | [A-Z][A-Z0-9_-]*+\s*+(?=\(\s*+(?P<formatted>\$[\w-]++)){_CALL}
      | (?P<reference>[$-]?[A-Za-z][\w-]*+(?:\.[A-Za-z][\w-]*+)?)\s*+(?:{_CALL})?
    )\s*+\}}""",
    re.VERBOSE | re.ASCII,
)
_HEAD = re.compile(r"\{\s*+(?P<selector>[^{}\n]{1,200}?) {0,9}->")
_VARIANT = re.compile(r"\s*+(?P<default>\*?)\[\s*+(?P<key>[^\]\s]++)\s*+\]\s*+")
_TOKEN = re.compile(r"\{\s*+" + _STRING + r"\s*+\}|[{}]|\n(?= *+\*?\[)")
_VARIABLE = re.compile(r"\$[\w-]+")


def has_select(text: str) -> bool:
    return "->" in text and any(_VARIANT.match(text, head.end()) for head in _HEAD.finditer(text))


def parse_message(text: str) -> Parts:
    """Text without a select expression is one span."""
    if not has_select(text):
        return [Span(0, len(text))]
    message, end = _pattern(text, 0, 0)
    if end < len(text):
        raise ChoiceError("a closing brace has no opening one")
    return message


def _pattern(text: str, start: int, depth: int) -> tuple[Parts, int]:
    """Reads up to the next variant, the brace that closes the last one, or the end."""
    message: Parts = []
    at, open_braces = start, 0
    while token := _TOKEN.search(text, at):
        at = token.end()
        if head := _HEAD.match(text, token.start()):
            choice, at = _select(text, head, depth + 1)
            message += [Span(start, token.start()), choice]
            start = at
        elif not open_braces and (token[0] == "}" or (token[0] == "\n" and depth)):
            end = start + len(text[start : token.start()].rstrip())
            return [*message, Span(start, end)], token.start()
        else:
            open_braces += {"{": 1, "}": -1}.get(token[0], 0)
    return [*message, Span(start, len(text))], len(text)


def _select(text: str, head: re.Match[str], depth: int) -> tuple[Choice, int]:
    if depth > MAX_DEPTH:
        raise ChoiceError("it is nested too deeply")
    branches: dict[str, Parts] = {}
    defaults, at = [], head.end()
    while variant := _VARIANT.match(text, at):
        key = f"={variant['key']}" if variant["key"].isdecimal() else variant["key"]
        branches[key], at = _pattern(text, variant.end(), depth)
        defaults += [key] * len(variant["default"])
    if not text.startswith("}", at):
        raise ChoiceError("a closing brace is missing")
    if len(defaults) != 1:
        raise ChoiceError("exactly one variant must be marked with *")
    is_plural = any(key[0] == "=" or key in CATEGORIES[:-1] for key in branches)
    kind = "selectordinal" if "ordinal" in head["selector"] else "plural" if is_plural else "select"
    branches.setdefault("other", branches[defaults[0]])
    variable = _VARIABLE.search(head["selector"])
    name = variable[0] if variable else head["selector"]
    return Choice(name, kind, Span(*head.span()), 0, branches), at + 1
