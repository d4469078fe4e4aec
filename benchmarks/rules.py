"""How often the rules flag a good translation, and how often they catch a changed digit.

python benchmarks/rules.py CORPUS_STEM SHIPPED_TRANSLATION...
"""

import dataclasses
import random
import re
import sys
from pathlib import Path

from apeqe_core.formats import open_file
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from training.data.corpora import read_triples


def unflagged(name: str, pairs: list[Pair]) -> list[Pair]:
    reviews = check_pairs(pairs, None)
    clean = [pair for pair, review in zip(pairs, reviews, strict=True) if not review.findings]
    print(f"{name}: {len(pairs) - len(clean)} of {len(pairs)} flagged")
    return clean


def with_wrong_digit(pair: Pair, chance: random.Random) -> Pair:
    at = chance.choice([digit.start() for digit in re.finditer("[0-9]", pair.target)])
    digit = chance.choice("123456789".replace(pair.target[at], ""))
    return dataclasses.replace(pair, target=pair.target[:at] + digit + pair.target[at + 1 :])


def main(stem: Path, *files: Path) -> None:
    post_edits = [Pair(t.source, t.pe, "en", "de") for t in read_triples(stem, "en", "de")]
    right = [
        pair for pair in unflagged("post-edits", post_edits) if re.search("[0-9]", pair.target)
    ]
    chance = random.Random(0)
    wrong = [with_wrong_digit(pair, chance) for pair in right]
    unflagged("with one digit changed", wrong)
    outcomes = [
        review.post_edit(planted.target) == original.target
        for original, planted, review in zip(right, wrong, check_pairs(wrong, None), strict=True)
        if review.preferred_fixes()
    ]
    print(f"preferred fixes that restore the post-edit: {sum(outcomes)} of {len(outcomes)}")
    segments = [segment for file in files for segment in open_file(file).document.segments]
    unflagged("shipped translations", [s.pair for s in segments if s.is_checked(True)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
