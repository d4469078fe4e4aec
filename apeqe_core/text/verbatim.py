"""Text that is copied, not translated: URLs, e-mail addresses, Windows paths and code."""

import re
from collections.abc import Iterator

from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.protected import Protected, Role

_ADDRESS_CHARACTER = r"""[^\s<>"`«»‹›„“”‘’\u3000-\u303f\uff00-\uffef\ufffc]"""
_VERBATIM = re.compile(
    rf"""
    (?P<open_ended>
        (?:(?<![A-Za-z])(?:[A-Za-z]{{2,12}}://|mailto:|www\.|[A-Za-z]:\\))
        {_ADDRESS_CHARACTER}+
    )
  | (?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+
  | (?P<ticks>``?)[^`'\n]{{1,200}}(?P=ticks)
    """,
    re.VERBOSE,
)
_OPENERS = {")": "(", "]": "[", "}": "{"}


def find_verbatim(text: str, within: Span) -> Iterator[Protected]:
    for match in _VERBATIM.finditer(text, within.start, within.end):
        written = _without_punctuation(match[0]) if match["open_ended"] else match[0]
        yield Protected(match.start(), match.start() + len(written), Role.VERBATIM, OBJECT)


def _without_punctuation(address: str) -> str:
    """Leaves the sentence its full stop, and a bracket that the address did not open."""
    while True:
        address = address.rstrip(".,;:!?'…")
        last = address[-1]
        if last not in _OPENERS or address.count(last) <= address.count(_OPENERS[last]):
            return address
        address = address[:-1]
