"""Format placeholders: printf, Qt, Python, .NET, ICU, shell and template syntax."""

import re
from collections.abc import Iterator
from functools import cache

from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.protected import Protected, Role

_BRACES = r"""
    \{\{\{?[^{}\n]{1,200}\}?\}\}                        # {{ name }}
  | \{%[^{}\n]{1,200}%\}                                # {% if %}
  | [$%\#]\{[^{}\n]{1,200}\}                            # ${name}
  | \{\ ?(?P<argument>[$-]?\w[\w.\[\]]*(?:-\w+){0,2})\ ?(?:,[^{}\n]{1,80}|[:!][^{}\n]{1,40})?\}
  | \{(?::[^{}\s]{1,20})?\}                             # {} {:.2f}
"""
_DOLLARS = r"\$\(\w+\) | (?<![\w$])\$[A-Za-z_][A-Za-z0-9_]+\$?"
_NAMED = r"""
    (?<![0-9])%[A-Za-z_][A-Za-z0-9_]{2,}%(?![sd]\b)     # %count%
  | %[A-Z][A-Z_]{3,}\b                                  # %PRODUCTNAME
"""
_NUMBERED = r"%L?[1-9][0-9]?(?![0-9$]) | %Ln"
# The space flag is left out, or "50% of" would hold a placeholder.
_PRINTF = r"""
    %(?:(?P<position>[1-9][0-9]?)\$|\((?P<name>[^()%\n]{1,80})\)|<(?P<ruby>\w+)>(?=[a-z]))?
    [-+\#0']{0,3}(?:I(?=[-+0-9'.]{0,4}(?:hh|ll|[hlzjt])?[diuf]))?       # I: the locale's digits
    (?:[0-9]{1,3}|\*(?:[1-9][0-9]?\$)?)?(?:\.(?:[0-9]{1,3}|\*(?:[1-9][0-9]?\$)?))?
    (?P<conversion>(?:hh|ll|[hlLzjt])[diouxXfeg]|[A-Za-z@]|<PRI\w+>)
"""
# 50%ig, 5 %-Hürde and 10%of are prose, unless the file says that the text is a format string.
_NOT_PROSE = r"(?<![0-9])(?!%ig|%-[^\W\d_]{2})"

_PRINTF_FLAG = re.compile(r"(c|objc|python|php|perl|ruby|javascript|java-printf|awk|lua)-format")
_NUMBERED_FLAGS = frozenset({"qt-format", "qt-plural-format", "kde-format"})
_SAME_CONVERSION = str.maketrans("i", "d")


def declares_printf(flags: frozenset[str]) -> bool:
    return not flags & _NUMBERED_FLAGS and any(map(_PRINTF_FLAG.fullmatch, flags))


def find_placeholders(text: str, within: Span, flags: frozenset[str]) -> Iterator[Protected]:
    """A printf placeholder's key is `%`, its position or name if it has one, and its type."""
    numbered, declared = bool(flags & _NUMBERED_FLAGS), declares_printf(flags)
    numbered_first = numbered or (not declared and bool(re.search(r"%1|%L\d", text)))
    for match in _pattern(numbered_first, declared).finditer(text, within.start, within.end):
        if match[0] == "%%":
            yield Protected(*match.span(), Role.ESCAPE, "%")
        else:
            yield Protected(*match.span(), Role.PLACEHOLDER, OBJECT, _key(match), match[0])


@cache
def _pattern(numbered_first: bool, declared: bool) -> re.Pattern[str]:
    """`%1d` is Qt's first argument and a letter, or printf's number of width 1."""
    printf = _PRINTF if declared else rf"(?:{_NOT_PROSE}|(?=%[(0-9])|(?=%[sd]\b)){_PRINTF}"
    percents = [_NUMBERED, printf] if numbered_first else [printf, _NUMBERED]
    return re.compile("\n|".join([_BRACES, _DOLLARS, "%%", _NAMED, *percents]), re.VERBOSE)


def _key(match: re.Match[str]) -> str:
    if conversion := match["conversion"]:
        name = match["name"] or match["ruby"]
        which = f"({name})" if name else f"{match['position']}$" if match["position"] else ""
        return f"%{which}{conversion.translate(_SAME_CONVERSION)}"
    if match["argument"]:
        return f"{{{match['argument']}}}"
    if match[0].startswith("{:"):
        return "{}"
    if variable := re.fullmatch(r"\$\{(\w+)\}", match[0]):
        return f"${variable[1]}"
    return match[0].replace(" ", "").replace("%L", "%")
