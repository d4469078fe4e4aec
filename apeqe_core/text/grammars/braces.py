"""The grammars whose arguments stand in braces: Python, .NET, Java, ICU and Fluent."""

import re
from collections.abc import Iterator
from itertools import count

from apeqe_core.text import choices, fluent, icu
from apeqe_core.text.grammars.grammar import ANY, Directive, Fault, Grammar

_PYTHON = re.compile(
    r"\{\{|\}\}|\{(?P<field>[^{}!:]*+)(?:!(?P<conversion>[^{}:]*+))?"
    r"(?::(?P<spec>(?:[^{}]|\{[^{}]*+\})*+))?\}|[{}]"
)
_SAMPLES = {"i": 1, "f": 1.5, "s": "a"}
_DATE = "date"
_SHOWN = re.compile(r"(?:\.\d+)?[eEfFgG%xXob]?$")
_DOTNET = re.compile(
    r"\{\{|\}\}|\{(?P<index>[0-9]{1,6}) *(?:, *-?[0-9]+ *)?(?::(?P<spec>[^{}]*+))?\}"
    r"|\{[^{}]*+\}|[{}]"
)
_DOTNET_NUMBER = re.compile(r"[CEFNP][0-9]*", re.IGNORECASE)
_QUOTED_BRACES = r"''|'[{}]++'|'\#'"
_JAVA = re.compile(
    rf"""{_QUOTED_BRACES} | '
    | \{{(?P<name>[0-9]{{1,4}})(?:,\ *(?P<type>\w*+)\ *
      (?:,(?P<style>(?:[^{{}}]|\{{[^{{}}]*+\}})*+))?)?\}}
    | \{{[^{{}}]*+\}} | [{{}}]""",
    re.VERBOSE,
)
_LIMIT = re.compile(r"\s*-?(?:[0-9.]+|∞)\s*[#<≤]")
_ICU = re.compile(
    rf"""{_QUOTED_BRACES} | '
    | \{{\s*(?P<name>[\w.$]++)\s*(?:,\s*(?P<type>[^\s,{{}}]*+)\s*(?:,(?P<style>[^{{}}]*+))?)?\}}
    | \{{[^{{}}]*+\}} | [{{}}]""",
    re.VERBOSE,
)
_TYPES = ("", "number", "date", "time", "choice", "spellout", "ordinal", "duration")
_STYLES = ("integer", "currency", "percent", "short", "medium", "long", "full")
_DATE_PATTERN = re.compile(r"(?=.*[A-Za-z])(?:'[^']*'|[GyYMLdEecHhKkmsSazZjQw]|[^A-Za-z'])++")
_PATTERNS = {"number": re.compile("[^#0@]*+.+"), "date": _DATE_PATTERN, "time": _DATE_PATTERN}
_ELISION = re.compile(r"(?<=\w)'(?=\{[0-9])")
_FLUENT = re.compile(r'\{(?:"(?:[^"\\\n]|\\.)*+"|[^{}"])*+\}|[{}]')


def _stray(found: re.Match[str]) -> Fault:
    if len(found[0]) > 1:
        return Fault(found[0], found.start(), f"has {found[0]}, which is no placeholder")
    return Fault(found[0], found.start(), f"has a {found[0]} without its partner", None, True)


def _python(text: str) -> Iterator[Directive | Fault]:
    turns, ways = count(1), set()
    for found in _PYTHON.finditer(text):
        field, spec = found["field"], found["spec"] or ""
        if found[0] in ("{{", "}}"):
            continue
        if field is None or found["conversion"] not in (None, "r", "s", "a"):
            yield _stray(found)
            continue
        for name in (field, *re.findall(r"\{([^{}!:]*)", spec)):
            argument: int | str = name or next(turns)
            if name.isdecimal() and len(name) < 10:
                argument = int(name) + 1
            if isinstance(argument, int):
                ways.add(bool(name))
            kind, shown = _kinds(spec), _SHOWN.search(spec[-8:])
            style = shown[0].lower() if shown and kind not in ("", _DATE) else ""
            yield Directive(argument, kind, found[0], found.start(), style)
        if len(ways) > 1:
            yield Fault(found[0], found.start(), "must number either all its placeholders, or none")
            return


def _kinds(spec: str) -> str:
    """The kinds of value that Python can format so."""
    if not spec or "{" in spec:
        return ANY
    if re.search("%[-A-Za-z]", spec):
        return _DATE
    narrow = re.sub("[1-9][0-9]*", "1", spec)
    return "".join(kind for kind, sample in _SAMPLES.items() if _formats(sample, narrow))


def _formats(value: object, spec: str) -> bool:
    try:
        format(value, spec)
    except ValueError:
        return False
    return True


def _python_fits(wanted: str, found: str) -> bool:
    if not wanted or found == ANY:  # A type of the program's own has its own formats.
        return True
    if wanted == ANY:
        return bool(found)
    return wanted == found or (_DATE not in (wanted, found) and set(wanted) <= set(found))


def _dotnet(text: str) -> Iterator[Directive | Fault]:
    for found in _DOTNET.finditer(text):
        if found["index"]:
            style = found["spec"] if _DOTNET_NUMBER.fullmatch(found["spec"] or "") else ""
            yield Directive(int(found["index"]) + 1, "", found[0], found.start(), style.upper())
        elif found[0] not in ("{{", "}}"):
            yield _stray(found)


def _numbered(text: str) -> Iterator[Directive | Fault]:
    """.NET, Java or ICU, where nothing tells which."""
    yield from _dotnet(text)
    for found in _ELISION.finditer(text):
        yield _apostrophe(found.start(), "’", "Java and ICU take")


def _apostrophe(at: int, repair: str, who: str) -> Fault:
    complaint = f"has an apostrophe that {who} for a quoting mark; write ’ or ''"
    return Fault("'", at, complaint, repair)


def _java(text: str, start: int = 0, end: int | None = None) -> Iterator[Directive | Fault]:
    for found in _JAVA.finditer(text, start, len(text) if end is None else end):
        if found[0] == "'":
            yield _apostrophe(found.start(), "''", "Java takes")
        elif found["type"] == "choice":
            yield Directive(found["name"], "number", found[0], found.start(), ANY)
            if not all(map(_LIMIT.match, (found["style"] or "").split("|"))):
                yield Fault(found[0], found.start(), "has a choice that lacks a limit such as 1#")
            elif end is None:
                yield from _java(text, *found.span("style"))
        elif found["name"]:
            yield _typed(found)
        elif found[0][0] != "'":
            yield _stray(found)


def _icu(text: str) -> Iterator[Directive | Fault]:
    """Of the text between the plurals and selects, which `icu.py` has read."""
    message = icu.parse_message(text)
    counts = {span.start for span in choices.texts(message) if isinstance(span, choices.Count)}
    for span in choices.texts(message):
        for found in _ICU.finditer(text, span.start, span.end):
            if found["name"]:
                yield _typed(found)
            elif found[0][0] != "'":
                yield _stray(found)
            elif found[0] == "'" and (
                text.startswith(("{", "}"), at := found.end()) or at in counts
            ):
                yield _apostrophe(found.start(), "’", "ICU takes")


def _typed(found: re.Match[str]) -> Directive | Fault:
    kind, style = (found["type"] or "").lower(), (found["style"] or "").strip()
    is_keyword = style.lower() in _STYLES or style.startswith("::")
    if kind not in _TYPES or found["type"] == "":
        wrong = found["type"]
    elif style and not is_keyword and kind in _PATTERNS and not _PATTERNS[kind].fullmatch(style):
        wrong = style
    else:
        shown = kind + style if kind == "number" and is_keyword else kind
        kind = "date" if kind in ("date", "time") else kind and "number"
        return Directive(found["name"], kind, found[0], found.start(), shown)
    complaint = f"has {found[0]}, in which “{wrong}” is no keyword"
    return Fault(found[0], found.start(), complaint, is_universal=True)


def _typed_fits(wanted: str, found: str) -> bool:
    """A count that the source shows plainly may be chosen by, or formatted."""
    return found in ("", wanted) or (not wanted and found == "number")


def _fluent(text: str) -> Iterator[Fault]:
    for span in choices.texts(fluent.parse_message(text)):
        for found in _FLUENT.finditer(text, span.start, span.end):
            if not fluent.PLACEABLE.fullmatch(found[0]):
                yield _stray(found)


def _balanced(text: str) -> Iterator[Fault]:
    """Any template language."""
    opened = []
    for found in re.finditer("[{}]", text):
        if found[0] == "{":
            opened.append(found)
        elif opened:
            opened.pop()
        else:
            yield _stray(found)
    yield from map(_stray, opened)


PYTHON = Grammar("{", _python, _python_fits)
DOTNET = Grammar("{", _dotnet)
NUMBERED = Grammar("{", _numbered)
JAVA = Grammar("{", _java, _typed_fits)
ICU = Grammar("{", _icu, _typed_fits)
FLUENT = Grammar("", _fluent)
TEMPLATE = Grammar("", _balanced)
