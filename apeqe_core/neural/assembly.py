"""Reads a bundle's weights and its backbones', and puts the model together."""

from pathlib import Path

import torch
from safetensors import SafetensorError

from apeqe_core.errors import ModelError
from apeqe_core.models.backbones import backbone_folder
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.estimators import ENCODER, MEMBERS, TRANSLATOR, EstimatorSpec
from apeqe_core.models.manifest import Purpose
from apeqe_core.neural.ape.builder import load_members
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.registry import load_encoder, load_scorer, load_translator
from apeqe_core.neural.member_qe.assembly import load_member_estimator
from apeqe_core.neural.model import Model
from apeqe_core.neural.qe.estimator import Estimator
from apeqe_core.neural.qe.features import FeatureExtractor
from apeqe_core.neural.qe.network import load_network, network_file
from apeqe_core.neural.runtime.devices import choose_device, inference_dtype
from apeqe_core.neural.suggestions.dictionary import Dictionary
from apeqe_core.neural.suggestions.suggester import Suggester
from apeqe_core.neural.suggestions.writer import Writer
from apeqe_core.reviewer import Device


def load_model(bundle: Bundle, device: Device, reference: bool = False) -> Model:
    """The `reference` computes in float32 and searches with all members, to test against."""
    manifest, place = bundle.manifest, choose_device(device)
    try:
        dtype = torch.float32 if reference else inference_dtype(place)
        checkpoints = {
            name: Checkpoint(backbone_folder(spec), place, dtype)
            for name, spec in manifest.backbones.items()
        }
        languages = manifest.source_lang, manifest.target_lang
        if manifest.estimator is None:
            older = load_member_estimator(bundle, checkpoints, reference)
            editor = older.editor
            writer = (
                Writer(None, editor.correcting, [m.name for m in editor.specs]) if editor else None
            )
            return Model(manifest, place, older, Suggester(older, languages, writer), editor)
        backbones = checkpoints[ENCODER], checkpoints.get(TRANSLATOR)
        estimator = load_estimator(manifest.estimator, bundle.folder, languages, *backbones)
        writer = _load_writer(bundle, estimator, checkpoints.get(MEMBERS))
        dictionary = Dictionary(
            estimator.extractor.encoder, backbones[0], max(estimator.spec.layers)
        )
        return Model(
            manifest, place, estimator, Suggester(estimator, languages, writer, dictionary)
        )
    except (OSError, KeyError, IndexError, ValueError, RuntimeError, SafetensorError) as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"cannot load the model {manifest.name}: {cause}") from error


def _load_writer(
    bundle: Bundle, estimator: Estimator, backbone: Checkpoint | None
) -> Writer | None:
    """A translator that is read backwards cannot write the target."""
    manifest = bundle.manifest
    translator = None if estimator.spec.is_backwards else estimator.extractor.translator
    if backbone is None:
        return Writer(translator, None) if translator else None
    adapted = load_translator(backbone, manifest.source_lang, manifest.target_lang)
    builder, members = load_members(bundle, adapted)
    weights = manifest.weights(Purpose.CORRECTING, builder.syntax is not None)
    return Writer(translator, builder.ensemble(members, weights), list(weights))


def load_estimator(
    spec: EstimatorSpec,
    folder: Path,
    languages: tuple[str, str],
    encoder: Checkpoint,
    translator: Checkpoint | None,
) -> Estimator:
    """`folder` holds the networks."""
    count = spec.networks + len(spec.specialists)
    networks = [load_network(folder / network_file(n), encoder.device) for n in range(count)]
    direction = languages[::-1] if spec.is_backwards else languages
    scorer = load_scorer(translator, *direction) if translator else None
    reader = load_encoder(encoder, max(spec.layers))
    return Estimator(
        spec, FeatureExtractor(reader, spec.layers, scorer, spec.is_backwards), networks
    )
