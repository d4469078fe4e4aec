"""Writes trained parts as a bundle, calibrated as it will be served."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

from apeqe_core.errors import ApeqeError
from apeqe_core.models import backbone_folder
from apeqe_core.models.checksums import sha256_of
from apeqe_core.models.manifest import (
    MANIFEST_NAME,
    DataCredit,
    EstimatorSpec,
    JudgeSpec,
    Manifest,
    RemoteFile,
    Thresholds,
    write_manifest,
)
from apeqe_core.neural.adapter import Adapter, save_adapter
from apeqe_core.neural.estimator import Network, save_network
from apeqe_core.neural.model import load_model, member_file, network_file
from apeqe_core.neural.shortlist import SHORTLIST_FILE, Shortlist, save_shortlist
from apeqe_core.reviewer import Device
from training.calibration import HeldOut, calibrate
from training.recipe import Recipe

Spec = TypeVar("Spec", EstimatorSpec, DataCredit)


def draft_manifest(recipe: Recipe, base: Manifest | None) -> Manifest:
    """One that flags nothing until it is calibrated."""
    credits = tuple(_narrow(corpus, DataCredit) for corpus in recipe.corpora)
    return Manifest(
        name=recipe.name,
        description=recipe.description,
        source_lang=recipe.source_lang,
        target_lang=recipe.target_lang,
        terms=recipe.terms,
        backbone=recipe.backbone,
        members=recipe.all_members,
        estimator=_narrow(recipe.estimator, EstimatorSpec),
        word_thresholds=Thresholds(1.0, 1.0, 1.0),
        gap_thresholds=Thresholds(1.0, 1.0, 1.0),
        judge=base.judge if base else JudgeSpec({}, 1.0, 1.0),
        files=(),
        training_data=base.training_data + credits if base else credits,
        architecture=recipe.architecture,
        is_research=recipe.is_research,
        ensembles=base.ensembles if base else {},
        alignment=recipe.alignment,
        parser=recipe.parser,
        unparsed_judge=base.unparsed_judge if base else None,
        high_contrast=recipe.high_contrast,
        short_words=recipe.short_words,
        negation_odds=recipe.negation_odds,
    )


def _narrow(recipe: Any, spec: type[Spec]) -> Spec:
    return spec(**{field.name: getattr(recipe, field.name) for field in fields(spec)})


def refuse_other_content(output: Path) -> None:
    """A bundle replaces an older bundle, and nothing else."""
    is_empty = output.is_dir() and not any(output.iterdir())
    if output.exists() and not is_empty and not (output / MANIFEST_NAME).is_file():
        raise ApeqeError(f"{output} exists and is not a model bundle: choose another output")


def write_bundle(
    draft: Manifest,
    adapters: Sequence[Adapter],
    networks: Sequence[Network],
    held_out: HeldOut,
    output: Path,
    device: Device,
    shortlist: Shortlist | None = None,
) -> None:
    """`output` is left alone until the bundle is complete."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for member, adapter in zip(draft.members, adapters, strict=True):
            save_adapter(adapter, folder / member_file(member.name))
        for index, network in enumerate(networks):
            save_network(network, folder / network_file(index))
        if shortlist:
            save_shortlist(shortlist.pieces, folder / SHORTLIST_FILE)
        weights = sorted(folder.iterdir())
        files = tuple(RemoteFile(p.name, p.stat().st_size, sha256_of(p)) for p in weights)
        write_manifest(folder, replace(draft, files=files))
        model = load_model(folder, backbone_folder(draft.backbone), device)
        calibrate(model, held_out)
        output.mkdir(parents=True, exist_ok=True)
        for path in weights:
            shutil.copyfile(path, output / path.name)
        write_manifest(output, model.manifest)
