"""How many errors of meaning are found in finished translations, by kind.

    python benchmarks/planted.py FILE... [--model en-de] [--each 60]

Training plants its errors in the translation, from word lists. These are made another way: the
English source is changed and the translation left as it is, or two segments trade their sources.
An error counts as found if it brings a finding that the unchanged segment does not have.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from apeqe_core.findings import Review
from apeqe_core.formats import open_file
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.reviewer import ReviewOptions

Cases = Iterator[tuple[Pair, Pair]]
"""A segment as it is, and with the error."""

_CLAUSE = r"(?<=[a-z]),? (?:if|when|while|because|before|after|but|unless)(?: [a-z]+){3,}(?=\.?$)"


def rewritten(pattern: str, replacement: str) -> Callable[[Sequence[Pair]], Cases]:
    def cases(pairs: Sequence[Pair]) -> Cases:
        for pair in pairs:
            if (source := re.sub(pattern, replacement, pair.source, count=1)) != pair.source:
                yield pair, replace(pair, source=source)

    return cases


def neighbours(pairs: Sequence[Pair]) -> Cases:
    """Two segments whose sources differ in one word, as `Next page` and `Previous page` do."""
    alike: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in pairs:
        for word in re.finditer(r"\b[A-Za-z]{4,}\b", pair.source) if " " in pair.source else ():
            alike[pair.source[: word.start()], pair.source[word.end() :]].append(pair)
    for (before, _), (one, *others) in alike.items():
        stem = slice(len(before), len(before) + 4)
        for other in others[:1]:
            if (
                one.source[stem].lower() != other.source[stem].lower()
                and one.target != other.target
            ):
                yield one, replace(one, source=other.source)


def renamed(pairs: Sequence[Pair]) -> Cases:
    """A name is a capitalised word within the source that the translation has too."""
    for pair in pairs:
        names = re.findall(r"(?<=[a-z] )[A-Z][A-Za-z]{3,}\b", pair.source)
        if name := next((one for one in names if re.search(rf"\b{one}\b", pair.target)), None):
            yield pair, replace(pair, source=pair.source.replace(name, "Falcon"))


def untranslated(pairs: Sequence[Pair]) -> Cases:
    for pair in pairs:
        if re.fullmatch(r"\w+( [a-z]+){2,}\.?", pair.source) and pair.source != pair.target:
            yield pair, replace(pair, target=pair.source)


KINDS = {
    "negation added": rewritten(r"(?<=[a-z]) not\b|(?<=can)not\b", ""),
    "negation lost": rewritten(
        r"^((?!.*\b(?:no|not)\b).*?\b(?:is|are|will|must|can)) ", r"\1 not "
    ),
    "number": rewritten(r"(?<!\S)([1-9]\d*)(?=\.?$| )", r"\g<1>7"),
    "name": renamed,
    "wrong word": neighbours,
    "clause added": rewritten(_CLAUSE, ""),
    "clause lost": rewritten(r"^(\w+(?: [a-z]+){3,})(?=\.?$)", r"\1 after the next restart"),
    "left in English": untranslated,
}


def marks(review: Review) -> set[tuple[int, int]]:
    return {(finding.start, finding.end) for finding in review.findings}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", default="en-de")
    parser.add_argument("--each", type=int, default=60, help="the most cases of a kind")
    arguments = parser.parse_args()
    reviewer, options = load_reviewer(open_bundle(arguments.model)), ReviewOptions(suggest=False)
    segments = [one for path in arguments.files for one in open_file(path).document.segments]
    pairs = list(dict.fromkeys(one.pair for one in segments if one.is_checked(include_all=True)))
    results: dict[str, list[bool]] = {}
    for kind, make in KINDS.items():
        cases = list(make(pairs))
        cases = random.Random(0).sample(cases, min(len(cases), arguments.each))
        reviews = check_pairs([pair for case in cases for pair in case], reviewer, options)
        both = zip(reviews[::2], reviews[1::2], strict=True)
        results[kind] = [bool(marks(wrong) - marks(right)) for right, wrong in both]
    results["all"] = [found for own in results.values() for found in own]
    for kind, own in results.items():
        print(f"{kind:20} {sum(own):4} of {len(own):4}  {sum(own) / max(len(own), 1):6.1%}")


if __name__ == "__main__":
    main()
