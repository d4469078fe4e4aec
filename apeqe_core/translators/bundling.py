"""A bundle made of the shipped estimator, a translator, and what the self-test measured."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from apeqe_core.errors import ModelError
from apeqe_core.languages import language_name
from apeqe_core.models.backbones import backbone_folder
from apeqe_core.models.catalogue import SELF_TEST, Bundle, installed_bundles, readable_bundles
from apeqe_core.models.estimators import ANY_LANGUAGE, ENCODER, TRANSLATOR, EstimatorSpec
from apeqe_core.models.management import install_bundle, remove_unneeded
from apeqe_core.models.manifest import BackboneSpec, Manifest, write_manifest
from apeqe_core.models.offers import base_bundle
from apeqe_core.models.opus import model_name
from apeqe_core.translators.self_test import Report, Setup


def draft_bundle(
    translator: BackboneSpec, languages: tuple[str, str], is_backwards: bool
) -> Bundle:
    """Untested. Its folder is still the shipped bundle's."""
    base = base_bundle()
    source, target = map(language_name, languages)
    how = ", read backwards," if is_backwards else ""
    manifest = replace(
        base.manifest,
        name=model_name(*languages),
        description=f"{source} to {target}, by a Marian translator{how} "
        f"under the estimator of {base.name}.",
        source_lang=languages[0],
        target_lang=languages[1],
        terms=f"{base.manifest.terms} The translator has its publisher's terms.",
        backbones={ENCODER: base.manifest.backbones[ENCODER], TRANSLATOR: translator},
        estimator=replace(
            _spec(base.manifest), is_backwards=is_backwards, reads_decoder_states=False
        ),
        reranker=base_bundle(is_backwards).manifest.reranker,
        scores={},
    )
    return Bundle(base.folder, manifest)


def setup_of(bundle: Bundle, languages: tuple[str, str]) -> Setup:
    folders = {name: backbone_folder(spec) for name, spec in bundle.manifest.backbones.items()}
    spec = _spec(bundle.manifest)
    return Setup(spec, bundle.folder, languages, folders[ENCODER], folders.get(TRANSLATOR))


def fallback_for(setup: Setup) -> Setup:
    """The installed model for any pair, which a translator displaces, or else the encoder alone."""
    for bundle in readable_bundles():
        if bundle.is_for_any_pair and bundle.manifest.estimator and not bundle.missing_bytes:
            return setup_of(bundle, setup.languages)
    return replace(setup, translator=None)


def is_self_tested(bundle: Bundle) -> bool:
    return SELF_TEST in bundle.manifest.scores and bundle.folder.parent == installed_bundles()


def store(bundle: Bundle, report: Report, replaced: Bundle | None = None) -> Bundle:
    """Installs it with the test's thresholds and figures. Its backbones are in place."""
    manifest, outcome = bundle.manifest, report.outcome
    manifest = replace(
        manifest,
        estimator=replace(_spec(manifest), thresholds={ANY_LANGUAGE: outcome.thresholds}),
        scores={SELF_TEST: asdict(outcome.fitted)},
    )
    try:
        with TemporaryDirectory() as name:
            for file in manifest.files:
                shutil.copyfile(bundle.folder / file.name, Path(name, file.name))
            write_manifest(Path(name), manifest)
            installed = install_bundle(Bundle(Path(name), manifest))
    except OSError as error:
        raise ModelError(f"cannot write {manifest.name}: {error.strerror or error}") from error
    remove_unneeded(replaced.backbone_folders if replaced else set())
    return installed


def _spec(manifest: Manifest) -> EstimatorSpec:
    if manifest.estimator is None:
        raise ModelError(f"{manifest.name} has an older kind of estimator, with no self-test")
    return manifest.estimator
