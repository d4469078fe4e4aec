"""Compares the format directives of a source and its translation, as strictly as msgfmt does.

C and Python are parsed as gettext parses them. In the other languages, a translation may only
repeat its source's directives to the letter, in another order where the language can number them.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from apeqe_core.formats.xml.wellformed import first_fault
from apeqe_core.text.grammars import printf
from apeqe_core.text.grammars.grammar import Directive, Fault, Grammar


class _Invalid(Exception):
    """Its argument says what is wrong."""


class _Language(NamedTuple):
    uses: Callable[[str], Iterable[Directive]]
    omits: bool = True
    """Whether a plural form for few numbers may leave an argument out."""


_PRINTF = re.compile(
    r"%%|%(?:(?P<number>[1-9][0-9]?)\$|\[(?P<index>[1-9][0-9]?)\])?"
    r"(?P<type>(?:[^A-Za-z%]{0,12}[hlLqv]{0,2}[A-Za-z])?)"
)
_BRACES = r"\{\{|\}\}|(\{(?:[^{}]|\{[^{}]*\})*+\}|[{}])"
_JAVA_QUOTED = re.compile(r"''|'(?:[^']|'')*+'?")
_JAVA_CHOICE = re.compile(r"(?<=[0-9][#<≤])[^{}|#<≤]+|(?<=\})[^{}|#<≤]+(?=[|}])")


def _uses(grammar: Grammar, text: str) -> Iterator[Directive]:
    for item in grammar.parse(text):
        if isinstance(item, Fault):
            raise _Invalid(item.complaint)
        yield item


def _printf_uses(style: str | None, text: str) -> Iterator[Directive]:
    """`style` is the group by which the language numbers its arguments, if it can."""
    for found in _PRINTF.finditer(text):
        if style and found[style]:
            yield Directive(int(found[style]), "%" + found["type"], found[0])
        elif found[0] != "%%":
            yield Directive(None, found[0], found[0])


def _literal_uses(pattern: str, ordered: str, text: str) -> Iterator[Directive]:
    """The pattern's group is a directive, which takes the next argument if `ordered` matches it."""
    positions = count(1)
    for written in filter(None, re.findall(pattern, text)):
        position = f"#{next(positions)}" if re.match(ordered, written) else ""
        yield Directive(position + written, "", written)


def _literal(pattern: str, ordered: str = "$", omits: bool = True) -> _Language:
    return _Language(partial(_literal_uses, pattern, ordered), omits)


def _java_uses(text: str) -> Iterator[Directive]:
    pattern = r"(\{(?:[^{}]|\{[^{}]*\})*+\}|[{}])"
    for use in _literal_uses(pattern, "$", _JAVA_QUOTED.sub("", text)):
        yield use._replace(argument=_JAVA_CHOICE.sub("", use.written))


def _kde_uses(text: str) -> list[Directive]:
    uses = list(_literal_uses(r"(%[1-9][0-9]{0,8})", "$", text))
    numbers = {int(use.written[1:]) for use in uses}
    if len(numbers) + 1 < max(numbers, default=0):
        raise _Invalid("skips more than one number among its placeholders")
    return uses


def _kuit_uses(text: str) -> list[Directive]:
    if first_fault(f"<kuit>{text.replace('&', '')}</kuit>"):
        raise _Invalid("has tags that are not properly nested, or a bare <")
    return _kde_uses(text)


_NUMBERED = _Language(partial(_printf_uses, "number"))
_UNKNOWN = _literal(r"([%~$][^\w\s]{0,4}[0-9.]*\w?|[{}])", ordered="", omits=False)
_LANGUAGES = {
    "c": _Language(partial(_uses, printf.C)),
    "objc": _Language(partial(_uses, printf.OBJC)),
    "python": _Language(partial(_uses, printf.PYTHON)),
    **dict.fromkeys(("awk", "elisp", "librep", "php", "tcl", "javascript", "perl"), _NUMBERED),
    "java-printf": _NUMBERED,
    "go": _Language(partial(_printf_uses, "index"), omits=False),
    "lua": _Language(partial(_printf_uses, None), omits=False),
    "ruby": _literal(
        r"%%|(%\{\w+\}|%(?:<\w+>)?[^A-Za-z%]{0,12}[A-Za-z]?)", r"%(?![{<]|\d+\$)", omits=False
    ),
    "boost": _literal(r"%%|(%\d+%|%\|[^|]*\||%[^A-Za-z%]{0,12}[A-Za-z]?)", r"%(?!\|?\d+[%$])"),
    **dict.fromkeys(("python-brace", "csharp", "c++", "rust"), _literal(_BRACES, r"\{[:!}]")),
    "perl-brace": _literal(r"(\{[A-Za-z_][A-Za-z0-9_]*\})"),
    "java": _Language(_java_uses),
    "sh": _literal(r"(\$\{[^{}]*\}|\$[A-Za-z_][A-Za-z0-9_]*|\$)"),
    "qt": _literal(r"(%L?[0-9]{1,2})", omits=False),
    "qt-plural": _literal(r"(%L?n)"),
    "kde": _Language(_kde_uses),
    "kde-kuit": _Language(_kuit_uses),
    **dict.fromkeys(("smalltalk", "ycp"), _literal(r"%%|(%.?)")),
    **dict.fromkeys(("lisp", "scheme"), _literal(r"(~[^A-Za-z~%&]{0,8}.?)", "", omits=False)),
}


def mismatch(language: str, source: str, target: str, may_omit: bool) -> str | None:
    """What is wrong with the target, to follow its name in a sentence."""
    uses, omits = _LANGUAGES.get(language, _UNKNOWN)
    is_exact = language in ("c", "objc", "python")
    try:
        wanted = _by_argument(list(uses(source)))
    except _Invalid:
        if is_exact:
            return None  # msgfmt checks nothing against a source that is no format string.
        same = _UNKNOWN.uses
        return (
            None if list(same(source)) == list(same(target)) else "needs the source's placeholders"
        )
    try:
        found = _by_argument(list(uses(target)))
    except _Invalid as error:
        return str(error)
    for argument, use in found.items():
        if argument not in wanted:
            return f"has {use.written}, which the source does not have there"
        if use.type != wanted[argument].type:
            return f"has {use.written} where the source has {wanted[argument].written}"
    missing = [use for argument, use in wanted.items() if argument not in found]
    # Python hands all of its unnamed arguments to the string, which must use them up.
    omits = omits and not (language == "python" and 1 in wanted)
    if len(missing) > (len(wanted) if is_exact else 1) * (may_omit and omits):
        return f"lacks the placeholder {missing[0].written}"
    return None


def _by_argument(uses: list[Directive]) -> dict[int | str, Directive]:
    if len({use.argument is None for use in uses}) > 1:
        raise _Invalid("must number or name either all its placeholders, or none")
    found: dict[int | str, Directive] = {}
    for position, use in enumerate(uses, 1):
        first = found.setdefault(position if use.argument is None else use.argument, use)
        if first.type != use.type:
            raise _Invalid(f"has both {first.written} and {use.written} for one value")
    numbers = [argument for argument in found if isinstance(argument, int)]
    if len(numbers) < max(numbers, default=0):
        raise _Invalid("skips a number among its placeholders")
    return found
