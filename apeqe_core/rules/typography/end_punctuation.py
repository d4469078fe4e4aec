"""A translation ends as its source does, in the marks of its own language."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from apeqe_core.findings import Finding, Kind
from apeqe_core.languages import base_language
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.places import guess_at, item_at
from apeqe_core.rules.rule import Family, Rule, Severity
from apeqe_core.spans import OBJECT
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message

_rule = partial(Rule, kind=Kind.TYPOGRAPHY, severity=Severity.WARNING, fix="A guess")
LOST = _rule(
    "end-punctuation",
    finds="A lost full stop, question mark, exclamation mark, colon or ellipsis at the end",
    message="The source ends with {wanted}, and the translation with {found}.",
    confidence=0.8,
)
OTHER = _rule(
    "end-punctuation-differs",
    finds="Any other difference at the end, such as an added full stop",
    message=LOST.message,
    confidence=0.5,
    is_default=False,
)


class _Mark(StrEnum):
    NONE = "no mark"
    STOP = "a full stop"
    QUESTION = "a question mark"
    EXCLAMATION = "an exclamation mark"
    COLON = "a colon"
    ELLIPSIS = "an ellipsis"
    PAUSE = "a comma or semicolon"


_SIGNS = {
    _Mark.STOP: ".。．｡।॥۔։።။។་།|",
    _Mark.QUESTION: "?？؟\u037e՞፧",
    _Mark.EXCLAMATION: "!！՜",
    _Mark.COLON: ":：៖፦፡՝",
    _Mark.ELLIPSIS: "…⋯",
    _Mark.PAUSE: ",;，、；،؛",
}
_MARKS = {sign: mark for mark, signs in _SIGNS.items() for sign in signs}
_CLOSERS = " \"'”“’‘»«›‹)]）」』》〉】*_"
_NO_STOP = frozenset({"th", "lo", "bo", "dz"})
_OPTIONAL_STOP = _NO_STOP | {"ar"}
"""Professional Arabic often ends a segment without one."""
_NO_QUESTION_MARK = _NO_STOP | {"ja", "my", "km", "hy", "el"}
"""They may ask with a particle, a mark inside the sentence, or a semicolon."""
_STOPS = {"zh": "。", "ja": "。", "ur": "۔", "hy": "։", "am": "።", "km": "។", "my": "။"}
_STOPS |= dict.fromkeys(("hi", "bn", "ne", "pa"), "।")
_VERB_ENDINGS = {"ja": re.compile("[ぁ-ん]"), "ko": re.compile("[다요오]")}
"""These languages put no full stop after a noun, with which they end many a label."""
_ABBREVIATION = re.compile(
    r"(?:\b(?:\w\.\w|\w|\d+|etc|Inc|Ltd|Co|Corp|Jr|Sr|No|min|max|sec|approx|incl|vs|al|usw)|\.)\.$"
)
_MAY_ASK = re.compile(
    r"[?？¿]|^(?:do|does|did|is|are|can|could|will|would)\b"
    r"|\b(?:wh(?:at|y|o|en|ere|ich|ether)|how|if|please|ask\w*|sure)\b",
    re.IGNORECASE,
)
_LONGEST_STATEMENT = 15
"""In words. A translator may rightly end a longer text with a question."""
_FEWEST_WORDS = 3
"""With fewer, a full stop may as well end an abbreviation."""


class _Ending(NamedTuple):
    mark: _Mark
    start: int
    end: int


def _ending(text: str) -> _Ending:
    end = len(text.rstrip(_CLOSERS))
    if text.endswith(("...", "。。。", "・・・"), 0, end):
        return _Ending(_Mark.ELLIPSIS, end - 3, end)
    if mark := _MARKS.get(text[end - 1 : end]):
        return _Ending(mark, end - 1, end)
    return _Ending(_Mark.NONE, len(text), len(text))


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    source, target = message.source, message.target
    if source.text[-1:] == target.text[-1:] != "." or not target.text:
        return
    wanted, found = _ending(source.text), _ending(target.text)
    if wanted.mark is found.mark or Flag.SUBTITLE in pair.flags:
        return
    language = base_language(pair.target_lang or "")
    if language == "el" and wanted.mark is _Mark.QUESTION and found.mark is _Mark.PAUSE:
        return
    is_lost = _is_lost(source.text, target.text, wanted, found, language)
    mark = _written(source.text[wanted.start : wanted.end], wanted.mark, language)
    yield (LOST if is_lost else OTHER).finding(
        item_at(target, found.start, found.end, found.mark),
        item_at(source, wanted.start, wanted.end, wanted.mark),
        guess_at(target, found.start, found.end, mark),
    )


def lacks_full_stop(pair: Pair) -> bool:
    wanted, found = _ending(pair.source), _ending(pair.target)
    return (
        (wanted.mark, found.mark) == (_Mark.STOP, _Mark.NONE)
        and Flag.SUBTITLE not in pair.flags
        and _is_lost(pair.source, pair.target, wanted, found, base_language(pair.target_lang or ""))
    )


def _is_lost(source: str, target: str, wanted: _Ending, found: _Ending, language: str) -> bool:
    if wanted.mark in (_Mark.NONE, _Mark.PAUSE):
        return False
    if wanted.mark in (_Mark.COLON, _Mark.ELLIPSIS):
        # Word order may move it, and a sentence may stand for a label.
        is_moved = any(sign in target for sign in (*_SIGNS[wanted.mark], ".."))
        return not is_moved and found.mark is _Mark.NONE
    if wanted.mark is _Mark.QUESTION:
        is_asked = any(sign in target for sign in _SIGNS[wanted.mark])
        return not is_asked and language not in _NO_QUESTION_MARK
    if (wanted.mark, found.mark) == (_Mark.STOP, _Mark.QUESTION):
        return source.count(" ") < _LONGEST_STATEMENT and not _MAY_ASK.search(source)
    if found.mark is not _Mark.NONE or language in _OPTIONAL_STOP:
        return False
    if language in _VERB_ENDINGS and not _VERB_ENDINGS[language].match(target[-1]):
        return False
    is_quoted = wanted.end < len(source) or target[-1] in _CLOSERS + OBJECT
    is_short = (
        wanted.mark is _Mark.STOP and source.count(" ") + 1 < _FEWEST_WORDS and source.isascii()
    )
    return not (is_quoted or is_short or _ABBREVIATION.search(source, max(0, len(source) - 9)))


def _written(sign: str, mark: _Mark, language: str) -> str:
    """The mark as the target's language writes it."""
    if mark in (_Mark.NONE, _Mark.ELLIPSIS):
        return sign
    if mark is _Mark.STOP:
        return _STOPS.get(language, ".")
    plain = ";" if sign in ";；؛" else _SIGNS[mark][0]
    if language in ("zh", "ja"):
        return chr(ord(plain) + 0xFEE0)
    if mark is _Mark.QUESTION and language in ("ar", "fa", "ur"):
        return "؟"
    return "\xa0" + plain if language == "fr" and plain != "," else plain


FAMILY = Family((LOST, OTHER), _check)
