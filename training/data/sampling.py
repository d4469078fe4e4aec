"""Draws an estimator's examples from its recipe's corpora. No document is in two parts."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, cycle, islice
from pathlib import Path

from apeqe_core.neural.qe.questions import Question
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Passage
from training.data.catalogues import passages_of, read_catalogues
from training.data.corpora import Triple, read_triples
from training.data.examples import OF_MEANING, Example, Mark, changed
from training.data.mixing import find_corpus
from training.data.parallel_text import read_parallel_text
from training.data.perturbation import Perturber
from training.data.ratings import Rated, read_ratings, read_rows, sentences_of
from training.data.written import read_written_errors
from training.recipes.estimator import ExampleSource, Labels

_MINOR_SHARE = 0.25
"""What a minor error of meaning counts, where a major one counts 1."""
_LONGEST = 300
"""Code points of a side. Longer passages cost much, and teach no more."""


class Part(Enum):
    TRAINING = auto()
    HELD_OUT = auto()
    REPORTING = auto()
    """Of parallel text only: kept for the figures in the docs."""


def part_of(document: str) -> Part:
    number = zlib.crc32(document.encode()) % 8
    return Part.REPORTING if number == 0 else Part.HELD_OUT if number < 3 else Part.TRAINING


@dataclass(frozen=True)
class Sample:
    source: ExampleSource
    training: list[Example]
    held_out: list[Example]


def draw(source: ExampleSource, folders: Sequence[Path], seed: int) -> Iterator[Sample]:
    """One for each language pair."""
    if source.labels is Labels.WRITTEN:
        yield _written(source)
    readers = {Labels.POST_EDITS: _post_edits, Labels.RATINGS: _ratings, Labels.PARALLEL: _parallel}
    for pair in source.pairs:
        first, _, second = pair.partition("-")
        paths = [
            find_corpus(own.format(pair=pair), folders)
            for own in (source.path, source.second_round)
            if own
        ]
        # Each language takes other passages of a corpus that has the same in all.
        generator = random.Random(f"{seed} {pair}")
        yield Sample(source, *readers[source.labels](source, paths, (first, second), generator))


_Parts = tuple[list[Example], list[Example]]


def _written(source: ExampleSource) -> Sample:
    sample, held = Sample(source, [], []), 0
    for error in read_written_errors():
        is_held = part_of(error.free.source) is Part.HELD_OUT and held < source.held_out
        own = [Example(passage, error.languages) for passage in (error.change.correct, error.free)]
        own.append(changed(error.change, error.languages))
        if is_held:
            held += 1
        part = sample.held_out if is_held else sample.training
        part.extend([*own, *(example.swapped() for example in own)])
    return sample


def edit_example(rounds: Sequence[Triple], languages: tuple[str, str]) -> Example:
    """From each post-editor's tags for one translation."""
    marks = tuple(
        Mark(token.start, token.end, Question.EDIT, 1 / len(rounds))
        for triple in rounds
        for token in triple.bad_tokens()
    )
    return Example(rounds[0].passage, languages, frozenset({Question.EDIT}), marks)


def _post_edits(
    source: ExampleSource, paths: list[Path], languages: tuple[str, str], generator: random.Random
) -> _Parts:
    rounds = zip(*(read_triples(path, *languages, False) for path in paths), strict=True)
    examples = [edit_example(own, languages) for own in rounds]
    generator.shuffle(examples)
    return examples[source.held_out :][: source.sample], examples[: source.held_out]


def _ratings(
    source: ExampleSource, paths: list[Path], languages: tuple[str, str], generator: random.Random
) -> _Parts:
    """Training takes major errors, each with a translation of the same source that has none."""
    by_source: dict[str, list[Rated]] = {}
    for rated in read_ratings(paths[0]):
        by_source.setdefault(rated.passage.source, []).append(rated)
    training: list[Example] = []
    held_out: list[Example] = []
    for group in generator.sample(list(by_source.values()), len(by_source)):
        is_held = source.held_out and part_of(group[0].document) is Part.HELD_OUT
        if len(held_out) >= source.held_out if is_held else len(training) >= (source.sample or 1e9):
            continue
        sentences = chain.from_iterable(sentences_of(rated, languages) for rated in group)
        examples = list(
            {
                one.passage: _rated(one, languages) for one in sentences if _fits(one.passage)
            }.values()
        )
        generator.shuffle(examples)
        if is_held:
            held_out += examples[: len(examples) // 3 + 1]
            continue
        by_sentence: dict[str, list[Example]] = {}
        for example in sorted(examples, key=_gravity):
            by_sentence.setdefault(example.passage.source, []).append(example)
        for own in by_sentence.values():
            wrong = [example for example in own[-2:] if _gravity(example) > _MINOR_SHARE]
            if wrong or generator.random() < 0.25:
                training += dict.fromkeys([own[0], *wrong])
    return training, held_out


def _gravity(example: Example) -> float:
    return max((mark.share for mark in example.marks), default=-example.is_correct)


def _rated(rated: Rated, languages: tuple[str, str]) -> Example:
    """An omission that is marked in the target does not say which words are missing."""
    marks = tuple(
        Mark(
            error.start,
            error.end,
            Question.MAJOR_ERROR,
            (1 if error.is_major else _MINOR_SHARE) / len(rated.ratings),
            error.is_in_source,
        )
        for error in chain(*rated.ratings)
        if error.is_of_meaning and error.is_in_source == ("omission" in error.category)
    )
    questions = frozenset({Question.MAJOR_ERROR}) if any(rated.ratings) else OF_MEANING
    return Example(rated.passage, languages, questions, marks)


def _parallel(
    source: ExampleSource, paths: list[Path], languages: tuple[str, str], generator: random.Random
) -> _Parts:
    """Every other example is turned round, and the held-out ones are taken both ways."""
    parts = parallel_parts(paths[0], languages)
    if source.sample == 0:
        parts[Part.HELD_OUT] += parts[Part.TRAINING]

    def passages(part: Part, count: int | None) -> list[Passage]:
        pairs = generator.sample(parts[part], len(parts[part]))
        cut = (passage for pair in pairs for passage in passages_of(pair) if _fits(passage))
        return list(dict.fromkeys(islice(cut, count)))

    held_out = [Example(one, languages) for one in passages(Part.HELD_OUT, source.held_out)]
    correct = passages(Part.TRAINING, source.sample)
    training = [Example(passage, languages) for passage in correct]
    if source.planted:
        whole = [Passage(pair.source, pair.target) for pair in parts[Part.TRAINING]]
        perturber = Perturber(whole, generator.getrandbits(32))
        changes = map(perturber.perturb, islice(cycle(correct), source.planted))
        training += [changed(change, languages) for change in dict.fromkeys(changes) if change]
    return [*training, *map(Example.swapped, training)], [
        *held_out,
        *map(Example.swapped, held_out),
    ]


def parallel_parts(path: Path, languages: tuple[str, str]) -> dict[Part, list[Pair]]:
    """A corpus of one document, or of none, is split by sentence."""
    if ".jsonl" in path.suffixes:
        rows = [(row["source"], row["reference"], row.get("doc")) for row in read_rows(path)]
    else:
        read = read_catalogues if path.is_dir() else read_parallel_text
        rows = [(one.source, one.target, None) for one in read(path, *languages)]
    has_documents = len({document for *_, document in rows}) > 1
    parts: dict[Part, list[Pair]] = {part: [] for part in Part}
    for source, target, document in rows:
        parts[part_of(str(document) if has_documents else source)].append(
            Pair(source, target, *languages)
        )
    return parts


def _fits(passage: Passage) -> bool:
    return max(len(passage.source), len(passage.target)) <= _LONGEST
