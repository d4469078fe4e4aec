"""How often an error that `normal` finds gets the right suggestion.

    python -m benchmarks.suggestions challenge
    python -m benchmarks.suggestions demetr corpora/demetr/*.gz --model multi

In the challenge set, a suggestion is right only if it gives the very correction that was written
with the error, so a synonym counts as wrong. In DEMETR it must bring back all the words that were
replaced. Both sets are for reporting only.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from apeqe_core.findings import MODEL_KINDS, Finding, Review
from apeqe_core.models.catalogue import bundle_folders
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.spans import Span, apply_edits
from benchmarks import meaning
from training.data.corpora import words_of
from training.data.ratings import read_rows

RESTORABLE = {"antonym", "ne_replaced", "codemix"}


@dataclass(frozen=True)
class Case:
    name: str
    pair: Pair
    is_hit: Callable[[Finding], bool] | None = None
    """None for a correct translation."""
    is_right: Callable[[str], bool] = lambda target: False


def challenge(path: Path) -> Iterator[Case]:
    cases = meaning.challenge(path)
    for row, wrong, correct in zip(read_rows(path), cases, cases, strict=True):
        before, _, after = re.split("[⟦⟧]", row["wrong"])
        is_right = partial(_reads_as, before + row["fix"] + after)
        yield Case(path.stem, wrong.pair, wrong.is_hit, is_right)
        yield Case(path.stem, correct.pair)


def _reads_as(goal: str, target: str) -> bool:
    return words_of(target) == words_of(goal)


def demetr(path: Path) -> Iterator[Case]:
    for row in read_rows(path):
        if row["errors"] and row["errors"][0]["category"] in RESTORABLE:
            yield _restorable(Pair(row["source"], row["target"], *meaning.languages_of(path)), row)


def _restorable(pair: Pair, row: dict[str, Any]) -> Case:
    def words(text: str) -> Counter[str]:
        return Counter(words_of(text.lower()))

    places = [Span(error["start"], error["end"]) for error in row["errors"]]
    lost = words(row["post_edit"]) - words(pair.target)
    return Case(
        row["errors"][0]["category"],
        pair,
        lambda finding: any(map(finding.touches, places)),
        lambda target: bool(lost) and lost <= words(target) - words(pair.target),
    )


def outcomes(case: Case, review: Review) -> Iterator[tuple[str, bool]]:
    findings = [finding for finding in review.findings if finding.kind in MODEL_KINDS]
    preferred = [fix for finding in findings for fix in finding.suggestions if fix.preferred]
    if case.is_hit is None:
        yield "correct versions with a preferred fix", bool(preferred)
        return
    target = case.pair.target
    yield from (
        ("preferred fixes right", case.is_right(apply_edits(target, [f]))) for f in preferred
    )
    if hits := list(filter(case.is_hit, findings)):
        edited = [apply_edits(target, [fix]) for one in hits for fix in one.suggestions[:3]]
        yield "found, with a suggestion", bool(edited)
        yield "found, with the right one", any(map(case.is_right, edited))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["challenge", "demetr"])
    files = sorted(meaning.CHALLENGE.glob("*.jsonl"))
    parser.add_argument("files", type=Path, nargs="*", default=files)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    rows: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for path in arguments.files:
        own = "-".join(meaning.languages_of(path))
        model = arguments.model or (own if own in bundle_folders() else "multi")
        cases = list({"challenge": challenge, "demetr": demetr}[arguments.kind](path))
        reviews = check_pairs([case.pair for case in cases], meaning.reviewer_of(model))
        for case, review in zip(cases, reviews, strict=True):
            for measure, outcome in outcomes(case, review):
                for name in (case.name, "all"):
                    rows[measure, name].append(outcome)
    for (measure, name), own_outcomes in sorted(rows.items()):
        print(f"{measure:40}{name:14}{mean(own_outcomes):6.1%} of {len(own_outcomes)}")


if __name__ == "__main__":
    main()
