"""Whether a subtitle can be read in the time and the room that it has."""

import math
import re
import unicodedata
from collections.abc import Iterator

from apeqe_core.findings import Finding, Kind
from apeqe_core.pairs import CUE_BREAK, Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.rule import Item, PairFamily, Rule, Severity
from apeqe_core.spans import Span

_SPEED = Rule(
    "reading-speed",
    Kind.LENGTH,
    Severity.WARNING,
    "A subtitle with too many characters for the time that it is shown",
    message="This cue is too fast to read: {found}.",
)
_LENGTH = Rule(
    "line-length",
    Kind.LENGTH,
    Severity.WARNING,
    "A subtitle's line that is too long",
    message="This line is too long: {found}.",
)
_COUNT = Rule(
    "line-count",
    Kind.LENGTH,
    Severity.WARNING,
    "A subtitle with too many lines",
    message="This cue has too many lines: {found}.",
)

_USUAL_SPEED, _USUAL_LENGTH, _USUAL_COUNT = 21, 42, 2
_EXPANSION = 1.3
"""Where the source breaks a usual limit itself, its translation may be so much longer than it."""
_UNSEEN = re.compile(r"</?[A-Za-z][^<>]*+>|\ufffc")
_LINE = re.compile(r"[^\n]+")


def _check(pair: Pair, options: RuleOptions) -> Iterator[Finding]:
    if pair.timing is None:
        return
    originals = pair.source.split(CUE_BREAK)
    own_speed = max(map(_speed, originals, pair.timing.source), default=0)
    speed = options.reading_speed or _allowed(_USUAL_SPEED, own_speed)
    length = options.line_length or _allowed(
        _USUAL_LENGTH, max(map(_width, pair.source.split("\n")))
    )
    count = options.line_count or max(_USUAL_COUNT, *(cue.count("\n") + 1 for cue in originals))
    start = 0
    for cue, duration in zip(pair.target.split(CUE_BREAK), pair.timing.target, strict=False):
        lines = list(_LINE.finditer(pair.target, start, start + len(cue)))
        whole, start = Span(start, start + len(cue)), start + len(cue) + len(CUE_BREAK)
        if (found := round(_speed(cue, duration))) > speed:
            words = f"{found} characters a second, and the limit is {speed}{_hint(cue)}"
            yield _SPEED.finding(Item(whole.start, whole.end, words))
        for line in lines:
            if (found := _width(line[0])) > length:
                words = f"{found} characters, and the limit is {length}{_hint(line[0])}"
                yield _LENGTH.finding(Item(*line.span(), words))
        if lines[count:]:
            words = f"{len(lines)}, and the limit is {count}"
            yield _COUNT.finding(Item(lines[count].start(), whole.end, words))


def _allowed(usual: int, in_source: float) -> int:
    return usual if round(in_source) <= usual else math.ceil(_EXPANSION * in_source)


def _speed(cue: str, duration: int) -> float:
    return 1000 * sum(map(_width, cue.split("\n"))) / duration if duration > 0 else 0


def _width(line: str) -> int:
    """As on the screen: a Chinese, Japanese or Korean character counts twice, an accent not."""
    seen = _UNSEEN.sub("", line).strip()
    return sum(
        1 + _is_wide(each) for each in seen if unicodedata.category(each) not in ("Mn", "Cf")
    )


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _hint(text: str) -> str:
    return " (a wide character counts as two)" if any(map(_is_wide, text)) else ""


FAMILY = PairFamily((_SPEED, _LENGTH, _COUNT), _check)
