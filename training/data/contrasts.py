"""Minimal pairs: a correct translation, and the same with a word's sense or a negation lost.

The backbone makes such errors itself, or hardly notices them, so the estimator needs examples.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from apeqe_core.reviewer import Passage
from training.data.corpora import Triple, make_triple

_SENSES = Path(__file__).with_name("senses.txt")
_NEGATION = re.compile(r" nicht\b|\bk(?=eine?[mnrs]?\b)")


def contrasts(correct: Sequence[Passage], each: int, seed: int) -> list[Triple]:
    """Up to `each` pairs for a sense, and forty times as many for negations."""
    passages = random.Random(seed).sample(correct, len(correct))
    groups = [list(_confused(passages, *sense))[:each] for sense in _senses()]
    groups.append(list(_affirmed(passages))[: 40 * each])
    return [
        make_triple(passage.source, mt, passage.target)
        for group in groups
        for passage, wrong in group
        for mt in (wrong, passage.target)
    ]


def _senses() -> Iterator[tuple[str, dict[str, str]]]:
    for line in _SENSES.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            english, right, wrong = line.split()
            singular = {right.partition("/")[0].lower(): wrong.partition("/")[0]}
            yield english, {right.replace("/", "").lower(): wrong.replace("/", "")} | singular


def _confused(
    passages: Sequence[Passage], english: str, swaps: dict[str, str]
) -> Iterator[tuple[Passage, str]]:
    in_source = re.compile(rf"\b{english.rstrip('ey')}", re.IGNORECASE)
    in_target = re.compile(rf"\b(?:{'|'.join(swaps)})\b", re.IGNORECASE)

    def swap(match: re.Match[str]) -> str:
        wrong = swaps[match[0].lower()]
        return wrong.capitalize() if match[0][0].isupper() else wrong

    for passage in passages:
        if in_target.search(passage.target) and in_source.search(passage.source):
            yield passage, in_target.sub(swap, passage.target)


def _affirmed(passages: Sequence[Passage]) -> Iterator[tuple[Passage, str]]:
    for passage in passages:
        if _NEGATION.search(passage.target):
            yield passage, _NEGATION.sub("", passage.target, count=1)
