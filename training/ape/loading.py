"""Loads what a run's members share, once for learning and once as it will be served."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from apeqe_core.errors import ApeqeError
from apeqe_core.models import Bundle, backbone_folder
from apeqe_core.models.manifest import MemberInput
from apeqe_core.models.parsers import how_to_get, parser_folders
from apeqe_core.neural.ape.builder import EnsembleBuilder
from apeqe_core.neural.ape.syntax import Syntax, parser_at
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.protocols import Translator
from apeqe_core.neural.backbones.registry import load_translator
from apeqe_core.neural.decoding.shortlist import SHORTLIST_FILE, Shortlist, load_shortlist
from apeqe_core.neural.runtime.devices import choose_device, inference_dtype, training_dtype
from apeqe_core.reviewer import Device
from training.data.corpora import Triple
from training.recipes.members import Recipe


def load_builders(
    recipe: Recipe, taught: Sequence[Triple], device: Device, base: Bundle | None
) -> tuple[Recipe, EnsembleBuilder, EnsembleBuilder]:
    """The recipe comes back with the labels of its parsers filled in."""
    place, files = choose_device(device), backbone_folder(recipe.backbone)
    learning, serving = (
        load_translator(Checkpoint(files, place, *form), recipe.source_lang, recipe.target_lang)
        for form in ((training_dtype(place), True), (inference_dtype(place), False))
    )
    tokeniser = serving.tokeniser
    syntax = None
    if (spec := recipe.parser) and (folders := parser_folders(spec)):
        parsers = [parser_at(folder) for folder in folders]
        labels = spec.labels or tuple(sorted({label for p in parsers for label in p.labels}))
        recipe = replace(recipe, parser=replace(spec, labels=labels))
        syntax = Syntax(parsers, labels, tokeniser)
    elif spec and any(m.rank for m in recipe.members if m.input is MemberInput.SRC_MT_FACTOR):
        raise ApeqeError(f"cannot train the factor member: {how_to_get(spec)}")

    pieces = set()
    if recipe.has_shortlist:
        pieces = {tokeniser.end, tokeniser.unknown}
        pieces.update(piece for triple in taught for piece in tokeniser.encode(triple.pe).ids)
        if base:
            inherited = load_shortlist(base.folder / SHORTLIST_FILE, serving.output_layer)
            pieces.update(inherited.pieces.tolist())

    def builder(backbone: Translator) -> EnsembleBuilder:
        shortlist = (
            Shortlist(backbone.output_layer, torch.tensor(sorted(pieces))) if pieces else None
        )
        return EnsembleBuilder(backbone, shortlist, recipe.alignment, syntax)

    return recipe, builder(learning), builder(serving)
