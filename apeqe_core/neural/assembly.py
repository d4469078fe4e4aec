"""Reads a bundle's weights and its backbones', and puts the model together."""

import torch
from safetensors import SafetensorError

from apeqe_core.errors import ModelError
from apeqe_core.models.backbones import backbone_folder
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.manifest import ExtractorSpec
from apeqe_core.neural.ape.aligner import Aligner
from apeqe_core.neural.ape.builder import load_members
from apeqe_core.neural.ape.post_editor import PostEditor
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import adapter_file, load_adapter, new_adapter
from apeqe_core.neural.backbones.registry import is_translator, load_encoder, load_translator
from apeqe_core.neural.model import Model
from apeqe_core.neural.qe.encoder_features import EncoderFeatures
from apeqe_core.neural.qe.estimator import Estimator, load_network, network_file
from apeqe_core.neural.qe.features import FeatureExtractor
from apeqe_core.neural.qe.translator_features import TranslatorFeatures
from apeqe_core.neural.runtime.devices import choose_device, inference_dtype
from apeqe_core.reviewer import Device


def load_model(bundle: Bundle, device: Device, reference: bool = False) -> Model:
    """The `reference` computes in float32 and searches with all members, to test against."""
    manifest, place = bundle.manifest, choose_device(device)
    try:
        dtype, spec = torch.float32 if reference else inference_dtype(place), manifest.estimator
        files = [bundle.folder / network_file(n) for n in range(spec.networks)]
        estimator = Estimator([load_network(file, spec.width, place) for file in files])
        extractors: list[FeatureExtractor] = []
        editor = None
        for own in spec.extractors:
            checkpoint = Checkpoint(backbone_folder(manifest.backbones[own.backbone]), place, dtype)
            extractor: FeatureExtractor
            if manifest.members and not extractors:
                extractor, editor = _with_members(bundle, own, checkpoint, reference)
            else:
                extractor = _without_members(bundle, own, checkpoint)
            extractors.append(extractor)
        return Model(manifest, place, extractors, estimator, editor)
    except (OSError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"cannot load the model {manifest.name}: {cause}") from error


def _with_members(
    bundle: Bundle, spec: ExtractorSpec, checkpoint: Checkpoint, all_search: bool
) -> tuple[FeatureExtractor, PostEditor]:
    manifest = bundle.manifest
    translator = load_translator(checkpoint, manifest.source_lang, manifest.target_lang)
    builder, members = load_members(bundle, translator)
    factorisers = (member.factoriser for member in members.values())
    aligner = next((one for one in factorisers if isinstance(one, Aligner)), None)
    read = [members[name] for name in spec.members]
    extractor = TranslatorFeatures(translator, read, spec, manifest.target_lang, aligner)
    return extractor, PostEditor(manifest, builder, members, all_search)


def _without_members(
    bundle: Bundle, spec: ExtractorSpec, checkpoint: Checkpoint
) -> FeatureExtractor:
    source_lang, target_lang = bundle.manifest.source_lang, bundle.manifest.target_lang
    if is_translator(checkpoint):
        translator = load_translator(checkpoint, source_lang, target_lang)
        return TranslatorFeatures(translator, (), spec, target_lang)
    encoder = load_encoder(checkpoint)
    path = spec.adapter and bundle.folder / adapter_file(spec.adapter)
    adapter = load_adapter(path, encoder) if path else new_adapter(encoder, 0)
    return EncoderFeatures(encoder, adapter, spec)
