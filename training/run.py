"""A bundle's recipe from start to end: the estimator, any ensemble, and the verifier."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from apeqe_core.errors import ApeqeError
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
from training.ape.run import Run
from training.bundling import Writers, write_bundle
from training.data.corpora import Triple
from training.data.mixing import gather
from training.data.synthesis import Synthesiser
from training.member_qe.run import make_member_bundle
from training.progress import fetch_backbones
from training.qe.calibration import Judged, calibrate
from training.qe.stages import train_estimator
from training.recipes.bundle import BundleRecipe
from training.recipes.members import Recipe
from training.suggestions.stages import with_verifier


def make_bundle(
    recipe: BundleRecipe | Recipe,
    data: Sequence[Path],
    work: Path,
    output: Path,
    device: Device,
    earlier: Bundle | None = None,
    kept: Bundle | None = None,
) -> None:
    """Members go on from those of an `earlier` run. The estimator may be `kept` from a bundle."""
    if isinstance(recipe, Recipe):
        if kept:
            raise ApeqeError("an estimator that reads the members cannot be kept")
        make_member_bundle(*_run_of(recipe, data, work, device, earlier), output)
        return
    own, members = recipe.estimator, None
    if kept:
        spec, files = _kept_estimator(recipe, kept)
    if recipe.ensemble:
        run, dev = _run_of(recipe.ensemble, data, work, device, earlier)
        members = run.train(dev)
    fetch_backbones(filter(None, [own.encoder, own.translator]))
    if not kept:
        trained = train_estimator(own, data, work, choose_device(device))
        spec, files = _calibrated(recipe, trained.held_out), trained.files
    draft = _draft(recipe, spec)
    writers: Writers = {network_file(n): partial(shutil.copyfile, f) for n, f in enumerate(files)}
    if members:
        draft, writers = members.added_to(draft, MEMBERS), {**writers, **members.writers}
    finish = partial(with_verifier, recipe=recipe.verifier, data=data, work=work, device=device)
    write_bundle(draft, writers, output, finish)


def _kept_estimator(recipe: BundleRecipe, kept: Bundle) -> tuple[EstimatorSpec, Sequence[Path]]:
    manifest, spec = kept.manifest, kept.manifest.estimator
    read = {name: one for name, one in manifest.backbones.items() if name != MEMBERS}
    languages = [(one.source_lang, one.target_lang) for one in (recipe, manifest)]
    if spec is None or read != _draft(recipe, spec).backbones or languages[0] != languages[1]:
        raise ApeqeError(f"{kept.name} has no estimator for this recipe's pair and backbones")
    count = spec.networks + len(spec.specialists)
    return spec, [kept.folder / network_file(n) for n in range(count)]


def _run_of(
    recipe: Recipe, data: Sequence[Path], work: Path, device: Device, earlier: Bundle | None
) -> tuple[Run, list[Triple]]:
    gathered = gather(recipe, data, Synthesiser(recipe, work, device))
    fetch_backbones([recipe.backbone])
    return Run(recipe, gathered.corpora, work, device, earlier=earlier), gathered.dev


def _calibrated(recipe: BundleRecipe, held_out: Sequence[Judged]) -> EstimatorSpec:
    own, translator = recipe.estimator, recipe.estimator.translator
    spec = EstimatorSpec(
        own.layers,
        own.networks,
        {ANY_LANGUAGE: Thresholds(1.0, 1.0, 1.0)},
        specialists=own.specialists_questions,
        is_backwards=bool(translator) and recipe.is_backwards,
        reads_decoder_states=bool(translator),
    )
    spec = calibrate(spec, held_out, [one for one in held_out if _is_read_alike(recipe, one)])
    if recipe.target_lang != ANY_LANGUAGE:
        pair = f"{recipe.source_lang}-{recipe.target_lang}"
        spec = replace(spec, thresholds={ANY_LANGUAGE: spec.thresholds_for(pair)})
    return spec


def _draft(recipe: BundleRecipe, spec: EstimatorSpec) -> Manifest:
    own, translator = recipe.estimator, recipe.estimator.translator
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
