"""Replays a job in order, learning from each segment, and counts the right preferred fixes.

python benchmarks/replay.py CORPUS_STEM [--first 1] [--segments 2000] [--model NAME|PATH|none]
"""

import hashlib
import json
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import cattrs
import click

from apeqe_core.findings import Kind, Review
from apeqe_core.memory import Memory
from apeqe_core.models import Bundle
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from training.data.corpora import Triple, read_triples
from training.evaluation.metrics import progress_of
from training.progress import track

LANGUAGES = ("en", "de")
_CHUNK = 50


def cache_name(bundle: Bundle) -> str:
    """By the checksums of the weights, and by the thresholds. A change of code goes unnoticed."""
    own = bundle.manifest
    deciding = own.backbones, own.files, own.members, own.estimator, own.member_estimator
    digest = hashlib.sha256(repr((*deciding, own.reranker)).encode()).hexdigest()
    return f"replay-{digest[:16]}.jsonl"


def model_reviews(pairs: Sequence[Pair], bundle: Bundle, cache: Path) -> list[Review]:
    path = cache / cache_name(bundle)
    rows = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    known = {(source, mt): cattrs.structure(review, Review) for source, mt, review in rows}
    missing = [pair for pair in pairs if (pair.source, pair.target) not in known]
    missing.sort(key=lambda pair: len(pair.target))
    if missing:
        reviewer = load_reviewer(bundle)
        cache.mkdir(parents=True, exist_ok=True)
        for start in track(range(0, len(missing), _CHUNK), "checking"):
            chunk = missing[start : start + _CHUNK]
            reviews = check_pairs(chunk, reviewer)
            found = {(p.source, p.target): r for p, r in zip(chunk, reviews, strict=True)}
            lines = (json.dumps([*key, cattrs.unstructure(r)]) + "\n" for key, r in found.items())
            with path.open("a") as file:
                file.write("".join(lines))
            known |= found
    return [known[pair.source, pair.target] for pair in pairs]


def earlier_work(triples: Sequence[Triple]) -> Iterator[tuple[Pair, str]]:
    """As much as is wanted: the triples again and again, each time with other long words."""
    for turn in count():
        for triple in triples:
            texts = (triple.source, triple.mt, triple.pe)
            source, mt, target = (re.sub(r"\b(?=\w{8})", "x" * turn, text) for text in texts)
            yield Pair(source, mt, *LANGUAGES), target


def replay(
    triples: Sequence[Triple],
    pairs: Sequence[Pair],
    reviews: Sequence[Review],
    earlier: Sequence[tuple[Pair, str]],
) -> list[Review]:
    """What the translator is shown for each segment, with all those before it learnt."""
    shown = []
    with tempfile.TemporaryDirectory() as folder:
        memory = Memory(Path(folder, "replay.sqlite"))
        if earlier:
            learn_earlier(memory, earlier, pairs, reviews)
        for triple, pair, review in zip(triples, pairs, reviews, strict=True):
            shown.append(memory.advise(pair, review))
            memory.learn(pair, triple.pe, shown[-1])
        memory.close()
    return shown


def learn_earlier(
    memory: Memory,
    earlier: Sequence[tuple[Pair, str]],
    pairs: Sequence[Pair],
    reviews: Sequence[Review],
) -> None:
    """Prints what a large memory costs, in CPU time."""
    started = time.process_time()
    memory.learn_all(earlier)
    learnt = time.process_time()
    for pair, review in zip(pairs, reviews, strict=True):
        memory.advise(pair, review)
    each = 1000 * (time.process_time() - learnt) / len(pairs)
    segments, size = sum(memory.size()[0].values()), memory.path.stat().st_size / 1e6
    print(f"learnt {segments} segments in {learnt - started:.0f} s, into {size:.0f} MB")
    print(f"advice then takes {each:.2f} ms a segment")


def report(name: str, triples: Sequence[Triple], reviews: Sequence[Review]) -> int:
    """Prints how the preferred fixes fared, and returns the number of right ones."""
    steps = [
        progress_of(fix, triple)
        for triple, review in zip(triples, reviews, strict=True)
        for fix in review.preferred_fixes()
    ]
    right, further = sum(step > 0 for step in steps), sum(step < 0 for step in steps)
    print(
        f"{name}: {right} right of {len(steps)} preferred fixes, "
        f"precision {right / max(len(steps), 1):.3f}; {further} lead further away"
    )
    return right


def report_commonest(triples: Sequence[Triple], reviews: Sequence[Review]) -> None:
    fixes = Counter(
        (fix.of(triple.mt), fix.text)
        for triple, review in zip(triples, reviews, strict=True)
        for fix in review.preferred_fixes()
    )
    for (old, new), times in fixes.most_common(3):
        print(f"  {times} of them change {old!r} to {new!r}")


def report_findings(triples: Sequence[Triple], reviews: Sequence[Review]) -> None:
    """Whether the memory's own underlines lie on words that the translator changed."""
    hits = [
        any(map(finding.overlaps, triple.bad_tokens()))
        or (finding.start == finding.end and any(map(finding.touches, triple.bad_gaps())))
        for triple, review in zip(triples, reviews, strict=True)
        for finding in review.findings
    ]
    print(f"findings of kind memory: {sum(hits)} of {len(hits)} are at a place that was edited")


def only_memory(review: Review) -> Review:
    return Review(tuple(finding for finding in review.findings if finding.kind is Kind.MEMORY))


@click.command(help=__doc__)
@click.argument("stem", type=Path)
@click.option("--first", type=click.IntRange(1), default=1, help="The line to start at.")
@click.option("--segments", type=click.IntRange(2), default=2000, help="The second half counts.")
@click.option("--model", default="en-de", help="A model's name or folder, or none.")
@click.option("--cache", type=Path, default=".tools/cache", help="Where its reviews are kept.")
@click.option("--preload", type=click.IntRange(0), default=0, help="Segments to learn beforehand.")
def main(stem: Path, first: int, segments: int, model: str, cache: Path, preload: int) -> None:
    corpus = read_triples(stem, *LANGUAGES)[first - 1 :]
    triples, rest = corpus[:segments], corpus[segments:]
    if len(triples) < segments or (preload and not rest):
        raise click.UsageError(f"{stem} has only {len(corpus)} lines from line {first} on")
    pairs = [Pair(triple.source, triple.mt, *LANGUAGES) for triple in triples]
    if model == "none":
        plain = check_pairs(pairs, None)
    else:
        plain = model_reviews(pairs, open_bundle(model), cache)
    advised = replay(triples, pairs, plain, list(islice(earlier_work(rest), preload)))
    half = len(triples) // 2
    before = report("without memory", triples[half:], plain[half:])
    after = report("with memory", triples[half:], advised[half:])
    own = [only_memory(review) for review in advised[half:]]
    report("of those, kind memory", triples[half:], own)
    report_commonest(triples[half:], own)
    report_findings(triples[half:], own)
    if before:
        print(f"{after / before:.2f} times as many right fixes")


if __name__ == "__main__":
    main()
