"""Kinds of files that translators are given, and that no reader here understands."""

import re
from collections.abc import Mapping

from apeqe_core.formats.newlines import NEWLINE, content_start

_KINDS = {
    "a word processor's document": "doc odt rtf pages",
    "a spreadsheet": "xls xlsb ods numbers",
    "a presentation": "ppt pptx odp",
    "a layout file": "pdf idml indd icml mif",
    "a package": "wsxz mqout mqback glp tipp zip",
    "a CAT tool's own file": "ttx txml itd sdltm",
    "a subtitle file": "ass ssa sub stl ttml dfxp",
    "a JSON file": "json5 jsonl resjson",
    "a resource file": "ini rc",
    "a markup file": "xml html htm xhtml dita ditamap",
}
UNREAD_SUFFIXES: Mapping[str, str] = {
    f".{suffix}": kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()
}
"""What each is, in words. A report on a folder names such files, as they may belong to the job."""

EXPORT_ADVICE = "export the job from its tool as XLIFF, PO or CSV"

_HEAD = 2**14
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?[.,][0-9]{1,3}"
_SIGNATURES = {
    "a JSON file": (
        rf"\A(?:\s|//.*+)*+(?:[\[\s]*+\{{(?:\s|//.*+)*+{_STRING}\s*:|[\[\s]*\[\s*{_STRING}\s*[,\]])"
    ),
    "a subtitle file": (
        rf"\AWEBVTT\b|\A\[Script Info\]|^{_TIME}(?: *--> *|,){_TIME}(?: +\w+:\S+)* *$"
    ),
    "a resource file": rf"^{_STRING}[ \t]*=[ \t]*{_STRING}[ \t]*;|\A<\?php",
    "a markup file": (
        r"\A\s*+<(?:\?xml\s|(?i:!doctype\s|html\b)|(?:resources|root|plist|svg|tt)[\s>])"
        r"|\A\s*+<([\w:.-]++)[^<>]*+>[ \t]*\n\s*<(?s:.*)^</\1>"
    ),
    "a word processor's document": r"\A\{\\rtf",
}
"""One match tells the kind."""
_KEYED_LINES = {
    "a YAML file": r"""\s*(?:- )?(?:[a-z_][\w.-]*|"[^"]+"|'[^']+'):(?: |$)|\s+[\w.-]+:(?: |$)""",
    "a resource file": r"""\s*(?:[^\W\d][\w.:/\[\]-]++|"[^"]+"|'[^']+')[ \t]*=|\[[\w. -]+\]$""",
}
"""Most lines start so."""
_UNCOUNTED = re.compile(r"\s*(?:[#!;]|//|/\*|\*|---|[\])}]+[,;]?$|$)")
_GOES_ON = re.compile(r"(?:[=\\]|->|: [|>][-+]?)$")


def kind_by_content(text: str, may_be_table: bool = False) -> str | None:
    """What a text is, in words, if it has keys, times or markup around its sentences."""
    head = NEWLINE.sub("\n", text[content_start(text) : _HEAD])
    for kind, signature in _SIGNATURES.items():
        if re.search(signature, head, re.MULTILINE):
            return kind
    lines = _entry_lines(head)
    for kind, start in _KEYED_LINES.items():
        keyed = [line for line in lines if re.match(start, line)]
        # "error: ..." starts many lines of a program's messages, but a key comes once.
        keys = {re.split("[:=]", line)[0] for line in keyed}
        is_nested = any(line.endswith(":") for line in keyed) and keyed[-1][0] == " "
        if 3 * len(keyed) > 2 * len(lines) and (is_nested or 10 * len(keys) > 9 * len(keyed)):
            is_table = may_be_table and all(re.search(r"[=:].*[\t;,|]", line) for line in keyed)
            if not is_table and (len(keyed) > 1 or re.match(r"\w+[._]\w", keyed[0])):
                return kind
    return None


def _entry_lines(head: str) -> list[str]:
    """Without comments, brackets, and the indented lines in which a value goes on."""
    lines: list[str] = []
    for line in head.split("\n"):
        goes_on = lines and line[:1].isspace() and _GOES_ON.search(lines[-1])
        if not goes_on and not _UNCOUNTED.match(line):
            lines.append(line.rstrip())
    return lines
