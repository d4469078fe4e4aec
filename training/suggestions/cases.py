"""Translations with a known correction, none of which has taught the estimator."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from apeqe_core.reviewer import Passage, Sensitivity
from apeqe_core.spans import Edit, apply_edits
from training.data.catalogues import passages_of
from training.data.corpora import Triple, make_triple, read_triples
from training.data.examples import Change
from training.data.mixing import find_corpus
from training.data.perturbation import Perturber
from training.data.sampling import Part, parallel_parts, part_of
from training.data.written import read_written_errors
from training.evaluation.metrics import progress_of
from training.recipes.estimator import Labels
from training.recipes.verifier import CaseSource


@dataclass(frozen=True, slots=True)
class Case:
    triple: Triple
    languages: tuple[str, str]
    source: CaseSource
    sensitivity: Sensitivity = Sensitivity.NORMAL

    def step(self, edit: Edit) -> int:
        """1 if it helps, -1 if it harms. A single error must be mended whole."""
        progress, triple = progress_of(edit, self.triple), self.triple
        if progress > 0 and self.source.labels is not Labels.POST_EDITS:
            return int(apply_edits(triple.mt, [edit]) == triple.pe)
        return (progress > 0) - (progress < 0)


def draw_cases(source: CaseSource, folders: Sequence[Path], seed: int) -> Iterator[Case]:
    if source.labels is Labels.WRITTEN:
        for error in read_written_errors():
            is_wanted = not source.pairs or "-".join(error.languages) in source.pairs
            if is_wanted and part_of(error.free.source) is Part.HELD_OUT:
                triples = _mended(error.change), _unchanged(error.free)
                yield from (Case(triple, error.languages, source) for triple in triples)
        return
    for pair in source.pairs:
        first, _, second = pair.partition("-")
        generator, languages = random.Random(f"{seed} {pair}"), (first, second)
        if source.labels is Labels.POST_EDITS:
            path = find_corpus(source.path.format(pair=pair), folders)
            edited = read_triples(path, *languages)
            for n, triple in enumerate(generator.sample(edited, len(edited))[: source.sample]):
                wide = Sensitivity.HIGH if n < source.at_high else Sensitivity.NORMAL
                yield Case(triple, languages, source, wide)
        else:
            planted = _planted(source, languages, folders, generator)
            yield from (Case(triple, languages, source) for triple in planted)


def _planted(
    source: CaseSource,
    languages: tuple[str, str],
    folders: Sequence[Path],
    generator: random.Random,
) -> Iterator[Triple]:
    """And as many correct ones. For a pair into English, the corpus is turned round."""
    is_turned = languages[0] != "en"
    stored = languages[::-1] if is_turned else languages
    path = find_corpus(source.path.format(pair="-".join(stored)), folders)
    pairs = parallel_parts(path, stored)[Part.HELD_OUT]
    correct = [one for pair in generator.sample(pairs, len(pairs)) for one in passages_of(pair)]
    changes = filter(None, map(Perturber(correct, generator.getrandbits(32)).perturb, correct))
    for change in islice((one for one in changes if one.is_in_source == is_turned), source.sample):
        own = change.correct.swapped() if is_turned else change.correct
        yield from (_mended(Change(own, change.edit)), _unchanged(own))


def _mended(change: Change) -> Triple:
    return make_triple(change.correct.source, change.passage.target, change.correct.target)


def _unchanged(passage: Passage) -> Triple:
    return make_triple(passage.source, passage.target, passage.target)
