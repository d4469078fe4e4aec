"""The messages that one pair holds: one for each branch of a plural or select, else just one."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

from apeqe_core.pairs import Pair, PluralForm
from apeqe_core.spans import Span
from apeqe_core.text import fluent, icu
from apeqe_core.text.choices import (
    Choice,
    ChoiceError,
    Parts,
    choices,
    selected_spans,
    selections,
)
from apeqe_core.text.plurals import categories_by_place, numbers_by_category

_PLURAL_CATEGORIES = re.compile(r"zero|one|two|few|many|other|=\d+")
_KEY = re.compile(r"=?[\w-]+")
_INTERVAL = re.compile(
    r"\s*(\{\s*-?\d+(?:\s*,\s*-?\d+)*\s*\}|[\[\]]\s*(?:-Inf|-?\d+)\s*,\s*(?:\+?Inf|\*|-?\d+)\s*[\[\]])"
)
_PIPE_FORM = re.compile(r"(?:[^|]|\|\|)+")
_PIPE_COUNT = re.compile(r"%\w+%|\{\{? ?\w+ ?\}\}?|:count")
_COMPARED_LENGTH = 300
_MOST_CHARACTERS_READ = 2_000_000


@dataclass(frozen=True, slots=True)
class Served:
    """The numbers that a plural form is shown for."""

    is_single: bool
    """Whether it may say "a file" for "%d file"."""
    numbers: tuple[int, ...] = ()
    """The first few, if they are known."""
    key: str = ""
    """That of the count's placeholder, if the syntax names it."""


@dataclass(frozen=True, slots=True)
class Branch:
    """The stretches of each side that make up one message."""

    source: tuple[Span, ...]
    target: tuple[Span, ...]
    served: tuple[Served, ...] = ()
    """One for each count that it depends on."""
    is_whole: bool = False
    """Whether it is all of its pair."""

    @property
    def is_plural(self) -> bool:
        return bool(self.served)


def find_branches(pair: Pair) -> list[Branch]:
    """Raises `ChoiceError` if the source's plurals and selects are sound and the target's not."""
    return _choice_branches(pair) or _pipe_branches(pair) or [whole_pair(pair)]


def whole_pair(pair: Pair) -> Branch:
    served: tuple[Served, ...] = ()
    if form := pair.plural:
        served = (_served_by(form, pair.target_lang),)
    elif pair.other_sources:
        served = (Served(is_single=True),)
    return Branch((Span(0, len(pair.source)),), (Span(0, len(pair.target)),), served, True)


def parse_choices(pair: Pair) -> tuple[Parts, Parts] | None:
    """None if neither side has a plural or select, or the source's is broken."""
    if "{" not in pair.source and "{" not in pair.target:
        return None
    is_fluent = fluent.has_select(pair.source) or fluent.has_select(pair.target)
    parse = fluent.parse_message if is_fluent else icu.parse_message
    try:
        source = parse(pair.source)
    except ChoiceError:
        return None
    target = parse(pair.target)
    if len(source) == len(target) == 1:
        return None
    if len(target) == 1 and icu.resembles_choice(pair.target):
        raise ChoiceError("a keyword such as “plural” or “select” was changed")
    _require_same_syntax(source, target)
    return source, target


def _served_by(form: PluralForm, language: str | None) -> Served:
    if form.counts:
        return Served(_is_single(form.counts), form.counts)
    return _served(form.category, numbers_by_category(language))


def _served(selector: str, table: dict[str, tuple[int, ...]], key: str = "") -> Served:
    numbers = table.get(selector, ())
    return Served(selector != "other" and _is_single(numbers), numbers[:4], key)


def _is_single(numbers: tuple[int, ...]) -> bool:
    """French has one form for 0 and 1, and its translators take it for the singular."""
    return len(numbers) <= 1 or numbers == (0, 1)


def _choice_branches(pair: Pair) -> list[Branch]:
    if (parsed := parse_choices(pair)) is None:
        return []
    source, target = parsed
    plurals = {c.name: c for c in [*choices(source), *choices(target)] if c.is_plural}
    distinct = {tuple(selection.items()): selection for selection in selections(target)}
    branches = (
        Branch(
            tuple(selected_spans(source, selection)),
            tuple(selected_spans(target, selection)),
            tuple(
                _served(selection.get(name, "other"), _table(choice, pair), f"{{{name}}}")
                for name, choice in plurals.items()
            ),
        )
        for selection in list(islice(distinct.values(), _most_branches(pair))) or [{}]
    )
    return list(dict.fromkeys(branches))


def _most_branches(pair: Pair) -> int:
    """Each is read with all the text around it."""
    return max(1, _MOST_CHARACTERS_READ // (len(pair.source) + len(pair.target)))


def _table(choice: Choice, pair: Pair) -> dict[str, tuple[int, ...]]:
    return numbers_by_category(pair.target_lang, choice.type == "selectordinal")


def _require_same_syntax(source: Parts, target: Parts) -> None:
    originals = {choice.name: choice for choice in choices(source)}
    lost = originals.keys() - {choice.name for choice in choices(target)}
    for choice in choices(target):
        original = originals.get(choice.name)
        # Fluent may also choose by a term's attribute, which is the translator's own.
        if original is None and lost and "." not in choice.name:
            raise ChoiceError(f"the source has no argument “{choice.name}”")
        if "other" not in choice.branches and (not original or "other" in original.branches):
            raise ChoiceError("the branch “other” is missing")
        for selector in choice.branches:
            if choice.is_plural and not _PLURAL_CATEGORIES.fullmatch(selector):
                raise ChoiceError(f"“{selector}” is not a plural category")
            if not (_KEY.fullmatch(selector) or (original and selector in original.branches)):
                raise ChoiceError(f"“{selector}” cannot name a branch")


def _pipe_branches(pair: Pair) -> list[Branch]:
    """Symfony's `one apple|%count% apples`, and `{0} none|]0,Inf[ some`."""
    sources = _pipe_forms(pair.source) if "|" in pair.source else []
    if len(sources) < 2 or not _are_plural_forms(pair.source, sources):
        return []
    targets = _pipe_forms(pair.target)
    by_interval = {interval: span for interval, span in sources if interval}
    table = numbers_by_category(pair.target_lang)
    categories = pipe_categories(pair, len(targets))
    branches = []
    for index, (interval, span) in enumerate(targets[: _most_branches(pair)]):
        is_last = index == len(targets) - 1
        _, by_place = sources[-1 if is_last else min(index, len(sources) - 1)]
        source = by_interval.get(interval, by_place)
        served = _served(categories[index], table) if categories else Served(not is_last)
        branches.append(Branch((source,), (span,), (served,)))
    return branches


def pipe_categories(pair: Pair, forms: int) -> list[str]:
    """Empty unless the forms are chosen by the language's rule, as Symfony and Laravel do."""
    has_intervals = any(interval for interval, _ in _pipe_forms(pair.target))
    if has_intervals or not ("%count%" in pair.source or ":count" in pair.source):
        return []
    return categories_by_place(pair.target_lang, forms)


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
    if counts and counts[0] in (":count", "%count%"):
        return True
    return bool(counts and first) and SequenceMatcher(None, first, last, False).ratio() > 0.5
