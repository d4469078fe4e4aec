"""Synthetic triples by direct translation: a model writes the MT, and a human's text mends it.

A translation made from scratch differs from the MT far more than a post-edit does, and mostly in
matters of taste. So only the triples that are about as close as post-edits are kept.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import torch

from apeqe_core.alignment import edit_distance
from apeqe_core.errors import ApeqeError
from apeqe_core.models import backbone_folder, download_backbone
from apeqe_core.models.manifest import MemberInput
from apeqe_core.neural.adapter import new_adapter
from apeqe_core.neural.backbone import load_backbone
from apeqe_core.neural.batching import batches_by_length
from apeqe_core.neural.devices import choose_device, inference_type
from apeqe_core.neural.ensemble import Ensemble, Member
from apeqe_core.neural.inputs import prepare
from apeqe_core.neural.search import Goal, beam_search
from apeqe_core.neural.tokeniser import Tokeniser
from apeqe_core.reviewer import Device, Passage
from apeqe_core.spans import OBJECT
from training.corpora import Triple, make_triple, words_of
from training.progress import downloading, track
from training.recipe import Recipe
from training.stages import run_stage

MOST_EDITED = 0.4
"""Word edits for each word of the human's text. Of MLQE-PE's post-edits, 5 in 6 are within it."""
_SHARD = 1000
_BATCH_PIECES = 800


class Translator:
    """Loads the recipe's translator only if the run's folder lacks some of its translations."""

    def __init__(self, recipe: Recipe, folder: Path, device: Device) -> None:
        self._recipe = recipe
        self._folder = folder
        self._device = device

    def triples(self, correct: Sequence[Passage]) -> Iterator[Triple]:
        for start in range(0, len(correct), _SHARD):
            shard = correct[start : start + _SHARD]
            for passage, mt in zip(shard, self._translations(shard, start), strict=True):
                if resembles_post_edit(mt, passage.target):
                    yield make_triple(passage.source, mt, passage.target)

    def _translations(self, passages: Sequence[Passage], start: int) -> list[str]:
        def make(stem: Path, path: Path) -> None:
            path.write_text(json.dumps(translate(self._model, passages, stem.name)))

        causes = self._recipe.translator, [passage.source for passage in passages]
        path = run_stage(self._folder, f"translations-{start}", causes, make, suffix=".json")
        return list(json.loads(path.read_text()))

    @cached_property
    def _model(self) -> Ensemble:
        recipe, place = self._recipe, choose_device(self._device)
        if recipe.translator is None:
            raise ApeqeError("translated_examples needs a translator in the recipe")
        with downloading(recipe.translator.repository) as progress:
            download_backbone(recipe.translator, progress)
        folder = backbone_folder(recipe.translator)
        backbone = load_backbone(folder, place, inference_type(place))
        tokeniser = Tokeniser(folder, recipe.source_lang, recipe.target_lang)
        return Ensemble(backbone, tokeniser, [Member(MemberInput.SRC, new_adapter(backbone, 0))])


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
