"""Line ends in files. Only CR, LF and CRLF end a line."""

import re

NEWLINE = re.compile(r"\r\n?|\n")


def line_number(text: str, offset: int) -> int:
    """Counts from one."""
    lf, cr, crlf = (text.count(end, 0, offset) for end in ("\n", "\r", "\r\n"))
    return 1 + lf + cr - crlf


def first_newline(text: str) -> str:
    """The line end that the text uses first."""
    found = NEWLINE.search(text)
    return found[0] if found else "\n"


def content_start(text: str) -> int:
    """The offset after a byte-order mark that an editor left in the text."""
    return 1 if text.startswith("\ufeff") else 0
