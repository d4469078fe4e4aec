"""The dialects of printf. C's and Python's are parsed as gettext parses them."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from apeqe_core.text.grammars.grammar import Directive, Fault, Grammar

_C = re.compile(
    r"%(?:(?P<number>0*[1-9][0-9]{0,3})\$)?(?:\#@(?P<variable>\w+)@|[-+ #0'I]*+"
    r"(?:(?P<width>\*(?:0*[1-9][0-9]{0,3}\$)?)|[0-9]*+)"
    r"(?:\.(?:(?P<precision>\*(?:0*[1-9][0-9]{0,3}\$)?)|[0-9]*+))?"
    r"(?:<(?P<macro>PRI[diouxX](?:(?:LEAST|FAST)?(?:8|16|32|64)|MAX|PTR))>"
    r"|(?P<size>hh|ll|[hlLqjzZt])?(?P<letter>[diouxXeEfFgGaAcCsSpnm%@])))|%"
)
_PYTHON = re.compile(
    r"%(?:\((?P<name>[^()]*)\))?[-+ #0]*+(?:(?P<width>\*)|[0-9]*+)"
    r"(?:\.(?:(?P<precision>\*)|[0-9]*+))?[hlL]?(?P<letter>[diuoxXeEfgGcsr%])|%"
)
_JAVA = re.compile(
    r"%(?:(?P<number>[1-9][0-9]{0,3})\$)?(?P<flags>[-#+ 0,(<]*+)[0-9]*+(?P<precision>\.[0-9]++)?"
    r"(?P<letter>[tT][A-Za-z]|[bBhHsScCdoxXeEfgGaAn%])|%"
)
_SCRIPTS = re.compile(
    r"%(?:(?P<number>[1-9][0-9]{0,3})\$|\[(?P<index>[1-9][0-9]?)\])?(?:'.|[-+ #0])*+"
    r"(?:<(?P<name>\w+)>[-+ #0]*+)?(?:(?P<width>\*)|[0-9]*+)(?:\.(?:(?P<precision>\*)|[0-9]*+))?"
    r"(?:\{(?P<text>\w+)\}|(?:ll?(?=[diouxX]))?(?P<letter>[A-Za-z%]))|%"
)
_ATTEMPT = re.compile(r"%(?:[0-9]+\$[-+#0-9.]*[A-Za-z@]?|\([^()]{0,80}\)?|[-+#0-9.,]*[A-Za-z@])")
_HINTS = {
    "$": "here they cannot be numbered so",
    "(": "a name needs its type, as in %(name)s",
    "%": "a per cent sign is %%",
}
_DECIMALS = re.compile(r"\.([0-9]+)")


def lone_percent(text: str, start: int) -> Fault:
    if attempt := _ATTEMPT.match(text, start):
        hint = next(hint for sign, hint in _HINTS.items() if sign in attempt[0])
        return Fault(attempt[0], start, f"has {attempt[0]}, which is no placeholder; {hint}")
    return Fault("%", start, "has a % that starts no placeholder; a per cent sign is %%", "%%")


def _c(text: str, has_objects: bool = False) -> Iterator[Directive | Fault]:
    for found in _C.finditer(text):
        letter, size = found["letter"], found["size"] or ""
        if found["macro"]:
            letter, size = found["macro"][3], found["macro"][4:]
        if found["variable"]:
            letter, size = "@", found["variable"]
        # `% m` is glibc's name for the last error, but no translator means that.
        if not letter or (letter == "@" and not has_objects) or found[0] == "% m":
            yield lone_percent(text, found.start())
            continue
        for star in filter(None, found.group("width", "precision")):
            yield Directive(int(star[1:-1]) if star[1:] else None, "di", found[0], found.start())
        if letter in "CS":
            letter, size = letter.lower(), "l"
        if letter not in "m%":
            size = "" if size == "l" and letter in "eEfFgGaA" else size
            kind = size + _class_of(letter, ("di", "ouxX", "eEfFgGaA"))
            yield _directive(int(found["number"] or 0) or None, kind, found, letter)


def _python(text: str) -> Iterator[Directive | Fault]:
    for found in _PYTHON.finditer(text):
        if not (letter := found["letter"]):
            yield lone_percent(text, found.start())
            continue
        for _ in filter(None, found.group("width", "precision")):
            yield Directive(None, "diuoxX", found[0], found.start())
        if letter != "%" or found["name"] is not None:
            kind = _class_of(letter, ("diuoxX", "eEfgG", "sr"))
            yield _directive(found["name"], kind, found, letter)


def _java(text: str) -> Iterator[Directive | Fault]:
    turn = last = 0
    for found in _JAVA.finditer(text):
        letter = found["letter"]
        is_padded_break = letter == "n" and found[0] != "%n"
        if not letter or is_padded_break or (found["precision"] and letter in "doxXcC"):
            yield lone_percent(text, found.start())
        elif letter not in "n%":
            if "<" not in found["flags"]:
                turn += not found["number"]
                last = int(found["number"] or turn)
            kind = _class_of(letter[0].lower(), ("dox", "efga"))
            yield _directive(last, kind, found, letter[0])


def _script(text: str) -> Iterator[Directive | Fault]:
    """PHP, Perl, Ruby, Go and the like, which differ in little but their letters."""
    for found in _SCRIPTS.finditer(text):
        letter = "s" if found["text"] else found["letter"]
        if not letter:
            yield lone_percent(text, found.start())
        elif letter != "%":
            for _ in filter(None, found.group("width", "precision")):
                yield Directive(None, "di", found[0], found.start())
            number = int(found["number"] or found["index"] or 0) or None
            kind = _class_of(letter, ("di", "xX", "eEfFgG"))
            yield _directive(found["name"] or found["text"] or number, kind, found, letter)


def _class_of(letter: str, classes: Iterable[str]) -> str:
    return next((letters for letters in classes if letter in letters), letter)


def _directive(
    argument: int | str | None, kind: str, found: re.Match[str], letter: str
) -> Directive:
    style = letter.lower() if letter in "oxXeE" else ""
    if letter in "eEfFgG" and (decimals := _DECIMALS.search(found[0].rpartition(")")[2])):
        style += decimals[1]
    return Directive(argument, kind, found[0], found.start(), style)


C = Grammar("%", _c, is_sequential=True)
OBJC = Grammar("%", partial(_c, has_objects=True), is_sequential=True)
PYTHON = Grammar("%", _python, is_sequential=True, uses_all=True)
JAVA = Grammar("%", _java)
SCRIPT = Grammar("%", _script)
