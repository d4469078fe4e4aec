"""Edits of the model's that may be offered but never preferred.

A free translation makes the model want them as much as an error does, and where it is wrong they
reverse or lose the meaning.
"""

import re
from dataclasses import replace
from itertools import pairwise, product

from apeqe_core.findings import Finding
from apeqe_core.languages import base_language
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, apply_edits
from apeqe_core.text.negations import NEGATIONS

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_NEGATING_AFFIXES = frozenset(
    {"un", "in", "im", "il", "ir", "non", "de", "dé", "des", "dés", "dis", "ent", "miss", "los"}
)
_AFTER_NUMBER = re.compile(r"(\d+(?:[.,]\d+)*)[\s-]*(?:\w+\s+)?\w*$")
_LETTERS_KEPT = 0.8
"""The share of its letters by which a compound is told from the loss of a word."""


def with_caution(finding: Finding, passage: Passage, language: str | None) -> Finding:
    """The finding on a passage in that target language, with no risky fix preferred."""
    suggestions = (
        replace(fix, preferred=fix.preferred and not _is_risky(fix, passage, language))
        for fix in finding.suggestions
    )
    return replace(finding, suggestions=tuple(suggestions))


def _is_risky(edit: Edit, passage: Passage, language: str | None) -> bool:
    before, after = passage.target.lower(), apply_edits(passage.target, [edit]).lower()
    old, new = _changed_words(_WORD.findall(before), _WORD.findall(after))
    return (
        _changes_negation(old, new, language)
        or (_loses_a_word(old, new) and not _stutters(before, old))
        or _changes_quantity(passage, edit, old, new)
    )


def _changed_words(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Without the words that both start and end with."""
    for _ in ("start", "end"):
        pairs = enumerate(zip(old, new, strict=False))
        same = next((i for i, (a, b) in pairs if a != b), min(len(old), len(new)))
        old, new = old[same:][::-1], new[same:][::-1]
    return old, new


def _changes_negation(old: list[str], new: list[str], language: str | None) -> bool:
    negation = NEGATIONS.get(base_language(language or ""))
    if negation is None:
        return len(new) > len(old)  # Any added word may be one.
    counts = [len(negation.findall(" ".join(words))) for words in (old, new)]
    pairs = (sorted(words, key=len) for words in product(old, new))
    return counts[0] != counts[1] or any(
        long.replace(short, "", 1) in _NEGATING_AFFIXES for short, long in pairs if len(short) > 3
    )


def _loses_a_word(old: list[str], new: list[str]) -> bool:
    return len(new) < len(old) and len("".join(new)) < _LETTERS_KEPT * len("".join(old))


def _stutters(text: str, old: list[str]) -> bool:
    return len(old) == 1 and (old[0], old[0]) in pairwise(_WORD.findall(text))


def _changes_quantity(passage: Passage, edit: Edit, old: list[str], new: list[str]) -> bool:
    """A number, or the unit of one that the source lacks and that may thus be converted."""
    if re.findall(r"\d+", " ".join(old)) != re.findall(r"\d+", " ".join(new)):
        return True
    ends = (match.end() for match in _WORD.finditer(passage.target, edit.start, edit.end))
    numbers = (_AFTER_NUMBER.search(passage.target, max(0, end - 60), end) for end in ends)
    given = {re.sub(r"\D", "", number) for number in re.findall(r"\d+(?:[.,]\d+)*", passage.source)}
    return any(number and re.sub(r"\D", "", number[1]) not in given for number in numbers)
