"""How often a glossary flags a shipped translation, and how often its fix restores a term.

python benchmarks/glossary.py CATALOGUE_FOLDER [SWAPS]

The terms in glossary_terms.csv are model-written. The third column is a wrong word for each.
"""

import dataclasses
import random
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from apeqe_core.findings import Finding, Kind, Review
from apeqe_core.glossary import Glossary, load_glossary
from apeqe_core.glossary.entries import Contents, Status, Term
from apeqe_core.models import find_bundle
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.reviewer import Reviewer
from apeqe_core.spans import apply_edits
from training.data.catalogues import read_catalogues

TERMS = Path(__file__).with_name("glossary_terms.csv")
_FEWEST_WORDS = 4
_MOST_SEGMENTS = 6000


class Swap(NamedTuple):
    original: str
    swapped: Pair
    glossary: Glossary
    """Has the right term, and does not know the wrong one, so that the model must find it."""
    is_phrase: bool
    """Whether more than one word had to change."""


def glossary_of(*entries: Sequence[Term]) -> Glossary:
    return Glossary({"terms": Contents(tuple(map(tuple, entries)), ("en", "de"))})


def term_findings(review: Review) -> list[Finding]:
    return [finding for finding in review.findings if finding.kind is Kind.TERM]


def count_alarms(pairs: Sequence[Pair], glossary: Glossary) -> None:
    reviews = check_pairs(pairs, None, glossary=glossary)
    with_terms = [review for review in reviews if review.approved or term_findings(review)]
    flagged = sum(bool(term_findings(review)) for review in with_terms)
    print(f"shipped translations with a term that are flagged: {flagged} of {len(with_terms)}")
    needless = 0
    entries = {s[0].text: t for s, t in glossary.entries("en", "de")}
    for pair, review in zip(pairs, reviews, strict=True):
        stems = (
            term.text.lower()[: max(4, len(term.text) - 2)]
            for finding in term_findings(review)
            for terms in entries.values()
            if f"“{terms[0].text}”" in finding.message
            for term in terms
            if term.status is not Status.FORBIDDEN
        )
        needless += any(stem in pair.target.lower() for stem in stems)
    print(f"  of those, with the letters of the term's stem in the target: {needless}")


def swaps(pairs: Sequence[Pair], glossary: Glossary, model: Reviewer) -> Iterator[Swap]:
    """The model itself writes the wrong word, so that articles agree with it as they do in MT."""
    entries = list(glossary.entries("en", "de"))
    chance = random.Random(0)
    for pair in pairs:
        present = [(s, t) for s, t in entries if s[0].text in pair.source.lower()]
        if len(pair.target.split()) < _FEWEST_WORDS or not present:
            continue
        (source, *_), (right, *_, wrong) = chance.choice(present)
        reverse = glossary_of(
            [source, Term(wrong.text, "de"), right._replace(status=Status.FORBIDDEN)]
        )
        (quick,) = check_pairs([pair], None, glossary=reverse)
        words = [finding.of(pair.target) for finding in term_findings(quick)]
        # One word that is the term itself, and not a compound of which it is a part.
        if len(words) != 1 or not words[0] or len(words[0]) > len(right.text) + 3:
            continue
        (review,) = check_pairs([pair], model, glossary=reverse)
        for fix in [fix for found in term_findings(review) for fix in found.suggestions][:1]:
            swapped = dataclasses.replace(pair, target=apply_edits(pair.target, [fix]))
            yield Swap(pair.target, swapped, glossary_of([source, right]), " " in fix.text)


def count_fixes(cases: Sequence[Swap], model: Reviewer) -> None:
    started = time.process_time()
    outcomes = []
    for case in cases:
        (review,) = check_pairs([case.swapped], model, glossary=case.glossary)
        found = term_findings(review)
        best = next((fix for finding in found for fix in finding.suggestions), None)
        is_right = bool(best and apply_edits(case.swapped.target, [best]) == case.original)
        outcomes.append((bool(found), is_right, bool(best and best.preferred), case.is_phrase))
    phrases = [is_right for _, is_right, _, is_phrase in outcomes if is_phrase]
    preferred = [is_right for _, is_right, is_preferred, _ in outcomes if is_preferred]
    print(f"swapped terms that are flagged: {sum(o[0] for o in outcomes)} of {len(cases)}")
    print(f"first fixes that restore the text: {sum(o[1] for o in outcomes)} of {len(cases)}")
    print(f"  where several words had changed: {sum(phrases)} of {len(phrases)}")
    print(f"preferred fixes that restore the text: {sum(preferred)} of {len(preferred)}")
    print(f"seconds of CPU a segment: {(time.process_time() - started) / len(cases):.2f}")


def read_pairs(folder: Path) -> list[Pair]:
    passages = read_catalogues(folder, "en", "de")
    random.Random(0).shuffle(passages)
    return [Pair(p.source, p.target, "en", "de") for p in passages[:_MOST_SEGMENTS]]


def main(folder: Path, count: int) -> None:
    pairs, glossary = read_pairs(folder), load_glossary([TERMS])
    count_alarms(pairs, glossary)
    bundle = find_bundle("en", "de")
    if bundle and count:
        model = load_reviewer(bundle)
        cases = zip(range(count), swaps(pairs, glossary, model), strict=False)
        count_fixes([case for _, case in cases], model)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100)
