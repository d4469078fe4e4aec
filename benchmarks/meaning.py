"""How many errors of meaning `normal` finds, and how many correct translations it flags.

    python benchmarks/meaning.py challenge
    python benchmarks/meaning.py raters corpora/mqm/wmt23-three-raters/en-de.jsonl.gz
    python benchmarks/meaning.py demetr corpora/demetr/*.gz --model multi
    python benchmarks/meaning.py parallel corpora/parallel/thunderbird-android/*.gz
    python benchmarks/meaning.py parallel corpora/parallel/ntrex/*.gz --unseen

Each pair gets its own model, or else `multi`. A row gives the share of segments with a finding of
the model, and with any finding. All these sets are for reporting only.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path
from statistics import mean

from apeqe_core.findings import MODEL_KINDS, Finding, Kind
from apeqe_core.models.catalogue import bundle_folders, open_bundle
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.reviewer import Reviewer, ReviewOptions
from apeqe_core.spans import Span
from training.data.ratings import Error, read_ratings, read_rows, sentences_of
from training.data.sampling import Part, parallel_parts

CHALLENGE = Path(__file__).with_name("challenge")
DEMETR = {"antonym", "negation", "addition", "ne_replaced", "codemix"}
DEMETR |= {"noun_removed", "verb_removed", "adj_adv_removed"}


@dataclass(frozen=True)
class Case:
    rows: tuple[str, ...]
    pair: Pair
    is_hit: Callable[[Finding], bool] = lambda finding: True


def languages_of(path: Path) -> tuple[str, str]:
    source, target = path.name.partition(".")[0].split("-")
    return source, target


def challenge(path: Path) -> Iterator[Case]:
    """An error is found only by a finding on its words. A lost one must be named, or at its gap."""
    languages, name = languages_of(path), path.stem
    for row in read_rows(path):
        before, words, after = re.split("[⟦⟧]", row["wrong"])
        before = before if words or after[:1].isalnum() else before.rstrip(" ")
        place = Span(len(before), len(before + words))
        start = row["source"].find(row["source_words"])
        in_source = Span(start, start + len(row["source_words"]))

        def is_hit(finding: Finding, place: Span = place, in_source: Span = in_source) -> bool:
            is_named = any(map(in_source.overlaps, finding.source_spans))
            near = Span(place.start - 1, place.end + 1)
            return finding.touches(near) or (finding.kind is Kind.OMISSION and is_named)

        wrong = Pair(row["source"], before + words + after, *languages)
        yield Case((f"{name} found", f"~ {row['kind']}"), wrong, is_hit)
        yield Case((f"{name} correct",), Pair(row["source"], row["correct"], *languages))


def raters(path: Path) -> Iterator[Case]:
    """Prints the same two shares for each rater, as the other two judge."""

    def is_grave(errors: Sequence[Error]) -> bool:
        return any(one.is_major and one.category.startswith("accuracy") for one in errors)

    languages, found, alarms = languages_of(path), [], []
    for rated in (one for whole in read_ratings(path) for one in sentences_of(whole, languages)):
        pair = Pair(rated.passage.source, rated.passage.target, *languages)
        votes = sum(map(is_grave, rated.ratings)) / len(rated.ratings)
        if votes:
            yield Case(("major, by any rater", *["major, by most"] * (votes > 0.5)), pair)
        elif not any(rated.ratings):
            yield Case(("clean, by all",), pair)
        for own, *others in permutations(rated.ratings[:3]):
            found += [is_grave(own)] * any(map(is_grave, others))
            alarms += [is_grave(own)] * (not any(others))
    print(
        f"A rater finds {mean(found):.1%} of the others' major errors, flagging {mean(alarms):.1%}"
    )


def demetr(path: Path) -> Iterator[Case]:
    for row in read_rows(path):
        pair = Pair(row["source"], row["target"], *languages_of(path))
        if row["system"] == "unperturbed":
            yield Case(("correct",), pair)
        elif row["errors"] and (kind := row["errors"][0]["category"]) in DEMETR:
            yield Case(("found", f"~ {kind}"), pair)


def parallel(path: Path, unseen: bool) -> Iterator[Case]:
    source_lang, target_lang = languages_of(path)
    parts = parallel_parts(path, (source_lang, target_lang))
    for part in [Part.REPORTING] if unseen else Part:
        yield from (Case((f"{source_lang}-{target_lang}",), pair) for pair in parts[part])


@cache
def reviewer_of(name: str) -> Reviewer:
    return load_reviewer(open_bundle(name))


def flags_by_row(
    files: Sequence[Path], read: Callable[[Path], Iterator[Case]], model: str | None
) -> dict[str, list[tuple[bool, bool]]]:
    """For each case, whether the model has hit it, and whether any finding has."""
    rows: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for path in files:
        own = "-".join(languages_of(path))
        reviewer = reviewer_of(model or (own if own in bundle_folders() else "multi"))
        cases = list(read(path))
        reviews = check_pairs([one.pair for one in cases], reviewer, ReviewOptions(suggest=False))
        for case, review in zip(cases, reviews, strict=True):
            hits = list(filter(case.is_hit, review.findings))
            for row in case.rows:
                rows[row].append((any(hit.kind in MODEL_KINDS for hit in hits), bool(hits)))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["challenge", "raters", "demetr", "parallel"])
    parser.add_argument("files", type=Path, nargs="*", default=sorted(CHALLENGE.glob("*.jsonl")))
    parser.add_argument("--model")
    parser.add_argument("--unseen", action="store_true", help="only documents that teach nothing")
    arguments = parser.parse_args()
    readers: dict[str, Callable[[Path], Iterator[Case]]] = {
        "challenge": challenge,
        "raters": raters,
        "demetr": demetr,
        "parallel": lambda path: parallel(path, arguments.unseen),
    }
    rows = flags_by_row(arguments.files, readers[arguments.kind], arguments.model)
    for row, flags in sorted(rows.items()):
        by_model, by_any = (mean(column) for column in zip(*flags, strict=True))
        print(f"{row:24}{len(flags):6}  model {by_model:6.1%}  any {by_any:6.1%}")


if __name__ == "__main__":
    main()
