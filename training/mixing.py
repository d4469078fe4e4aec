"""The triples that one of a recipe's corpora contributes."""

import random
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT
from training import planting
from training.catalogues import read_catalogues
from training.contrasts import contrasts
from training.corpora import Triple, make_triple, read_triples, recased
from training.manuals import read_manual
from training.recipe import CorpusFormat, CorpusRecipe, Recipe
from training.translating import Translator

_FULL_WEIGHT_WORDS = 8
_PARALLEL_TEXT = {CorpusFormat.CATALOGUES: read_catalogues, CorpusFormat.MANUAL: read_manual}


def find_corpus(name: str, folders: Sequence[Path]) -> Path:
    for folder in folders:
        if (folder / name).exists() or (folder / f"{name}.src").exists():
            return folder / name
    raise ApeqeError(f"the corpus {name} is not in {' or '.join(map(str, folders))}")


def corpus_triples(
    corpus: CorpusRecipe, recipe: Recipe, folders: Sequence[Path], translator: Translator
) -> list[Triple]:
    path, languages = find_corpus(corpus.path, folders), (recipe.source_lang, recipe.target_lang)
    if corpus.format in _PARALLEL_TEXT:
        triples, correct = [], _PARALLEL_TEXT[corpus.format](path, *languages)
    else:
        triples = read_triples(path, *languages)
        if corpus.cased_like:
            original = find_corpus(corpus.cased_like, folders)
            triples = recased(triples, read_triples(original, *languages), path)
        correct = [
            Passage(triple.source, triple.pe) for triple in triples if triple.pe != triple.mt
        ]

    generator = random.Random(recipe.seed)
    for passage in _shuffled(correct, generator)[: corpus.correct_examples]:
        triples.append(make_triple(passage.source, passage.target, passage.target))
    plants = corpus.planted_examples or corpus.contrast_examples
    if plants and recipe.target_lang != planting.LANGUAGE:
        raise ApeqeError(f"{corpus.name}: errors can be planted in German only")
    if corpus.contrast_examples:
        triples += contrasts(correct, corpus.contrast_examples, recipe.seed)
    if corpus.planted_examples:
        planter = planting.Planter((passage.target for passage in correct), recipe.seed)
        planted = filter(None, map(planter.plant, _shuffled(correct, generator)))
        triples += islice(planted, corpus.planted_examples)
    # A generator of its own, so that other amounts can change without translating anew.
    plain = [passage for passage in correct if OBJECT not in passage.source + passage.target]
    chosen = _shuffled(plain, random.Random(-recipe.seed - 1))[: corpus.translated_examples]
    return triples + list(translator.triples(chosen))


def _shuffled(passages: Sequence[Passage], generator: random.Random) -> list[Passage]:
    """Longer ones tend to come first, or a catalogue would give little but one-word labels."""

    def turn(passage: Passage) -> float:
        return generator.expovariate(min(len(passage.source.split()), _FULL_WEIGHT_WORDS))

    return sorted(passages, key=turn)
