"""Writes trained parts as a bundle, calibrated as it will be served."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.checksums import sha256_of
from apeqe_core.models.manifest import (
    MANIFEST_NAME,
    DataCredit,
    EstimatorSpec,
    Manifest,
    RemoteFile,
    RerankerSpec,
    Thresholds,
    write_manifest,
)
from apeqe_core.models.migration import ONLY_BACKBONE
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.backbones.lora import Adapter, adapter_file, save_adapter
from apeqe_core.neural.decoding.shortlist import SHORTLIST_FILE, Shortlist, save_shortlist
from apeqe_core.neural.qe.estimator import Network, network_file, save_network
from apeqe_core.reviewer import Device
from training.qe.calibration import HeldOut, calibrate
from training.recipes.schema import Architecture, Recipe


def draft_manifest(recipe: Recipe, base: Manifest | None) -> Manifest:
    """One that flags nothing until it is calibrated."""
    credits = tuple(DataCredit(c.name, c.terms, c.credit) for c in recipe.corpora)
    estimator = recipe.estimator
    return Manifest(
        name=recipe.name,
        description=recipe.description,
        source_lang=recipe.source_lang,
        target_lang=recipe.target_lang,
        terms=recipe.terms,
        backbones={ONLY_BACKBONE: recipe.backbone},
        members=() if recipe.architecture is Architecture.TAGGER else recipe.all_members,
        estimator=EstimatorSpec((recipe.extractor,), estimator.width, estimator.networks),
        word_thresholds=Thresholds(1.0, 1.0, 1.0),
        gap_thresholds=Thresholds(1.0, 1.0, 1.0),
        reranker=base.reranker if base else RerankerSpec({}, 1.0, 1.0),
        files=(),
        training_data=base.training_data + credits if base else credits,
        is_research=recipe.is_research,
        ensembles=base.ensembles if base else {},
        alignment=recipe.alignment,
        parser=recipe.parser,
        unparsed_reranker=base.unparsed_reranker if base else None,
        high_contrast=recipe.high_contrast,
        short_words=recipe.short_words,
        negation_odds=recipe.negation_odds,
    )


def refuse_other_content(output: Path) -> None:
    """A bundle replaces an older bundle, and nothing else."""
    is_empty = output.is_dir() and not any(output.iterdir())
    if output.exists() and not is_empty and not (output / MANIFEST_NAME).is_file():
        raise ApeqeError(f"{output} exists and is not a model bundle: choose another output")


def write_bundle(
    draft: Manifest,
    adapters: Mapping[str, Adapter],
    networks: Sequence[Network],
    held_out: HeldOut,
    output: Path,
    device: Device,
    shortlist: Shortlist | None = None,
) -> None:
    """`output` is left alone until the bundle is complete."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, adapter in adapters.items():
            save_adapter(adapter, folder / adapter_file(name))
        for index, network in enumerate(networks):
            save_network(network, folder / network_file(index))
        if shortlist:
            save_shortlist(shortlist.pieces, folder / SHORTLIST_FILE)
        weights = sorted(folder.iterdir())
        files = tuple(RemoteFile(p.name, p.stat().st_size, sha256_of(p)) for p in weights)
        model = load_model(Bundle(folder, replace(draft, files=files)), device)
        calibrate(model, held_out)
        output.mkdir(parents=True, exist_ok=True)
        for path in weights:
            shutil.copyfile(path, output / path.name)
        write_manifest(output, model.manifest)
