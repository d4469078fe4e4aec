"""How many professional translations the rules flag, by language and by rule.

    python benchmarks/flagged.py FOLDER... [--every N] [--select RULE,...] [--show N]

A folder holds parallel text as `en-LANG.jsonl.gz`, with `source` and `reference`. Each file is
checked as one job, as `apeqe check --no-model` would. Every flag counts, also that of a real error.
"""

import argparse
import csv
import gzip
import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from apeqe_core.checker import Checker
from apeqe_core.findings import Finding
from apeqe_core.pairs import Pair
from apeqe_core.rules.registry import RULES, rule_of
from apeqe_core.settings import Settings

Flag = tuple[Pair, Finding]


def check(path: Path, every: int, select: str) -> tuple[int, list[Flag]]:
    """How many segments there are, and what is found in them."""
    source_lang, target_lang = path.name.partition(".")[0].split("-")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [(row["source"], row["reference"]) for row in map(json.loads, lines)][::every]
    ignore = "" if "spelling" in select else "spelling"
    chosen = {"source_lang": source_lang, "target_lang": target_lang, "select": select}
    settings = Settings(no_model=True, no_suggestions=True).updated(chosen | {"ignore": ignore})
    with TemporaryDirectory() as folder:
        job = Path(folder, "job.csv")
        with job.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("source", "target"), *rows])
        checked = Checker(settings).check_file(job)
    flags = [(each.pair, finding) for each, (review, _) in checked for finding in review.findings]
    return len(checked), flags


def print_languages(shares: dict[str, dict[str, str]], folders: list[Path]) -> None:
    print("| Language |", " | ".join(folder.name for folder in folders), "|")
    print("|---" * (len(folders) + 1) + "|")
    for language, own in sorted(shares.items()):
        print(f"| {language} |", " | ".join(own.get(folder.name, "") for folder in folders), "|")


def print_rules(flags: list[Flag], sizes: Counter[str | None]) -> None:
    print("\n| Rule | Severity | Segments | Share | Most in |\n|---|---|---|---|---|")
    by_rule: dict[str, set[Pair]] = defaultdict(set)
    for pair, finding in flags:
        by_rule[rule_of(finding).name].add(pair)
    for name, pairs in sorted(by_rule.items(), key=lambda item: -len(item[1])):
        counts = Counter(pair.target_lang for pair in pairs)
        worst = max(counts, key=lambda language: counts[language] / sizes[language])
        share, most = len(pairs) / sizes.total(), f"{worst}, {counts[worst] / sizes[worst]:.1%}"
        print(f"| `{name}` | {RULES[name].severity} | {len(pairs)} | {share:.2%} | {most} |")


def print_samples(flags: list[Flag], count: int) -> None:
    for name in sorted({rule_of(finding).name for _, finding in flags}):
        own = [flag for flag in flags if rule_of(flag[1]).name == name]
        for pair, finding in random.Random(0).sample(own, min(count, len(own))):
            print(f"\n{name}, {pair.target_lang}: {finding.message}")
            print(f"  {pair.source!r}\n  {pair.target!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth segment")
    parser.add_argument("--select", default="", help="rules and kinds; else the default ones")
    parser.add_argument("--show", type=int, default=0, help="print so many flags of each rule")
    options = parser.parse_args()
    shares: dict[str, dict[str, str]] = defaultdict(dict)
    sizes: Counter[str | None] = Counter()
    flags: list[Flag] = []
    for folder in options.folders:
        for path in sorted(folder.glob("*.jsonl.gz")):
            language = path.name.partition(".")[0].partition("-")[2]
            size, found = check(path, options.every, options.select)
            shares[language][folder.name] = f"{len({pair for pair, _ in found}) / size:.1%}"
            sizes[language] += size
            flags += found
    print(f"{len({pair for pair, _ in flags}):,} of {sizes.total():,} segments\n")
    print_languages(shares, options.folders)
    print_rules(flags, sizes)
    print_samples(flags, options.show)


if __name__ == "__main__":
    main()
