"""The messages that one pair holds: one for each branch of a plural or select, else just one."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from apeqe_core.pairs import Pair
from apeqe_core.spans import Span
from apeqe_core.text import icu

_PLURAL_CATEGORIES = re.compile(r"zero|one|two|few|many|other|=\d+")
_INTERVAL = re.compile(
    r"\s*(\{\s*-?\d+(?:\s*,\s*-?\d+)*\s*\}|[\[\]]\s*(?:-Inf|-?\d+)\s*,\s*(?:\+?Inf|\*|-?\d+)\s*[\[\]])"
)
_PIPE_FORM = re.compile(r"(?:[^|]|\|\|)+")
_PIPE_COUNT = re.compile(r"%\w+%|\{\{? ?\w+ ?\}\}?|:count")
_COMPARED_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Branch:
    """The stretches of each side that make up one message."""

    source: tuple[Span, ...]
    target: tuple[Span, ...]
    is_plural: bool = False
    may_omit_count: bool = False
    """Whether it may serve a single number, and so say "a file" for "%d file"."""


def find_branches(pair: Pair) -> list[Branch]:
    """Raises `IcuError` if the source is a sound ICU message and the target a broken one."""
    return _icu_branches(pair) or _pipe_branches(pair) or [whole_pair(pair)]


def whole_pair(pair: Pair) -> Branch:
    is_plural = bool(pair.other_sources)
    return Branch(
        (Span(0, len(pair.source)),),
        (Span(0, len(pair.target)),),
        is_plural,
        is_plural and "many-numbers" not in pair.flags,
    )


def _icu_branches(pair: Pair) -> list[Branch]:
    if "{" not in pair.source and "{" not in pair.target:
        return []
    try:
        source = icu.parse_message(pair.source)
    except icu.IcuError:
        return []
    target = icu.parse_message(pair.target)
    if len(source) == len(target) == 1:
        return []
    if len(target) == 1 and icu.resembles_choice(pair.target):
        raise icu.IcuError("a keyword such as “plural” or “select” was changed")
    _require_same_syntax(source, target)
    plurals = {c.name for c in [*icu.choices(source), *icu.choices(target)] if c.is_plural}
    branches = (
        Branch(
            tuple(icu.selected_spans(source, selection)),
            tuple(icu.selected_spans(target, selection)),
            is_plural=bool(plurals),
            may_omit_count=any(selection.get(name, "other") != "other" for name in plurals),
        )
        for selection in list(icu.selections(target)) or [{}]
    )
    return list(dict.fromkeys(branches))


def _require_same_syntax(source: icu.Message, target: icu.Message) -> None:
    originals = {choice.name: choice for choice in icu.choices(source)}
    for choice in icu.choices(target):
        original = originals.get(choice.name)
        if original is None:
            if originals.keys() - {choice.name for choice in icu.choices(target)}:
                raise icu.IcuError(f"the source has no argument “{choice.name}”")
        elif "other" in original.branches and "other" not in choice.branches:
            raise icu.IcuError("the branch “other” is missing")
        for selector in choice.branches if choice.is_plural else ():
            if not _PLURAL_CATEGORIES.fullmatch(selector):
                raise icu.IcuError(f"“{selector}” is not a plural category")


def _pipe_branches(pair: Pair) -> list[Branch]:
    """Symfony's `one apple|%count% apples`, and `{0} none|]0,Inf[ some`."""
    sources = _pipe_forms(pair.source) if "|" in pair.source else []
    if len(sources) < 2 or not _are_plural_forms(pair.source, sources):
        return []
    targets = _pipe_forms(pair.target)
    by_interval = {interval: span for interval, span in sources if interval}
    branches = []
    for index, (interval, span) in enumerate(targets):
        is_last = index == len(targets) - 1
        _, by_place = sources[-1 if is_last else min(index, len(sources) - 1)]
        source = by_interval.get(interval, by_place)
        branches.append(Branch((source,), (span,), is_plural=True, may_omit_count=not is_last))
    return branches


def _pipe_forms(text: str) -> list[tuple[str, Span]]:
    """Each form's interval, or "", and the rest of it."""
    forms = list(_PIPE_FORM.finditer(text))
    intervals = [_INTERVAL.match(text, *form.span()) for form in forms]
    if (
        len({interval[1] for interval in intervals if interval}) < 2
    ):  # A leading {0} is an argument.
        return [("", Span(*form.span())) for form in forms]
    return [
        (interval[1], Span(interval.end(), form.end())) if interval else ("", Span(*form.span()))
        for form, interval in zip(forms, intervals, strict=True)
    ]


def _are_plural_forms(text: str, forms: list[tuple[str, Span]]) -> bool:
    """Not so in `Images|*.png` or `{page} | {site}`."""
    if any(interval for interval, _ in forms):
        return True
    first, last = (
        _PIPE_COUNT.sub("", span.of(text)).strip()[:_COMPARED_LENGTH] for _, span in forms[-2:]
    )
    counts = _PIPE_COUNT.search(forms[-1][1].of(text))
    return bool(counts and first) and SequenceMatcher(None, first, last, False).ratio() > 0.5
