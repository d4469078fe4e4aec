"""Puts a member estimator together, with the post-editor whose members it reads."""

from collections.abc import Mapping

from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.estimators import ExtractorSpec
from apeqe_core.neural.ape.aligner import Aligner
from apeqe_core.neural.ape.builder import load_members
from apeqe_core.neural.ape.post_editor import PostEditor
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import adapter_file, load_adapter, new_adapter
from apeqe_core.neural.backbones.registry import is_translator, load_encoder, load_translator
from apeqe_core.neural.member_qe.encoder_features import EncoderFeatures
from apeqe_core.neural.member_qe.estimator import MemberEstimator
from apeqe_core.neural.member_qe.features import FeatureExtractor
from apeqe_core.neural.member_qe.network import load_network, network_file
from apeqe_core.neural.member_qe.translator_features import TranslatorFeatures


def load_member_estimator(
    bundle: Bundle, checkpoints: Mapping[str, Checkpoint], all_search: bool
) -> MemberEstimator:
    manifest, spec = bundle.manifest, bundle.manifest.member_estimator
    assert spec
    extractors: list[FeatureExtractor] = []
    editor = None
    for own in spec.extractors:
        checkpoint = checkpoints[own.backbone]
        if manifest.members and not extractors:
            extractor, editor = _with_members(bundle, own, checkpoint, all_search)
        else:
            extractor = _without_members(bundle, own, checkpoint)
        extractors.append(extractor)
    files = [bundle.folder / network_file(n) for n in range(spec.networks)]
    networks = [load_network(file, spec.width, checkpoint.device).eval() for file in files]
    return MemberEstimator(spec, manifest.target_lang, extractors, networks, editor)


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
