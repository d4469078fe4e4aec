"""A correction apart from its sentence: how it is written down, and made again elsewhere."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from apeqe_core.memory.wording import Wording
from apeqe_core.spans import Edit, Span

_SENTENCE_ENDS = ".!?"
_SYMBOL = re.compile(r"""[^\w\s.,;:!?…'"‘’‚“”„«»‹›¿¡–—-]""")


class Correction(NamedTuple):
    old: str
    """Words in lower case, with a space between them."""
    new: str
    """With a space at an end if punctuation there had one."""
    only_for: str
    """The old words as they must be written. If empty, `new` takes its case from them."""

    @property
    def length(self) -> int:
        return len(self.old.split())

    @property
    def only_adds(self) -> bool:
        """Whether the old words are still there afterwards, in some case."""
        return not self.old or f" {self.old} " in f" {self.new.casefold()} "

    @property
    def symbols(self) -> set[str]:
        """Those that it adds, such as the `>` of a menu path. Unlike commas, they get copied."""
        return {s for s in _SYMBOL.findall(self.new) if self.new.count(s) > self.old.count(s)}


class Nature(Enum):
    TERM = auto()
    """Other words, or another spelling, for the same thing: it depends on the source."""
    CONTENT = auto()
    """Something is added or dropped: it depends on the source and on the words around it."""
    GRAMMAR = auto()
    """Endings, function words, order or punctuation: it depends on the words around it."""


@lru_cache(maxsize=2**12)
def nature_of(correction: Correction, language: str) -> Nature:
    old, new = Wording(correction.old, language), Wording(correction.new, language)
    before, after = ({stem for stem in side.stems if stem} for side in (old, new))
    if before == after:
        is_respelt = before and old.folded == new.folded and len(old) == 1
        return Nature.TERM if is_respelt else Nature.GRAMMAR
    marks = [[word for word in side.words if _is_mark(word)] for side in (old, new)]
    is_exchange = before - after and after - before and marks[0] == marks[1]
    return Nature.TERM if is_exchange else Nature.CONTENT


def correction_of(mt: Wording, old: Span, final: Wording, new: Span) -> Correction:
    before, after = mt.text_of(old), final.text_of(new)
    follows = _without_case(before, after)
    text = after if follows is None else follows
    if after and not after[0].isalnum():
        text = final.gap(new.start).of(final.text) + text
    if after and not after[-1].isalnum():
        text += final.gap(new.end).of(final.text)
    return Correction(" ".join(old_words(mt, old)), text, before if follows is None else "")


def old_words(wording: Wording, words: Span) -> list[str]:
    return wording.folded[words.start : words.end]


def make(correction: Correction, target: Wording, start: int) -> Edit | None:
    """The edit of the running text. None if the correction does not fit the words there."""
    words = Span(start, start + correction.length)
    old = target.text_of(words)
    if " ".join(old_words(target, words)) != correction.old or correction.only_for not in ("", old):
        return None
    new = correction.new if correction.only_for else in_case_of(old, correction.new)
    opens_sentence = not start or target.words[start - 1] in _SENTENCE_ENDS
    if opens_sentence and not new and old[:1].isupper():
        following = target.words[words.end : words.end + 1]
        if following and following[0].islower():
            return None
    left, right = target.gap(words.start), target.gap(words.end)
    spaced = _spaced(target, words, new, left.of(target.text), right.of(target.text))
    return _trimmed(Edit(left.start, right.end, spaced), target.text)


def _without_case(old: str, new: str) -> str | None:
    """What `new` would be if `old` were in lower case. None if that cannot be told."""
    if not (old and new):
        return None if old != old.lower() else new
    plain = new.lower() if _is_shouted(old) else new[0].lower() + new[1:]
    if not old[0].isupper():
        plain = new
    is_sure = old.casefold() != new.casefold() and not (_is_shouted(old) and " " in old + new)
    is_acronym = old[0].isupper() and not _is_shouted(old) and not new.split()[0][1:2].islower()
    return plain if is_sure and not is_acronym and in_case_of(old, plain) == new else None


def in_case_of(old: str, new: str) -> str:
    if _is_shouted(old):
        return new.upper()
    # Not so for a name like iPhone.
    if old[:1].isupper() and not new[1:2].isupper():
        return new[:1].upper() + new[1:]
    return new


def _is_shouted(text: str) -> bool:
    return len(text) > 1 and text.isupper()


def _spaced(target: Wording, words: Span, new: str, left: str, right: str) -> str:
    """`new` with what must stand between it and its neighbours. Punctuation keeps its own way."""
    before = target.words[words.start - 1] if words.start else ""
    after = target.words[words.end] if words.end < len(target) else ""
    if not new:
        if not (before and after):
            return ""
        return right if _is_mark(after) else left if _is_mark(before) else left or right
    if new[0].isalnum():
        new = (left if _is_mark(before) and before not in ",;:" else " ") + new
    if new[-1].isalnum():
        new += right if _is_mark(after) else " "
    elif _is_mark(after):
        new = new.rstrip(" ") + right
    new = new if before else new.lstrip(" ")
    return new if after else new.rstrip(" ")


def _is_mark(word: str) -> bool:
    return len(word) == 1 and not word.isalnum()


def _trimmed(edit: Edit, text: str) -> Edit | None:
    """Without the spaces that it would only put back."""
    start, end, new = edit.start, edit.end, edit.text
    if text[start:end] == new:
        return None
    if start < end and text[end - 1] == " " and new.endswith(" "):
        end, new = end - 1, new[:-1]
    if start < end and text[start] == " " and new.startswith(" "):
        start, new = start + 1, new[1:]
    return Edit(start, end, new)
