"""Tells a word from a piece of an identifier, a file's name or a path that is left in the text."""

import re
from collections.abc import Sequence

from apeqe_core.spans import Span

_CODE_BEFORE = re.compile(r"(?:\w[.=]|[\\#@$]|(?<![\w/])/|/\w+/|--|::|(?<![^\s(])\*?\.)$")
_CODE_AFTER = re.compile(r"\.[a-z]|[\\=]|\(\)|/\w+/|::")
_JOINED = re.compile(r"(?<!\w)(?=(\w++[-/]\w++))")
_ONE_TOKEN = re.compile(r"[^\W_]_+[^\W_]|[a-z][A-Z]")
_PLAIN = re.compile("[A-Za-z][a-z]*")
_LOOK_BEHIND = 30


class Code:
    """Of one side of a pair. `identifiers` are the names that both sides have."""

    def __init__(self, text: str, other_side: str, identifiers: Sequence[Span]) -> None:
        self._text = text
        copied = {found[1] for found in _JOINED.finditer(other_side)}
        joined = (Span(*f.span(1)) for f in _JOINED.finditer(text) if f[1] in copied)
        self._inner = {i for s in (*identifiers, *joined) for i in range(s.start + 1, s.end)}
        """The places between two characters of a name."""
        self._plain = {(s.start, s.end) for s in identifiers if _PLAIN.fullmatch(s.of(text))}
        """Names such as the `label` of `[text][label]`, told from words only by their place."""

    def holds(self, words: Span) -> bool:
        """False for most whole names, since a glossary may well list `e-mail` or `Node.js`."""
        if (words.start, words.end) in self._plain:
            return True
        before = self._text[max(words.start - _LOOK_BEHIND, 0) : words.start]
        is_cut = words.start in self._inner or words.end in self._inner
        return is_cut or bool(
            _CODE_BEFORE.search(before) or _CODE_AFTER.match(self._text, words.end)
        )


def is_identifier(word: str) -> bool:
    """Unlike a compound, `BackupManager` or `backup_dir` has no parts that could be terms."""
    return bool(_ONE_TOKEN.search(word))
