"""From a bundle with all its members to one with those that help, and with a reranker."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from apeqe_core.models import Bundle
from apeqe_core.models.estimators import ANY_LANGUAGE, MEMBERS
from apeqe_core.models.manifest import DataCredit, Manifest, MemberInput
from apeqe_core.neural.backbones.lora import adapter_file
from apeqe_core.reviewer import Device
from training.recipes.verifier import VerifierRecipe
from training.suggestions.cases import draw_cases
from training.suggestions.collection import collect
from training.suggestions.fitting import fit_verifier
from training.suggestions.tuning import tune_members


def with_verifier(
    bundle: Bundle, recipe: VerifierRecipe, data: Sequence[Path], work: Path, device: Device
) -> Manifest:
    cases = [case for one in recipe.sources for case in draw_cases(one, data, recipe.seed)]
    manifest, spec = bundle.manifest, bundle.manifest.estimator
    if spec and recipe.thresholds:
        manifest = replace(
            manifest, estimator=replace(spec, thresholds={ANY_LANGUAGE: recipe.thresholds})
        )
    own = [one for one in cases if one.languages == (manifest.source_lang, manifest.target_lang)]
    if names := [member.name for member in manifest.members]:
        tuning = tune_members(collect(replace(bundle, manifest=manifest), own, work, device), names)
        scores = {"log loss of the reranker, by member": tuning.losses}
        manifest = replace(_with_weights(manifest, tuning.weights), scores=scores)
    # Other pairs' edits lack the members' features.
    findings = collect(
        replace(bundle, manifest=manifest), own if manifest.members else cases, work, device
    )
    credits = (DataCredit(one.name, one.terms, one.credit) for one in recipe.sources)
    credited = tuple(dict.fromkeys([*manifest.training_data, *credits]))
    return replace(
        manifest, estimator=spec, reranker=fit_verifier(findings), training_data=credited
    )


def _with_weights(manifest: Manifest, weights: dict[str, float]) -> Manifest:
    """Without the others, and what only they need. MT-aligned needs SRC, if with no weight."""
    inputs = {member.input for member in manifest.members if member.name in weights}
    is_aligned = MemberInput.MT_ALIGNED in inputs
    members = tuple(
        replace(member, weight=weights.get(member.name, 0.0))
        for member in manifest.members
        if member.name in weights or (is_aligned and member.input is MemberInput.SRC)
    )
    dropped = {adapter_file(one.name) for one in manifest.members} - {
        adapter_file(one.name) for one in members
    }
    return replace(
        manifest,
        members=members,
        backbones={k: v for k, v in manifest.backbones.items() if members or k != MEMBERS},
        files=tuple(file for file in manifest.files if file.name not in dropped),
        alignment=manifest.alignment if is_aligned else None,
        parser=manifest.parser if MemberInput.SRC_MT_FACTOR in inputs else None,
    )
