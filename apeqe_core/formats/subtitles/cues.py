"""The cues of a SubRip, WebVTT or SubViewer file."""

import re
from dataclasses import dataclass

from apeqe_core.formats import limits
from apeqe_core.formats.newlines import content_start
from apeqe_core.formats.units import Problem

LINE_END = r"\r{0,2}\n|\r"
"""A file that was converted twice has two CRs."""

_TIME = r"(?:[0-9]{1,3}:)?[0-9]{1,2}:[0-9]{1,2}[.,][0-9]{1,3}"
_TIMING = re.compile(rf"[ \t\ufeff]*({_TIME})(?:[ \t]*-->[ \t]*|,)({_TIME})(?![0-9])")
_LINE = re.compile(rf"([^\r\n]*+)(?:{LINE_END}|\Z)")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_BROKEN_CUE = re.compile(r"[ \t]*+[0-9]++[ \t]*+\Z|.*(?:->|[0-9]:[0-9]{1,2}[:.,][0-9])")
"""A line that was meant as a cue's number or times."""
_STRAY = "this belongs to no cue: its times are missing or broken, or a blank line is before it"


@dataclass(slots=True)
class Cue:
    shown: int
    hidden: int
    """In milliseconds."""
    start: int
    end: int
    """Of its text, which has a line end before each line."""
    has_blank_line: bool = False


def is_text_line(line: str) -> bool:
    return bool(line.strip(" \t\x1a")) and not _TIMING.match(line)


def is_one_cue(text: str) -> bool:
    """Whether all of it, after a line of times, is the text of one SubRip cue."""
    cues, _ = find_cues(whole := "0:0,0 --> 0:1,0" + text, is_webvtt=False)
    return len(cues) == 1 and cues[0].end == len(whole)


def find_cues(text: str, is_webvtt: bool) -> tuple[list[Cue], list[Problem]]:
    """In WebVTT a blank line ends a cue. In SubRip, most players read on to the next one."""
    limits.check_count(text.count("-->"))
    cues: list[Cue] = []
    problems: list[Problem] = []
    block: list[re.Match[str]] = []
    """The lines since the last blank one or the last times."""
    is_in_cue = may_go_on = False
    for line in _LINE.finditer(text, content_start(text)):
        if is_text_line(line[1]):
            block.append(line)
            continue
        timing = _TIMING.match(line[1])
        if timing and block and (not is_in_cue or block[-1][1].strip().isdigit()):
            block.pop()  # The next cue's number or name.
        if block and is_in_cue:
            cues[-1].end = block[-1].end(1)
        elif block and may_go_on and not any(_BROKEN_CUE.match(each[1]) for each in block):
            cues[-1].end, cues[-1].has_blank_line = block[-1].end(1), True
        elif block and not _NO_CUE.match(block[0][1]):
            may_go_on = False
            problems.append(Problem(block[0].start(), block[-1].end(1), _STRAY))
        block, is_in_cue = [], bool(timing)
        if timing:
            may_go_on = not is_webvtt
            times = map(_milliseconds, timing.groups())
            cues.append(Cue(next(times), next(times), line.end(1), line.end(1)))
    return cues, problems


def clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds / 1000, 60)
    return f"{int(minutes // 60):02}:{int(minutes % 60):02}:{seconds:06.3f}"


def _milliseconds(time: str) -> int:
    *whole, fraction = re.split("[:.,]", time)
    seconds = sum(int(part) * 60**place for place, part in enumerate(reversed(whole)))
    return 1000 * int(seconds) + int(fraction.ljust(3, "0"))
