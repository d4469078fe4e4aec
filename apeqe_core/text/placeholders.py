"""Format placeholders: printf, Qt, Python, .NET, ICU, shell and template syntax."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from apeqe_core.pairs import Flag
from apeqe_core.spans import OBJECT, Span
from apeqe_core.text import fluent
from apeqe_core.text.protected import Protected, Role

_BRACES = r"""
    \{\{\{?[^{}\n]{1,200}\}?\}\}                        # {{ name }}
  | \{%[^{}\n]{1,200}%\}                                # {% if %}
  | <%[=-][^%<>\n]{1,200}%>                             # <%= name %>
  | [$%\#]\{[^{}\n]{1,200}\}                            # ${name}
  | \{\ ?(?P<argument>[$-]\w[\w.-]*+|\w[\w.\[\]]*(?:-\w+){0,2})
    (?:\([^(){}\n]{1,80}\))?\ ?
    (?:,\ ?choice,(?:[^{}]|\{[^{}]{1,40}\}){1,500}+|,[^{}\n]{1,80}|[:!][^{}\n]{1,40})?\}
  | \{(?:[:!][^{}\s]{1,20})?\}                          # {} {:.2f}
"""
_DOLLARS = r"""
    \$t\((?P<nested>[^(),\n]{1,200}+)[^()\n]{0,200}\)      # $t(key)
  | \$\(\w+\) | \$[A-Za-z_][A-Za-z0-9_]*+\$ | (?<![\w$])\$[A-Za-z_][A-Za-z0-9_]+
"""
_LARAVEL = r"(?<![A-Za-z0-9:]):[A-Za-z_][A-Za-z0-9_]*"
_CHROME = r"\$\$ | \$[1-9]"
_NAMED = r"""
    (?<![0-9])%[A-Za-z_][A-Za-z0-9_]{2,}%(?![sd]\b)     # %count%
  | %[A-Z][A-Z_]{3,}\b                                  # %PRODUCTNAME
  | %(?:[1-9]\$)?(?P<variable>\#@\w+@|arg\b)            # Apple's %#@files@
"""
_NUMBERED = r"%L?[1-9][0-9]?(?![0-9$]) | %Ln"
# The space flag is left out, or "50% of" would hold a placeholder.
_PRINTF = r"""
    %(?:(?P<position>[1-9][0-9]?)\$|\((?P<name>[^()%\n]{1,80})\)|<(?P<ruby>\w+)>(?=[-+.0-9]*[a-z]))?
    [-+\#0']{0,3}(?:,(?=[.0-9]*[df]\b))?
    (?:I(?=[-+0-9'.]{0,4}(?:hh|ll|[hlzjt])?[diuf]))?       # I: the locale's digits
    (?:[0-9]{1,3}|\*(?:[1-9][0-9]?\$)?)?(?:\.(?:[0-9]{1,3}|\*(?:[1-9][0-9]?\$)?))?
    (?P<conversion>(?:hh|ll|[hlLzjt])[diouxXfeg]|l[sc]|[A-Za-z@]|<PRI\w+>)
"""
# 50%ig, 5 %-Hürde and 10%of are prose, unless the file says that the text is a format string.
_NOT_PROSE = r"(?<![0-9])(?!%ig|%'-|%-[^\W\d_]{2})"

_PRINTF_FLAG = re.compile(r"(c|objc|python|php|perl|ruby|javascript|java-printf|awk|lua)-format")
_NUMBERED_FLAGS = frozenset({"qt-format", "qt-plural-format", "kde-format"})
_QT = re.compile(r"%1(?!\d)|%L\d")
_SAME_CONVERSION = str.maketrans("i", "d")


@lru_cache(maxsize=64)
def declares_printf(flags: frozenset[str]) -> bool:
    if {Flag.RUBY, Flag.IF_USED} <= flags:
        return False  # Rails leaves a per cent sign alone.
    return not flags & _NUMBERED_FLAGS and any(map(_PRINTF_FLAG.fullmatch, flags))


def find_placeholders(text: str, within: Span, flags: frozenset[str]) -> Iterator[Protected]:
    """A printf placeholder's key is `%`, its position or name if it has one, and its type."""
    if Flag.FLUENT in flags:
        yield from map(_placeable, fluent.PLACEABLE.finditer(text, within.start, within.end))
        return
    numbered, declared = bool(flags & _NUMBERED_FLAGS), declares_printf(flags)
    numbered_first = numbered or (not declared and bool(_QT.search(text)))
    own = _LARAVEL if Flag.LARAVEL in flags else _CHROME if Flag.CHROME in flags else ""
    for match in _pattern(numbered_first, declared, own).finditer(text, within.start, within.end):
        if match[0] in ("%%", "$$"):
            yield Protected(*match.span(), Role.ESCAPE, match[0][0])
        else:
            yield Protected(*match.span(), Role.PLACEHOLDER, OBJECT, _key(match), match[0])


def _placeable(match: re.Match[str]) -> Protected:
    if literal := match["literal"]:
        meant = literal.strip('"')
        return Protected(*match.span(), Role.ESCAPE, meant if len(meant) <= 1 else OBJECT)
    key = f"{{{match['formatted'] or match['reference']}}}"
    return Protected(*match.span(), Role.PLACEHOLDER, OBJECT, key, match[0])


@cache
def _pattern(numbered_first: bool, declared: bool, own: str) -> re.Pattern[str]:
    """`%1d` is Qt's first argument and a letter, or printf's number of width 1."""
    printf = _PRINTF if declared else rf"(?:{_NOT_PROSE}|(?=%[(0-9])|(?=%[sd]\b)){_PRINTF}"
    percents = [_NUMBERED, printf] if numbered_first else [printf, _NUMBERED]
    kinds = "\n|".join(filter(None, [_BRACES, _DOLLARS, own, "%%", _NAMED, *percents]))
    return re.compile(rf"(?=[{{$%\#:<])(?:{kinds})", re.VERBOSE)


def _key(match: re.Match[str]) -> str:
    if conversion := match["conversion"]:
        name = match["name"] or match["ruby"]
        which = f"({name})" if name else f"{match['position']}$" if match["position"] else ""
        return f"%{which}{conversion.translate(_SAME_CONVERSION)}"
    if match["variable"]:
        return f"%{match['variable']}"
    if match["nested"]:
        return f"$t({match['nested']})"
    if match[0][0] == ":" or match[0][0] == match[0][-1] == "$":
        return match[0].lower()  # Laravel and Chrome take a name in any case.
    if match["argument"]:
        return f"{{{match['argument']}}}"
    if match[0].startswith(("{:", "{!")):
        return "{}"
    # An expression's strings are text, as in `${inclusive ? 'or equal to ' : ''}`.
    if variable := re.fullmatch(r"\$\{(\w+)(?:[^'\"]*\?\s*['\"].*)?\}", match[0]):
        return f"${variable[1]}"
    return match[0].replace(" ", "").replace("%L", "%")
