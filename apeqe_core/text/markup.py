"""Inline tags, and HTML that is written as text."""

import html
import re
from collections.abc import Iterator

from apeqe_core.pairs import InlineTag
from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.protected import Protected, Role

_OPAQUE = r"<!--(?:(?!<!--).)*?-->|<[!?]\w[^<>]*>|<(?P<raw>style|script)\b[^<]*</(?P=raw)>"
_TAG = r"""<(?P<slash>/?)(?P<name>[A-Za-z][\w:.-]*+|[0-9]++)
    (?P<attributes>(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*+)?)/?>"""
_MARKUP = re.compile(f"{_OPAQUE}|{_TAG}", re.VERBOSE | re.DOTALL)

_BLOCKS = frozenset(
    "p div li ul ol dl dt dd table tr td th h1 h2 h3 h4 h5 h6 hr pre blockquote".split()  # noqa: SIM905
)
_LINE_BREAKS = frozenset({"br", "lb"})
_SEPARATORS = _BLOCKS | _LINE_BREAKS | {"tab"}
_PICTURES = frozenset({"img", "input"})
_NEVER_WORDS = _BLOCKS - {"table"} | {"a", "b", "i", "u", "br", "em", "strong", "span", "qt"}

_ESCAPE = re.compile(
    r"&&|&(?:\#[0-9]{1,7}|\#[xX][0-9a-fA-F]{1,6}|[A-Za-z][\w.]{1,40});|\\[nrt]"
    r"|[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)


def find_markup(text: str, within: Span, context: str) -> Iterator[Protected]:
    """`context` is both sides' text: `<name>` is a tag if it closes `</name>`, else a word."""
    for match in _MARKUP.finditer(text, within.start, within.end):
        if not match["name"]:
            yield Protected(*match.span(), Role.VERBATIM)
        elif _is_tag(match, context):
            name = match["name"].lower()
            reads_as = " " if name in _SEPARATORS else OBJECT if name in _PICTURES else ""
            key = f"<{match['slash']}{name}>"
            yield Protected(*match.span(), Role.MARKUP, reads_as, key, key)


def _is_tag(match: re.Match[str], context: str) -> bool:
    if match["attributes"].strip(" /"):
        return "=" in match["attributes"] or f"</{match['name']}>" in context
    return (
        bool(match["slash"])
        or match[0].endswith("/>")
        or match["name"].lower() in _NEVER_WORDS
        or f"</{match['name']}>" in context
    )


def find_escapes(text: str, within: Span) -> Iterator[Protected]:
    for match in _ESCAPE.finditer(text, within.start, within.end):
        written = match[0]
        if written[0] != "&":
            yield Protected(*match.span(), Role.ESCAPE, " " if written[0] == "\\" else "")
        elif len(meant := "&" if written == "&&" else html.unescape(written)) <= 1:
            yield Protected(*match.span(), Role.ESCAPE, meant.replace("\xad", ""))
        else:  # An entity of the product's own, such as &brandName;
            yield Protected(*match.span(), Role.PLACEHOLDER, OBJECT, written, written)


def find_tags(text: str, within: Span, tags: dict[int, InlineTag]) -> Iterator[Protected]:
    """`tags` gives the tag at each offset."""
    at = text.find(OBJECT, within.start, within.end)
    while at >= 0:
        tag = tags.get(at, InlineTag("", "tag", is_word=True))
        yield Protected(at, at + 1, Role.TAG, _tag_reading(text, at, tag), tag.key, tag.label)
        at = text.find(OBJECT, at + 1, within.end)


def _tag_reading(text: str, at: int, tag: InlineTag) -> str:
    if _name(tag.label) in _SEPARATORS:
        return " "
    before = text[max(0, at - 8) : at].rstrip(OBJECT)[-1:]
    after = text[at + 1 : at + 9].lstrip(OBJECT)[:1]
    inside_word = (before.isalpha() and after.islower()) or (before.isupper() and after.isupper())
    if tag.is_word and not inside_word:
        return OBJECT
    joins_sentences = after.isupper() and (before.islower() or before in (".", "!", "?", ":"))
    return " " if joins_sentences else ""


def is_block(item: Protected) -> bool:
    """Whether it starts or ends a paragraph, a list item or a cell."""
    return item.role in (Role.TAG, Role.MARKUP) and _name(item.label) in _BLOCKS


def is_line_break(item: Protected) -> bool:
    return item.role in (Role.TAG, Role.MARKUP) and _name(item.label) in _LINE_BREAKS


def _name(label: str) -> str:
    return label.strip("</> ").partition(" ")[0].lower() if label.startswith("<") else ""
