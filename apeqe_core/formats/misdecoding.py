"""Notices that an editor has opened a file in the wrong encoding, so that saving would ruin it."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from apeqe_core.formats.encodings import Decoded, declared_charset, decode
from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.newlines import NEWLINE
from apeqe_core.formats.opening import read_bytes

REPLACEMENT = "\ufffd"
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


class Misdecoding(NamedTuple):
    encoding: str | None
    """The right one, if it can be told."""
    garbled: frozenset[str]
    """Characters that the editor shows, and that the file does not hold."""

    @property
    def message(self) -> str:
        right = f"the encoding {self.encoding}" if self.encoding else "its own encoding"
        return (
            "The editor opened this file in the wrong encoding, and saving would destroy its "
            f"letters. Do not save it: reopen it with {right}."
        )

    def offset_in(self, text: str) -> int | None:
        """Of the first garbled character, or None once the text has been opened rightly."""
        return min((at for each in self.garbled if (at := text.find(each)) >= 0), default=None)


def find_misdecoding(text: str, path: Path | None) -> Misdecoding | None:
    """Compares an editor's text with the charset that it declares, and with the file on disk."""
    if text.isascii():
        return None
    declared, lost = declared_charset(text), frozenset(REPLACEMENT)
    if REPLACEMENT in text and declared and codecs.lookup(declared).name != "utf-8":
        return Misdecoding(declared, lost)
    try:
        data = read_bytes(path) if path else b""
    except FormatError:
        return None
    try:
        saved = decode(data)
    except FormatError:
        return Misdecoding(None, lost) if REPLACEMENT in text else None
    if REPLACEMENT in text and not data.isascii() and not _is_unicode(saved):
        return Misdecoding(saved.encoding, lost)
    # The user's choice of a code page counts for more than our guess.
    if saved.guessed or saved.text == text:
        return None
    garbled = frozenset(text) - frozenset(saved.text) - frozenset("\ufeff\r\n")
    is_same_text = REPLACEMENT in garbled or _outline(text) == _outline(saved.text)
    if garbled and is_same_text and set(saved.text) - {*text, "\r"}:
        return Misdecoding(saved.encoding, garbled)
    return None


def _is_unicode(decoded: Decoded) -> bool:
    return codecs.lookup(decoded.encoding).name.startswith("utf")


def _outline(text: str) -> list[str]:
    """What every decoding of a file has in common."""
    return _BEYOND_ASCII.split(NEWLINE.sub("\n", text.removeprefix("\ufeff").removeprefix("ï»¿")))
