"""The triples that one of a recipe's corpora contributes."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT
from training.data import planting
from training.data.annotations import read_annotations
from training.data.catalogues import read_catalogues
from training.data.contrasts import read_contrasts
from training.data.corpora import Triple, make_triple, read_triples, recased, tokenised
from training.data.manuals import read_manual
from training.data.parallel_text import read_parallel_text
from training.data.synthesis import Synthesiser, thinned_to_resemble
from training.recipes.members import CorpusFormat, CorpusRecipe, Recipe

_FULL_WEIGHT_WORDS = 8
_PARALLEL_TEXT = {
    CorpusFormat.CATALOGUES: read_catalogues,
    CorpusFormat.MANUAL: read_manual,
    CorpusFormat.PARALLEL: read_parallel_text,
}


def find_corpus(name: str, folders: Sequence[Path], language: str = "src") -> Path:
    """A file, a folder, or the stem of files of which one ends in `.src` or in the language."""
    for folder in folders:
        if any((folder / f"{name}{ending}").exists() for ending in ("", ".src", f".{language}")):
            return folder / name
    raise ApeqeError(f"the corpus {name} is not in {' or '.join(map(str, folders))}")


@dataclass(frozen=True)
class TrainingData:
    corpora: list[list[Triple]]
    """What is learned from, for each of the recipe's corpora."""
    dev: list[Triple]


def gather(recipe: Recipe, folders: Sequence[Path], synthesiser: Synthesiser) -> TrainingData:
    """All files are read before a model translates anything."""
    dev: list[Triple] = []
    if recipe.dev:
        path, languages = find_corpus(recipe.dev, folders), (recipe.source_lang, recipe.target_lang)
        dev = read_triples(path, *languages, stays_tokenised=recipe.is_research)
    contents = {one: _read(one, recipe, folders) for one in recipe.corpora}
    corpora = {}
    for corpus, (real, correct) in contents.items():
        triples = real + _made_up(corpus, recipe, correct, folders, synthesiser)
        corpora[corpus], held = hold_out(triples, corpus, recipe.seed)
        dev += held
    if not dev:
        raise ApeqeError("the recipe names no dev corpus, and no corpus holds anything out")
    return TrainingData([corpora[corpus] for corpus in recipe.corpora], dev)


def _read(
    corpus: CorpusRecipe, recipe: Recipe, folders: Sequence[Path]
) -> tuple[list[Triple], list[Passage]]:
    """Its real triples, and its correct translations."""
    languages = recipe.source_lang, recipe.target_lang
    path = find_corpus(corpus.path, folders, languages[0])
    if corpus.format in _PARALLEL_TEXT:
        return [], _PARALLEL_TEXT[corpus.format](path, *languages)
    if corpus.format is CorpusFormat.CONTRASTS:
        return read_contrasts(path), []
    if corpus.format is CorpusFormat.MQM:
        triples = read_annotations(path)
        return triples, [triple.passage for triple in triples if not any(triple.tags.words)]
    triples = read_triples(path, *languages, stays_tokenised=recipe.is_research)
    if corpus.cased_like:
        original = find_corpus(corpus.cased_like, folders)
        triples = recased(triples, read_triples(original, *languages), path)
    return triples, [Passage(t.source, t.pe) for t in triples if t.pe != t.mt]


def _made_up(
    corpus: CorpusRecipe,
    recipe: Recipe,
    correct: Sequence[Passage],
    folders: Sequence[Path],
    synthesiser: Synthesiser,
) -> list[Triple]:
    languages = recipe.source_lang, recipe.target_lang
    # A generator of its own, so that other amounts can change without translating anew.
    plain = [passage for passage in correct if OBJECT not in passage.source + passage.target]
    chosen = _shuffled(plain, random.Random(-recipe.seed - 1))
    translated = [
        *synthesiser.triples(chosen[: corpus.translated_examples]),
        *synthesiser.round_trips(
            chosen[corpus.translated_examples :][: corpus.round_trip_examples]
        ),
    ]
    if corpus.resembles:
        real = read_triples(find_corpus(corpus.resembles, folders), *languages)
        translated = thinned_to_resemble(translated, real, recipe.seed)
    triples = _planted(corpus, correct, languages[1], recipe.seed) + translated
    return tokenised(triples, *languages) if recipe.is_research else triples


def _planted(
    corpus: CorpusRecipe, correct: Sequence[Passage], language: str, seed: int
) -> list[Triple]:
    """Also the correct examples."""
    generator = random.Random(seed)
    chosen = _shuffled(correct, generator)[: corpus.correct_examples]
    triples = [make_triple(passage.source, passage.target, passage.target) for passage in chosen]
    if corpus.planted_examples:
        planter = planting.Planter((passage.target for passage in correct), seed, language)
        planted = filter(None, map(planter.plant, _shuffled(correct, generator)))
        triples += islice(planted, corpus.planted_examples)
    return triples


def hold_out(
    triples: Sequence[Triple], corpus: CorpusRecipe, seed: int
) -> tuple[list[Triple], list[Triple]]:
    """Those to learn from, and those that are held out. No source is in both."""
    generator, sources = random.Random(seed), sorted({triple.source for triple in triples})
    if corpus.held_out >= len(sources) > 0:
        raise ApeqeError(f"{corpus.name} has only {len(sources)} sources: hold out fewer")
    held = set(generator.sample(sources, corpus.held_out))
    kept = [triple for triple in triples if triple.source not in held]
    if corpus.sample is not None:
        kept = generator.sample(kept, len(kept))[: corpus.sample]
    return kept, [triple for triple in triples if triple.source in held]


def by_stage(
    corpora: Iterable[tuple[CorpusRecipe, Sequence[Triple]]], seed: int
) -> tuple[list[Triple], list[Triple]]:
    """The triples of the general stage, and those of fine-tuning."""
    general: list[Triple] = []
    fine_tuning: list[Triple] = []
    for corpus, triples in corpora:
        if corpus.is_general:
            general += triples
            triples = random.Random(seed).sample(triples, min(corpus.selected, len(triples)))
        fine_tuning += [*triples] * corpus.repeats
    return general, fine_tuning


def _shuffled(passages: Sequence[Passage], generator: random.Random) -> list[Passage]:
    """Longer ones tend to come first, or a catalogue would give little but one-word labels."""

    def turn(passage: Passage) -> float:
        return generator.expovariate(min(len(passage.source.split()), _FULL_WEIGHT_WORDS))

    return sorted(passages, key=turn)
