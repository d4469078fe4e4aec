"""Which grammars a pair is written in: by the file's flags, or else by what its source shows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apeqe_core.pairs import Flag, Pair
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.grammars import braces, printf
from apeqe_core.text.grammars.grammar import Directive, Grammar

_SCRIPTS = ("php", "perl", "javascript", "awk", "lua", "go", "tcl", "elisp", "ruby")
_DECLARED: dict[str, Grammar] = {
    Flag.OBJC: printf.OBJC,
    Flag.C: printf.C,
    Flag.PYTHON: printf.PYTHON,
    Flag.JAVA_PRINTF: printf.JAVA,
    **{f"{name}-format": printf.SCRIPT for name in _SCRIPTS},
    Flag.PYTHON_BRACE: braces.PYTHON,
    Flag.CSHARP: braces.DOTNET,
    Flag.JAVA: braces.JAVA,
    Flag.ICU: braces.ICU,
    Flag.FLUENT: braces.FLUENT,
}
_PRINTF = re.compile(r"%(?:\d\$|\(\w+\)|0\d)?(?:\.?\*|\.\d)?(?:(?:l{0,2}|z)[diusf]|@)|%(?:\d\$)?#@")
_NOT_PRINTF = re.compile(r"%(?:[ aAepnmS]|[1-9]\d?[A-Za-z]{2})")
"""Prose, a date's fields, or Qt's argument before a word."""
_BY_LOOK = (
    (re.compile(r"\{\s*[\w.$]+\s*,\s*(?:plural|select|number|date|time)"), braces.ICU),
    (re.compile(r"\A(?=.*'')(?=.*\{\d)", re.DOTALL), braces.JAVA),
    (re.compile(r"\{\{|\{[\s$%-]|[$%#]\{|\{\w++[^!:,.}\[]"), braces.TEMPLATE),
    (re.compile(r"\{(?:[^\W\d][\w.]*)?[!:}]|\{\d+:[^{}]{0,9}\.\d+[feg%]\}"), braces.PYTHON),
    (re.compile(r"\{\d"), braces.NUMBERED),
    (re.compile(r"\{\w"), braces.TEMPLATE),
)


class Reading(NamedTuple):
    grammar: Grammar
    is_sure: bool
    forms: list[list[Directive]]
    """Those of the source, and then of each of its other forms."""


def readings(pair: Pair) -> list[Reading]:
    """At most one with `%` and one with braces. A source that a grammar rejects is not in it."""
    sources = (pair.source, *pair.other_sources)
    found: dict[bool, Reading] = {}
    for grammar, is_sure in _candidates(pair, "\n".join(sources)):
        is_printf = grammar.sign == "%"
        forms = None if is_printf in found else _parsed(grammar, sources)
        is_always_formatted = is_sure and Flag.IF_USED not in pair.flags
        if forms and (any(forms) or not grammar.sign or is_always_formatted):
            found[is_printf] = Reading(grammar, is_sure, forms)
    return list(found.values())


def _candidates(pair: Pair, source: str) -> Iterator[tuple[Grammar, bool]]:
    flags = pair.flags
    # Rails fills in its own placeholders, and leaves any other per cent sign alone.
    is_rails = {Flag.RUBY, Flag.IF_USED} <= flags
    if not is_rails:
        yield from ((grammar, True) for flag, grammar in _DECLARED.items() if flag in flags)
    if Flag.ARB in flags:
        yield braces.ICU, False
    is_declared = any(flag.endswith("-format") for flag in flags)
    bare = source.replace("%%", "")
    looks_so = _PRINTF.search(bare) and not _NOT_PRINTF.search(bare)
    if looks_so and not is_declared:
        yield printf.PYTHON if "%(" in bare else printf.OBJC, False
    if "{" in source:
        is_i18next = Flag.I18NEXT in flags
        for look, grammar in _BY_LOOK:
            if look.search(source) and (grammar is braces.TEMPLATE or not is_i18next):
                yield grammar, False


def _parsed(grammar: Grammar, sources: tuple[str, ...]) -> list[list[Directive]] | None:
    forms = []
    for source in sources:
        try:
            items = list(grammar.parse(source))
        except ChoiceError:
            return None
        forms.append([item for item in items if isinstance(item, Directive)])
        if len(forms[-1]) < len(items):
            return None
    return forms
