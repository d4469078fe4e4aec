"""Spaces and line breaks: at the edges, doubled, lost, or unseen."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import islice

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.languages import base_language
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.rule import MAX_FINDINGS, Item, PairFamily, Rule, Severity
from apeqe_core.spans import Span
from apeqe_core.text.messages import read_pair
from apeqe_core.text.scripts import is_unspaced

_rule = partial(Rule, kind=Kind.TYPOGRAPHY, severity=Severity.WARNING, confidence=0.9)
_GETTEXT = _rule(
    "gettext-line-break",
    severity=Severity.ERROR,
    finds="In a PO file, a line break at the start or end of only one side",
    fix="Safe",
    message="{found}, so gettext would reject the file.",
    confidence=1.0,
)
_EDGE = _rule(
    "edge-space",
    finds="A space or line break at the start or end of only one side",
    fix="A guess",
    message="{found}.",
)
_DOUBLE = _rule(
    "double-space",
    finds="Two spaces in a row, where the source has none",
    fix="A guess",
    message="There is more than one space here.",
)
_LOST_BREAK = _rule(
    "line-break-missing",
    finds="One line for a source that breaks its line after a sentence",
    message="The source starts a new line, and the translation does not.",
)
_BREAKS = _rule(
    "line-break-count",
    finds="Any other number of lines than the source's",
    message="The source has {wanted}, and the translation has {found}.",
    is_default=False,
)
_UNSEEN = _rule(
    "stray-character",
    finds="A control character, a zero-width space or `\ufffd` that the source lacks",
    fix="A guess",
    message="The translation has a stray {found}.",
)

_START = re.compile(r"(?:\s|\\n)*+")
_END = re.compile(r"(?:\s|n\\(?![\\:]))*+")
"""Of the reversed text."""
_INDENTATION = re.compile(r"\n[ \t]")
_NEEDS_NO_SPACE_BEFORE = tuple(",.;:!?)-'’")
_RUN = re.compile(r"(?<=\S)[ \xa0]{2,}+(?=\S)")
_ALIGNED = re.compile(r"[ \xa0]{2}|\t")
_HARD_BREAK = re.compile(r"[.:!?。：！？\n] ?(?:\r?\n|\\n)")
_BREAK = re.compile(r"\r\n?|\n|\\n")
_STRAY = re.compile(r"[\x00-\x08\x0e-\x1a\x7f-\x9f\u200b\ufeff\ufffd]+")
_BREAK_BY_HAND = frozenset({"th", "km", "lo", "my", "bo", "dz", "ja", "zh", "ko"})
"""Languages whose writers mark with a zero-width space where a line may break."""


def _check(pair: Pair, options: RuleOptions) -> Iterator[Finding]:
    source, target = pair.source, pair.target
    if not target.isprintable() or "\ufffd" in target:
        yield from _strays(pair)
    if Flag.SUBTITLE in pair.flags or not target or target.isspace():
        return
    has_escapes = "\\n" in source or "\\n" in target
    if has_escapes or source.strip() != source or target.strip() != target:
        yield from _edges(pair)
    if "  " in target or " \xa0" in target or "\xa0 " in target:
        yield from _doubled(pair)
    if (has_escapes or "\n" in source or "\n" in target) and read_pair(pair)[0].branch.is_whole:
        yield from _breaks(pair, options)


def _edges(pair: Pair) -> Iterator[Finding]:
    (source_start, source_end), (start, end) = _margins(pair.source), _margins(pair.target)
    for side, original, own in (("start", source_start, start), ("end", source_end, end)):
        wanted, found = original.of(pair.source), own.of(pair.target)
        has = str.startswith if side == "start" else str.endswith
        is_fatal = Flag.GETTEXT in pair.flags and has(wanted, "\n") != has(found, "\n")
        if is_fatal or (_kind(wanted) != _kind(found) and _matters(pair, own, wanted, found)):
            is_lost = _kind(wanted) > _kind(found) or (is_fatal and has(wanted, "\n"))
            what = "line break" if is_fatal or 2 in (_kind(wanted), _kind(found)) else "space"
            text = f"Only the {'source' if is_lost else 'translation'} {side}s with a {what}"
            fix = Suggestion(own.start, own.end, wanted, True, is_fatal)
            yield (_GETTEXT if is_fatal else _EDGE).finding(
                Item(own.start, own.end, text), None, fix
            )


def _margins(text: str) -> tuple[Span, Span]:
    start, end = _START.match(text), _END.match(text[::-1])
    assert start and end
    return Span(0, start.end()), Span(len(text) - end.end(), len(text))


def _kind(margin: str) -> int:
    return 2 if _BREAK.search(margin) else 1 if margin else 0


def _matters(pair: Pair, margin: Span, wanted: str, found: str) -> bool:
    if _INDENTATION.search(wanted) or _INDENTATION.search(found):
        return False  # The layout of an XML file.
    if 2 in (_kind(wanted), _kind(found)):
        return True
    is_start = margin.start == 0
    own, original = (
        text.strip()[0 if is_start else -1 :][:1] for text in (pair.target, pair.source)
    )
    if is_unspaced(own if wanted else original):
        return False
    # French puts a space before a colon, and other languages begin with a comma or an ending.
    return not (own in _NEEDS_NO_SPACE_BEFORE if is_start else wanted and own in "'’-")


def _doubled(pair: Pair) -> Iterator[Finding]:
    text = pair.target
    if _ALIGNED.search(pair.source):
        return
    for message in read_pair(pair):
        hidden = {at for item in message.target.protected for at in range(item.start, item.end)}
        runs = (run for run in _RUN.finditer(text) if run.start() not in hidden)
        for run in islice(runs, MAX_FINDINGS):
            fix = Suggestion(*run.span(), "\xa0" if "\xa0" in run[0] else " ", preferred=True)
            yield _DOUBLE.finding(Item(*run.span(), ""), None, fix)


def _breaks(pair: Pair, options: RuleOptions) -> Iterator[Finding]:
    source, target = (_trimmed(text) for text in (pair.source, pair.target))
    wanted, found = len(_BREAK.findall(source)), len(_BREAK.findall(target))
    end = _margins(pair.target)[1].start
    if not found and _HARD_BREAK.search(source) and not _INDENTATION.search(source):
        yield _LOST_BREAK.finding(Item(end, end, ""))
    elif wanted != found and _BREAKS.name in options.enabled:
        lines = Item(0, len(pair.source), f"{wanted + 1} line{'s' * bool(wanted)}")
        yield _BREAKS.finding(Item(end, end, str(found + 1)), lines)


def _trimmed(text: str) -> str:
    start, end = _margins(text)
    return text[start.end : end.start]


def _strays(pair: Pair) -> Iterator[Finding]:
    allowed = "\u200b" if base_language(pair.target_lang or "") in _BREAK_BY_HAND else ""
    for run in islice(_STRAY.finditer(pair.target), MAX_FINDINGS):
        if (sign := run[0][0]) != allowed and sign not in pair.source:
            name = f"{unicodedata.name(sign, 'control character').lower()} (U+{ord(sign):04X})"
            fix = None if "\ufffd" in run[0] else Suggestion(*run.span(), "", True)
            yield _UNSEEN.finding(Item(*run.span(), name), None, fix)


FAMILY = PairFamily((_GETTEXT, _EDGE, _DOUBLE, _LOST_BREAK, _BREAKS, _UNSEEN), _check)
