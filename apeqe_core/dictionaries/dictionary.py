"""One dictionary, read by Hunspell."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.windows import extended

NO_HUNSPELL = "spelling needs the Python package chunspell, which has no wheel for this machine"
_SAMPLE = 2000
"""Entries, from which its alphabet is learnt."""
_TRIED = 100
_MOST_LETTERS = 45
_MOST_SUGGESTIONS = 3
_MOST_REMEMBERED = 500_000


class Dictionary:
    def __init__(self, path: Path) -> None:
        """Of a `.dic` file beside its `.aff`."""
        try:
            from hunspell import Hunspell

            # Told "UTF-8" in its usual spelling, it would extend the path, and a share's wrongly.
            self._hunspell = Hunspell(path.stem, str(extended(path.parent)), "utf_8")
            lines = extended(path).read_bytes().splitlines()[1:]
        except ImportError:
            raise ApeqeError(NO_HUNSPELL) from None
        except OSError:
            raise ApeqeError(f"{path} and {path.stem}.aff cannot both be read") from None
        entries = (line.partition(b"/")[0].split() for line in lines[:: len(lines) // _SAMPLE + 1])
        words = [
            entry[0].decode(self._hunspell._dic_encoding, "ignore") for entry in entries if entry
        ]
        letters = Counter(filter(_is_letter, unicodedata.normalize("NFC", "".join(words).lower())))
        # Hunspell says nothing of a file that it cannot use, and would reject every word.
        tried = words[:: len(words) // _TRIED + 1]
        if not letters or sum(map(self._spell, tried)) < len(tried) / 10:
            raise ApeqeError(f"{path} is not a dictionary that Hunspell can use")
        self._alphabet = [letter for letter, _ in letters.most_common(_MOST_LETTERS)]
        self.script = script_of(self._alphabet[0])
        self._verdicts: dict[str, bool] = {}

    def has(self, word: str) -> bool:
        if (verdict := self._verdicts.get(word)) is None:
            if len(self._verdicts) > _MOST_REMEMBERED:
                self._verdicts.clear()
            verdict = self._verdicts[word] = self._spell(word)
        return verdict

    def suggest(self, word: str) -> list[str]:
        """Words that are one slip away, the likeliest first.

        Hunspell's own search takes a third of a second, in which no other thread can run.
        """
        for slips in (self._likely_slips(word), self._other_slips(word)):
            candidates = (each for each in dict.fromkeys(slips) if each and each != word)
            if found := [each for each in candidates if self._spell(each)]:
                return found[:_MOST_SUGGESTIONS]
        return []

    def _spell(self, word: str) -> bool:
        try:
            return bool(self._hunspell.spell(word))
        except UnicodeEncodeError:
            return False

    def _likely_slips(self, word: str) -> Iterator[str]:
        """The case, an accent, a doubled or single letter, or two in the wrong order."""
        yield word[0].upper() + word[1:]
        yield word.replace("ß", "ss")
        for at, letter in enumerate(word):
            head, tail = word[:at], word[at + 1 :]
            akin = (each for each in self._alphabet if _base(each) == _base(letter))
            yield from (head + _cased(each, letter) + tail for each in akin)
            yield head + tail if tail[:1] == letter else head + letter + letter.lower() + tail
            yield head + _cased(tail[:1], letter) + letter.lower() + tail[1:] if tail else ""

    def _other_slips(self, word: str) -> Iterator[str]:
        """A letter too many, too few or wrong."""
        yield from (word[:at] + word[at + 1 :] for at in range(1, len(word)))
        for letter in self._alphabet:
            for at in range(len(word)):
                yield word[: at + 1] + letter + word[at + 1 :]
                yield word[:at] + _cased(letter, word[at]) + word[at + 1 :]


@lru_cache(maxsize=4096)
def script_of(letter: str) -> str:
    """Such as `LATIN`."""
    return unicodedata.name(letter, "").partition(" ")[0]


def _is_letter(sign: str) -> bool:
    return unicodedata.category(sign)[0] in "LM"


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter.lower())[0]


def _cased(letter: str, like: str) -> str:
    return letter.upper() if like.isupper() else letter
