"""Lists all that a plain `apeqe fix` would change in finished translations.

    python benchmarks/safe_fixes.py FOLDER...

It reads bilingual files, and parallel text as `en-LANG.jsonl.gz` with `source` and `reference`.
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from apeqe_core.formats import SUFFIXES, FormatError, open_file
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.spans import apply_edits


def read_pairs(path: Path) -> Iterator[Pair]:
    if path.name.endswith(".jsonl.gz"):
        source_lang, target_lang = path.name.partition(".")[0].split("-")
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                yield Pair(row["source"], row["reference"], source_lang, target_lang)
    elif path.suffix.lower() in SUFFIXES:
        try:
            segments = open_file(path).document.segments
        except FormatError:
            return
        yield from (segment.pair for segment in segments if segment.is_checked(include_all=True))


def main(*folders: Path) -> None:
    for folder in folders:
        total = changed = 0
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            pairs = list(read_pairs(path))
            total += len(pairs)
            for pair, review in zip(pairs, check_pairs(pairs, None), strict=True):
                if fixes := review.safe_fixes():
                    changed += 1
                    print(f"{path}\n  {pair.source!r}\n- {pair.target!r}")
                    print(f"+ {apply_edits(pair.target, fixes)!r}")
        print(f"{folder}: {changed} of {total} segments would change")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
