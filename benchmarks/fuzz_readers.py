"""Damages sample files at random, and reports each that crashes a reader, is slow or is misedited.

    python benchmarks/fuzz_readers.py --seconds 60 --out /tmp/found FILE...

A damaged file may be refused or have problems. What is read of it must still be editable.
"""

import argparse
import random
import sys
import time
import traceback
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Document, open_file
from apeqe_core.spans import Edit, apply_edits

MAX_SAMPLE = 30_000
SLOW_SECONDS = 2.0
SYNTAX = [
    *(bytes([each]) for each in b"<>&\"'\\/#;,|\t\r\n \0\xff\xc3[]{}="),
    *rb"<!-- --> <![CDATA[ ]]> <? ?> &#0; &#xFFFC; &#99999999; <g> </g> <mrk/> <cp/> <em/>".split(),
    *rb"<target/> <source/> <group> </file> #~ #,fuzzy msgid msgstr[1] msgctxt \x \777".split(),
    "\ufeff\ufffc\u2028😋".encode(),
]


def damaged(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 5])):
        start = chance.randrange(len(data) + 1)
        if chance.random() < 0.5:  # At the edge of a tag or a line, where the result often parses.
            start = data.find(chance.choice([b">", b"\n", b'"']), start) + 1
        end = start + chance.choice([0, 0, 1, 3, 40])
        copied = data[chance.randrange(len(data) + 1) :][: chance.randrange(80)]
        piece = chance.choice([b"", copied, chance.choice(SYNTAX), chance.choice(SYNTAX)])
        data = data[:start] + piece * chance.choice([1] * 30 + [5_000]) + data[end:]
    return data


def exercise(document: Document, chance: random.Random) -> None:
    """Edits one segment in each way, and compares the result with a fresh reading."""
    for problem in document.problems[:5]:
        assert "\n" not in document.describe(problem)
    if not document.segments:
        return
    segment = chance.choice(document.segments)
    pair = segment.pair
    start = chance.randint(0, len(pair.target))
    text = "w" + chance.choice(SYNTAX[:-1]).decode("latin-1")
    fix = Edit(start, start, text)
    if chance.random() < 0.5:
        edits, target = document.file_edits(segment, [fix]), apply_edits(pair.target, [fix])
    else:
        status = None if segment.confirmed is None else not segment.confirmed
        target = text + pair.source
        edits = document.rewrite(segment, target, pair.source_tags, status)
    if not document.problems:
        followed = document.edited(edits)
        fresh = document.with_text(followed.text)
        found = fresh.segment(segment.id)
        assert found and found.pair.target == target and not fresh.problems
        assert list(followed.segments) == list(fresh.segments)


def fault(path: Path, chance: random.Random) -> str | None:
    start = time.process_time()
    try:
        exercise(open_file(path).document, chance)
    except ApeqeError:
        pass
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
    return "slow" if time.process_time() - start > SLOW_SECONDS else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True, help="a folder for what is found")
    arguments = parser.parse_args()
    samples = [path for path in arguments.samples if path.stat().st_size <= MAX_SAMPLE]
    arguments.out.mkdir(parents=True, exist_ok=True)
    chance = random.Random(arguments.seed)
    tried, seen = 0, set()
    while time.process_time() < arguments.seconds:
        tried += 1
        sample = chance.choice(samples)
        path = arguments.out / f"{tried}{sample.suffix}"
        path.write_bytes(damaged(sample.read_bytes(), chance))
        found = fault(path, chance)
        if found and (found, sample.suffix) not in seen:
            seen.add((found, sample.suffix))
            print(f"{path}: {found}")
        else:
            path.unlink()
    print(f"{tried:,} files tried, {len(seen)} kinds of fault")
    return int(bool(seen))


if __name__ == "__main__":
    sys.exit(main())
