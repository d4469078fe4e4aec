"""Standard output and standard error, safe for any text on any console."""

import codecs
import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from rich.console import Console
from rich.text import Text

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN_PUNCTUATION = {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "–": "-", "…": "..."}
_ERROR_HANDLER = "apeqe"


class OutputClosed(Exception):
    """Whatever read the output has ended, as `head` does."""


def visible(text: str) -> str:
    """Spells out what would move the cursor, restyle the terminal or reorder the line."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


class Terminal:
    def __init__(self) -> None:
        self.out = _Console(sys.stdout)
        self.err = _Console(sys.stderr)
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def error(self, message: str) -> None:
        self._tell(self.errors, ("error: ", "bold red"), message)

    def warn(self, message: str) -> None:
        self._tell(self.warnings, ("warning: ", "bold yellow"), message)

    def say(self, message: str) -> None:
        self.out.print(Text(visible(message)))

    def tell(self, message: str) -> None:
        """On standard error, which no report goes to."""
        self.err.print(Text(visible(message)))

    def write(self, document: str) -> None:
        """Writes to standard output as it is."""
        with _noticing_a_closed_pipe():
            sys.stdout.write(document)
            sys.stdout.flush()

    def _tell(self, told: list[str], prefix: tuple[str, str], message: str) -> None:
        if message not in told:
            told.append(message)
            self.err.print(Text.assemble(prefix, visible(message)))


class _Console(Console):
    def __init__(self, stream: TextIO) -> None:
        if isinstance(stream, io.TextIOWrapper):
            codecs.register_error(_ERROR_HANDLER, _substitute)
            # Windows would write files and pipes in its old code page, which lacks most scripts.
            if os.name == "nt" and not (stream.isatty() or os.environ.get("PYTHONIOENCODING")):
                stream.reconfigure(encoding="utf-8")
            stream.reconfigure(errors=_ERROR_HANDLER)
        super().__init__(file=stream, markup=False, emoji=False, highlight=False, soft_wrap=True)

    def print(self, *objects: Any, **options: Any) -> None:
        with _noticing_a_closed_pipe():
            super().print(*objects, **options)

    def on_broken_pipe(self) -> None:
        self.quiet = True
        raise OutputClosed


@contextmanager
def _noticing_a_closed_pipe() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL):
            raise OutputClosed from None
        raise


def _substitute(error: UnicodeError) -> tuple[str, int]:
    """For a character that the console's encoding lacks."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _PLAIN_PUNCTUATION.get(character, ascii(character)[1:-1]), error.start + 1
