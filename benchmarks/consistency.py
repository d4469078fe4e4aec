"""How often the checks across a job flag finished translations, and find a planted other term.

    python benchmarks/consistency.py FILE.jsonl.gz... [--show N] [--plant]

Each file, named as en-de.jsonl.gz, is one job of rows with `source` and `reference`. To plant an
error, the usual rendering of a frequent term is replaced by a made-up word in one segment.
"""

import argparse
import gzip
import json
import random
import re
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from apeqe_core.consistency import Job, Member, Reference
from apeqe_core.consistency.renderings import Concordance
from apeqe_core.pairs import Pair
from apeqe_core.rules.registry import DEFAULT_RULES

PLANTED = 20
LEAST_USES = 15
MADE_UP = "Qwertix"


def read_pairs(path: Path) -> list[Pair]:
    source, target = path.name.partition(".")[0].split("-", 1)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [Pair(row["source"], row["reference"], source, target) for row in rows]


def plant(job: Job[int], pairs: list[Pair]) -> Counter[str]:
    """Of the terms that have one rendering in all their segments."""
    concordance, chance = Concordance(pairs[0].languages), random.Random(0)
    for n, pair in enumerate(pairs):
        concordance.add(n, pair)
    renderings = {term: concordance.rendering(term) for term in sorted(concordance.with_term)}
    firm = [(t, r) for t, r in renderings.items() if r and r.uses >= LEAST_USES]
    firm = [(term, rendering) for term, rendering in firm if not rendering.exceptions]
    counts: Counter[str] = Counter()
    for term, rendering in chance.sample(firm, min(PLANTED, len(firm))):
        pair = next(iter(chance.choice(concordance.with_term[term]).pairs.values()))
        n = pairs.index(pair)
        word = re.compile(rf"[^\W\u3000-\u9fff]*{rendering.stem}[^\W\u3000-\u9fff]*", re.IGNORECASE)
        target = word.sub(lambda m: MADE_UP if m[0][0].isupper() else MADE_UP.lower(), pair.target)
        start = time.process_time()
        job.put(n, Member(replace(pair, target=target), str(n), n))
        job.settle()
        counts["microseconds"] += round(1e6 * (time.process_time() - start))
        marked = [finding.of(target).title() for finding in job.findings.get(n, ())]
        counts.update(planted=1, found=bool(marked), placed=MADE_UP in marked)
        job.put(n, Member(pair, str(n), n))
        job.settle()
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--show", type=int, default=0)
    parser.add_argument("--plant", action="store_true")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for path in arguments.files:
        pairs = read_pairs(path)
        job = Job[int](
            DEFAULT_RULES.enabled - {"mixed-address", "end-punctuation"}, lambda _: Reference()
        )
        for n, pair in enumerate(pairs):
            job.put(n, Member(pair, str(n), n))
        job.settle()
        flagged = sorted(job.findings.items())
        rules = Counter(findings[0].rule for _, findings in flagged)
        print(f"{path.parent.name}/{path.name}: {len(flagged) / len(pairs):.2%} {dict(rules)}")
        for n, (finding, *_) in flagged[: arguments.show]:
            print(f"  {pairs[n].source}\n  {pairs[n].target}")
            print(f"    [{finding.of(pairs[n].target)[:30]}] {finding.message}")
        total += plant(job, pairs) if arguments.plant else Counter()
    print(dict(total))


if __name__ == "__main__":
    main()
