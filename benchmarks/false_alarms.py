"""Counts the segments of finished translations that get a finding, by the source's length.

    python benchmarks/false_alarms.py FILE... [--sensitivity normal]

Nearly every finding in a shipped translation is a false alarm. Locked segments count too.
"""

import argparse
from bisect import bisect_left
from collections import defaultdict
from pathlib import Path

from apeqe_core.formats import open_file
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.pipeline import check_pairs
from apeqe_core.reviewer import ReviewOptions, Sensitivity

LONGEST = [2, 5, 10]
LABELS = ["1-2 words", "3-5 words", "6-10 words", "longer"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", default="en-de")
    parser.add_argument("--sensitivity", type=Sensitivity, default=Sensitivity.NORMAL)
    arguments = parser.parse_args()
    reviewer = load_reviewer(open_bundle(arguments.model))
    options = ReviewOptions(arguments.sensitivity, suggest=False)
    flags: dict[str, list[bool]] = defaultdict(list, {label: [] for label in [*LABELS, "all"]})
    for path in arguments.files:
        segments = open_file(path).document.segments
        pairs = [segment.pair for segment in segments if segment.is_checked(include_all=True)]
        for pair, review in zip(pairs, check_pairs(pairs, reviewer, options), strict=True):
            length = LABELS[bisect_left(LONGEST, len(pair.source.split()))]
            for group in (length, "all", path.name):
                flags[group].append(bool(review.findings))
    for group, own in flags.items():
        print(f"{group:40} {sum(own):5} of {len(own):5}  {sum(own) / max(len(own), 1):6.1%}")


if __name__ == "__main__":
    main()
