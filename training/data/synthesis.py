"""Synthetic triples: a model writes the MT, and a human's text mends it.

The MT is a translation of the source, or of the human's text once that has been translated back.
Either differs from the human's text far more than a post-edit does, and mostly in matters of taste.
So only the triples that are about as close as post-edits are kept.
"""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import torch

from apeqe_core.alignment import edit_distance
from apeqe_core.errors import ApeqeError
from apeqe_core.models import backbone_folder
from apeqe_core.models.manifest import BackboneSpec
from apeqe_core.neural.ape.ensemble import Ensemble, bare_member
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.registry import is_translator, load_translator, prompt_for
from apeqe_core.neural.decoding.beam_search import Goal, beam_search
from apeqe_core.neural.runtime.batching import batches_by_length
from apeqe_core.neural.runtime.devices import choose_device, inference_dtype
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Device, Passage
from apeqe_core.spans import OBJECT
from training.data.corpora import Triple, make_triple, words_of
from training.progress import fetch_backbones, track
from training.recipes.members import Recipe
from training.stages import run_stage

MOST_EDITED = 0.4
"""Word edits for each word of the human's text. Of MLQE-PE's post-edits, 5 in 6 are within it."""
_SHARD = 1000
_BATCH_PIECES = 800
_BATCH_CHARACTERS = 4000

Translate = Callable[[Sequence[Passage], str], list[str]]
"""Translates the passages' sources, and shows its progress under a name."""


class Synthesiser:
    """Loads a model only if the run's folder lacks some of its translations."""

    def __init__(self, recipe: Recipe, folder: Path, device: Device) -> None:
        self._recipe = recipe
        self._folder = folder
        self._load = cache(partial(_load, device))

    def triples(self, correct: Sequence[Passage]) -> Iterator[Triple]:
        """By direct translation."""
        return _close_triples(correct, self._forth([passage.source for passage in correct]))

    def round_trips(self, correct: Sequence[Passage]) -> Iterator[Triple]:
        recipe, texts = self._recipe, [passage.target for passage in correct]
        if texts and recipe.back_translator is None:
            raise ApeqeError("round_trip_examples needs a back_translator in the recipe")
        back = self._run(recipe.back_translator, recipe.target_lang, recipe.source_lang, texts)
        return _close_triples(correct, self._forth(back))

    def _forth(self, texts: Sequence[str]) -> list[str]:
        recipe = self._recipe
        if texts and recipe.translator is None:
            raise ApeqeError("translated_examples needs a translator, as does a round trip")
        return self._run(recipe.translator, recipe.source_lang, recipe.target_lang, texts)

    def _run(
        self, model: BackboneSpec | None, source_lang: str, target_lang: str, texts: Sequence[str]
    ) -> list[str]:
        def make(shard: Sequence[str], stem: Path, path: Path) -> None:
            passages = [Passage(text, "") for text in shard]
            translations = self._load(model, source_lang, target_lang)(passages, stem.name)
            path.write_text(json.dumps(translations))

        translations = []
        for start in range(0, len(texts), _SHARD):
            shard = texts[start : start + _SHARD]
            name, causes = f"translations-{start}", (model, target_lang, shard)
            path = run_stage(self._folder, name, causes, partial(make, shard), suffix=".json")
            translations += json.loads(path.read_text())
        return translations


def _close_triples(correct: Sequence[Passage], translations: Sequence[str]) -> Iterator[Triple]:
    for passage, mt in zip(correct, translations, strict=True):
        if resembles_post_edit(mt, passage.target):
            yield make_triple(passage.source, mt, passage.target)


def _load(device: Device, spec: BackboneSpec, source_lang: str, target_lang: str) -> Translate:
    fetch_backbones([spec])
    folder, place = backbone_folder(spec), choose_device(device)
    checkpoint = Checkpoint(folder, place, inference_dtype(place))
    if not is_translator(checkpoint):
        return _by_transformers(folder, place, source_lang, target_lang)
    backbone = load_translator(checkpoint, source_lang, target_lang)
    return partial(translate, Ensemble(backbone, [bare_member(backbone)]))


def _by_transformers(
    folder: Path, place: torch.device, source_lang: str, target_lang: str
) -> Translate:
    """Any sequence-to-sequence model."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokeniser = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(folder, use_safetensors=True).to(place)
    prompt = prompt_for(model.config.model_type, source_lang, target_lang)

    def run(passages: Sequence[Passage], name: str) -> list[str]:
        texts: dict[int, str] = {}
        lengths = [len(passage.source) for passage in passages]
        for batch in track(batches_by_length(lengths, _BATCH_CHARACTERS), name):
            sources = [prompt + passages[index].source for index in batch]
            inputs = tokeniser(sources, padding=True, return_tensors="pt").to(place)
            longest = inputs["input_ids"].shape[1] * 3 // 2
            outputs = model.generate(**inputs, num_beams=1, do_sample=False, max_new_tokens=longest)
            written = tokeniser.batch_decode(outputs, skip_special_tokens=True)
            texts.update(zip(batch, written, strict=True))
        return [texts[index] for index in range(len(passages))]

    return run


@torch.inference_mode()
def translate(model: Ensemble, passages: Sequence[Passage], name: str) -> list[str]:
    """Greedily. A source gives an empty text if its translation never ends or cannot be spelled."""
    sentences = [prepare(passage, model.tokeniser) for passage in passages]
    lengths = [len(sentence.source.ids) for sentence in sentences]
    texts = [""] * len(passages)
    for batch in track(batches_by_length(lengths, _BATCH_PIECES), name):
        state = model.start(model.encode([sentences[index] for index in batch]), [()] * len(batch))
        beams = beam_search(state, [Goal(2 * lengths[index] + 10) for index in batch], width=1)
        for index, [best] in zip(batch, beams, strict=True):
            text = "".join(model.tokeniser.spell(best.pieces[:-1])).strip()
            texts[index] = text if best.is_complete and OBJECT not in text else ""
    return texts


def resembles_post_edit(mt: str, human: str) -> bool:
    goal = words_of(human)
    return edit_distance(words_of(mt), goal) <= MOST_EDITED * len(goal)


def thinned_to_resemble(
    synthetic: Sequence[Triple], real: Sequence[Triple], seed: int
) -> list[Triple]:
    """Drops triples whose edit rate, in tenths, is commoner than among the real ones.

    Rates are compared among the real triples that `resembles_post_edit` would keep.
    """

    def band(triple: Triple) -> int:
        goal = words_of(triple.pe)
        return -(-10 * edit_distance(words_of(triple.mt), goal) // max(len(goal), 1))

    wanted = Counter(b for b in map(band, real) if b <= 10 * MOST_EDITED)
    taken: Counter[int] = Counter()
    kept = []
    for triple in random.Random(seed).sample(synthetic, len(synthetic)):
        own = band(triple)
        if taken[own] * wanted.total() < wanted[own] * len(synthetic):
            taken[own] += 1
            kept.append(triple)
    return kept
