"""The text of a cell, which Office stores in runs that each have one format.

A cell's `MappedText` maps to the text as it is spelled in those runs, and not to their XML. So the
edits that reach its writer are edits of that text, and the writer builds the touched runs anew.
"""

import re
from xml.sax.saxutils import escape

from apeqe_core.formats.errors import cannot_hold
from apeqe_core.formats.newlines import NEWLINE
from apeqe_core.formats.xml.inline import Vocabulary, read_content
from apeqe_core.formats.xml.tree import Node, unescape
from apeqe_core.spans import Edit

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def element_text(xml: str, node: Node) -> str:
    if node.children:
        return read_content(xml, node, Vocabulary()).text
    return unescape(NEWLINE.sub("\n", xml[node.inner_start : node.inner_end]))


def text_element(name: str, text: str) -> str:
    """Office drops the spaces at the ends of a text unless it is told to keep them."""
    written = escape(text, {"\r": "&#13;"})
    return f'<{name} xml:space="preserve">{written}</{name}>'


def checked_text(holder: str, text: str, _cdata: bool) -> str:
    if found := _UNWRITABLE.search(text):
        raise cannot_hold(holder, found[0])
    return text


def joins_previous(text: str, edit: Edit) -> bool:
    """Whether new text takes the format before it. Otherwise it takes that of what follows."""
    at = edit.start
    return at == edit.end and at > 0 and (at == len(text) or not text[at - 1].isspace())
