"""The verified edits that a bundle finds for its cases, each with its features and its effect."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from apeqe_core.models import Bundle
from apeqe_core.models.estimators import MEMBERS
from apeqe_core.neural.ape.reranker import CandidateFeatures
from apeqe_core.neural.assembly import load_model
from apeqe_core.reviewer import Device, ReviewOptions
from training.progress import track
from training.stages import run_stage
from training.suggestions.cases import Case


@dataclass(frozen=True)
class Judged:
    """One finding."""

    case: Case
    edits: Sequence[tuple[CandidateFeatures, int]]


def collect(bundle: Bundle, cases: Sequence[Case], work: Path, device: Device) -> list[Judged]:
    """A stage for each language pair and sensitivity."""
    found = []
    ordered = sorted(cases, key=lambda case: (case.languages, case.sensitivity))
    for _, group in groupby(ordered, lambda case: (case.languages, case.sensitivity)):
        own = list(group)
        rows = json.loads(
            _stage(_for_pair(bundle, own[0].languages), own, work, device).read_bytes()
        )
        found += [Judged(own[n], list(map(tuple, edits))) for n, *_, edits in rows]
    return found


def _for_pair(bundle: Bundle, languages: tuple[str, str]) -> Bundle:
    """Members serve their own pair alone."""
    manifest = bundle.manifest
    if bundle.is_for_any_pair or languages == (manifest.source_lang, manifest.target_lang):
        return bundle
    backbones = {name: spec for name, spec in manifest.backbones.items() if name != MEMBERS}
    manifest = replace(manifest, source_lang=languages[0], target_lang=languages[1])
    return replace(bundle, manifest=replace(manifest, members=(), backbones=backbones))


def _stage(bundle: Bundle, cases: Sequence[Case], work: Path, device: Device) -> Path:
    manifest, name = bundle.manifest, "-".join(cases[0].languages)

    def make(stem: Path, path: Path) -> None:
        options, rows = ReviewOptions(cases[0].sensitivity, pair=name), []
        analyses = load_model(bundle, device).analyse(
            [one.triple.passage for one in cases], options
        )
        for _, (n, analysis) in zip(track(cases, stem.name), analyses, strict=True):
            for edits in analysis.candidates.values():
                labelled = [(facts, cases[n].step(edit)) for edit, facts in edits]
                rows += [(n, labelled)] * bool(edits)
        path.write_text(json.dumps(rows), encoding="utf-8")

    files = [file for file in manifest.files if manifest.members or "member" not in file.name]
    model = manifest.backbones, manifest.estimator, manifest.members, files
    causes = model, [(one.triple, one.sensitivity) for one in cases]
    return run_stage(work, f"edits-{name}", causes, make, ".json")
