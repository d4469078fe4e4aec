"""Where sentences start. A doubtful full stop is passed over: two sentences in one do no harm.

A cut on one side alone parts words from their translation. In NTREX's news, read as paragraphs of
four lines in five languages, 1.2% of the cuts did that, and 3.9% with sentencex 1.0 in this
module's place, which also cuts German ordinals such as "im 19. Jahrhundert".
"""

import re
from bisect import bisect_right
from itertools import pairwise

from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.markup import is_block
from apeqe_core.text.masked_text import MaskedText

_STOP = re.compile(
    r"""(?<!\S)(?P<word>\S*?)(?P<stop>[.!?])["'”“’»«)\]]*\ (?=["'„“‘«»¿¡(]?(?P<next>[\w\ufffc]))"""
)
_IDEOGRAPHIC_STOP = re.compile(r"[。！？।؟]++[」』”）]*+ ?+(?=.)")
_BLANK_LINE = re.compile(r"\n\s*\n|\\n\\n")
_NOT_A_LAST_WORD = re.compile(
    r"""
    .? | \d{1,3} | .*\..* | [IVXLC]+      # an initial, an ordinal, e.g., Henry VIII.
  | [A-ZÄÖÜ][a-z]{1,2}                    # Dr, Mrs, Abb
  | [B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][b-df-hj-np-tv-xz]+   # vs, bzw, Pvt
  | (?i:approx|assoc|brig|bros|capt|cent|comdr|corp|dept|engl|etc|evtl|excl|exkl|feat|figs?|franz
      |geb|gem|gest|incl|inkl|insb|lieut|messrs|prof|resp|rev|sept|sog|supt|univ|usw|vol|ziff
      |al|ca|ed|no|op|vols|allg|ehem|eigtl|einschl|lat|max|min|mind|mio|\w+str)
    """,
    re.VERBOSE,
)


def sentence_spans(masked: MaskedText, has_paragraphs: bool = True) -> list[Span]:
    """Spans of `reading.text`, without the spaces between them."""
    text = masked.text
    starts = {match.end() for match in _STOP.finditer(text) if _ends_sentence(match)}
    starts |= {match.end() for match in _IDEOGRAPHIC_STOP.finditer(text)}
    if has_paragraphs:
        starts |= _paragraph_starts(masked)
    edges = [0, *sorted(starts), len(text)]
    return [
        Span(start, end - (text[end - 1] == " ")) for start, end in pairwise(edges) if start < end
    ]


def _ends_sentence(match: re.Match[str]) -> bool:
    if match["next"].islower() or match["next"].isdigit():
        return False
    before = match.string[max(0, match.start() - 200) : match.end()]
    if before.rfind("(") > before.rfind(")"):
        return False
    word = re.split(r"""[-–/("'„“]""", match["word"])[-1]
    return match["stop"] != "." or word == OBJECT or not _NOT_A_LAST_WORD.fullmatch(word)


def _paragraph_starts(masked: MaskedText) -> set[int]:
    marks = [item.start for item in masked.protected if is_block(item)]
    marks += [match.start() for match in _BLANK_LINE.finditer(masked.original)]
    gaps = (bisect_right(masked.ends, mark) for mark in marks)
    return {gap + 1 for gap in gaps if masked.text[gap : gap + 1] == " "}
