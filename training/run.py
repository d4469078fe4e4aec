"""A bundle's recipe from start to end: the estimator, then any ensemble and its reranker."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from apeqe_core.models import Bundle
from apeqe_core.models.estimators import (
    ANY_LANGUAGE,
    ENCODER,
    MEMBERS,
    TRANSLATOR,
    EstimatorSpec,
    Thresholds,
)
from apeqe_core.models.manifest import DataCredit, Manifest, RerankerSpec
from apeqe_core.neural.qe.network import network_file
from apeqe_core.neural.runtime.devices import choose_device
from apeqe_core.reviewer import Device
from training import ranks
from training.ape.run import Run
from training.bundling import write_bundle
from training.data.mixing import gather
from training.data.synthesis import Synthesiser
from training.member_qe.run import make_member_bundle
from training.progress import fetch_backbones
from training.qe.calibration import Judged, calibrate
from training.qe.stages import train_estimator
from training.recipes.bundle import BundleRecipe
from training.recipes.members import Recipe


def make_bundle(
    recipe: BundleRecipe | Recipe,
    data: Sequence[Path],
    work: Path,
    output: Path,
    device: Device,
    earlier: Bundle | None = None,
) -> None:
    """Members go on from those of an `earlier` run."""
    ensemble = recipe if isinstance(recipe, Recipe) else recipe.ensemble
    run, dev = None, []
    if ensemble:
        gathered = gather(ensemble, data, Synthesiser(ensemble, work, device))
        fetch_backbones([ensemble.backbone])
        run, dev = Run(ensemble, gathered.corpora, work, device, earlier=earlier), gathered.dev
    if isinstance(recipe, Recipe):
        assert run
        make_member_bundle(run, dev, output)
        return
    own = recipe.estimator
    fetch_backbones(filter(None, [own.encoder, own.translator]))
    trained = train_estimator(own, data, work, choose_device(device))
    draft = _draft(recipe, trained.held_out)
    writers = {network_file(n): partial(shutil.copyfile, f) for n, f in enumerate(trained.files)}
    if run is None:
        if ranks.is_leader():
            write_bundle(draft, writers, output, device)
        return
    members = run.train(dev)
    if ranks.is_leader():
        draft = members.added_to(draft, MEMBERS)
        write_bundle(draft, {**writers, **members.writers}, output, device, members.fit_reranker)


def _draft(recipe: BundleRecipe, held_out: Sequence[Judged]) -> Manifest:
    own, translator = recipe.estimator, recipe.estimator.translator
    spec = EstimatorSpec(
        own.layers,
        own.networks,
        {ANY_LANGUAGE: Thresholds(1.0, 1.0, 1.0)},
        is_backwards=bool(translator) and recipe.is_backwards,
        reads_decoder_states=bool(translator),
    )
    spec = calibrate(spec, held_out, [one for one in held_out if _is_read_alike(recipe, one)])
    if recipe.target_lang != ANY_LANGUAGE:
        pair = f"{recipe.source_lang}-{recipe.target_lang}"
        spec = replace(spec, thresholds={ANY_LANGUAGE: spec.thresholds_for(pair)})
    credits = dict.fromkeys(DataCredit(one.name, one.terms, one.credit) for one in own.sources)
    return Manifest(
        name=recipe.name,
        description=recipe.description,
        source_lang=recipe.source_lang,
        target_lang=recipe.target_lang,
        terms=recipe.terms,
        backbones={ENCODER: own.encoder} | ({TRANSLATOR: translator} if translator else {}),
        members=(),
        reranker=RerankerSpec({}, 1.0, 1.0),
        files=(),
        training_data=tuple(credits),
        estimator=spec,
    )


def _is_read_alike(recipe: BundleRecipe, example: Judged) -> bool:
    """With the translator in the bundle's direction, or without one if the bundle has none."""
    features = example.labelled.stored.features
    written = features.source if recipe.is_backwards else features.target
    return recipe.estimator.translator is None or written.as_output is not None
