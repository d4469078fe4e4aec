"""Teaches a bundle's specialist for edits what its user changes. The others still judge meaning."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from apeqe_core.models import Bundle
from apeqe_core.models.estimators import EstimatorSpec
from apeqe_core.neural.qe.estimator import Estimator
from apeqe_core.neural.qe.network import load_network, network_file
from apeqe_core.neural.qe.questions import Question
from training.data.corpora import Triple
from training.data.sampling import edit_example
from training.evaluation.metrics import threshold_for
from training.qe.calibration import best_threshold, judge, platt_scaling, scored_edits
from training.qe.reading import Labelled, label
from training.qe.stages import fine_tuned
from training.qe.store import stored_features
from training.recipes.estimator import ExampleSource, Labels, Schedule
from training.stages import fingerprint

OWN_POST_EDITS = ExampleSource("Own post-edits", "private", "the user", Labels.POST_EDITS)
_SURE_PRECISION = 0.7


def adapt_estimator(
    base: Bundle,
    estimator: Estimator,
    train: Sequence[Triple],
    tune: Sequence[Triple],
    schedule: Schedule,
    folder: Path,
) -> tuple[EstimatorSpec, list[Path]]:
    """The new estimator, and the files of all its networks."""
    spec, manifest, device = (
        estimator.spec,
        base.manifest,
        estimator.networks[0].output.weight.device,
    )
    languages = manifest.source_lang, manifest.target_lang
    place = folder / f"features-{fingerprint(manifest.backbones, spec.layers)}"
    passages = [triple.passage for triple in (*train, *tune)]
    stored = stored_features(place, passages, lambda: estimator.extractor, device)

    def labelled(triples: Sequence[Triple]) -> list[Labelled]:
        found = []
        for example in (edit_example([triple], languages) for triple in triples):
            if own := stored.get(example.passage):
                own = replace(own, features=estimator.readable(own.features))
                found.append(label(example, own, example.marks))
        return found

    files = [base.folder / network_file(n) for n in range(spec.networks + len(spec.specialists))]
    general, special = files[: spec.networks], files[spec.networks :]
    kept = {
        file: q for file, q in zip(special, spec.specialists, strict=True) if q != Question.EDIT
    }
    start = next((file for file in special if file not in kept), general[0])
    adapted = fine_tuned(start, labelled(train), schedule, 1, folder, "network", device)
    network = load_network(adapted, torch.device("cpu"))
    judged = judge([network], [(OWN_POST_EDITS, one) for one in labelled(tune)])
    calibrations = *spec.calibrations[: Question.EDIT], platt_scaling(judged, Question.EDIT)
    spec = replace(
        spec, specialists=(*kept.values(), int(Question.EDIT)), calibrations=calibrations
    )
    scored = scored_edits(spec, judged)
    high = best_threshold(scored)
    spec = replace(
        spec,
        thresholds={name: replace(own, high=high) for name, own in spec.thresholds.items()},
        sure_edit=max(high, threshold_for(_SURE_PRECISION, scored)),
    )
    return spec, [*general, *kept, adapted]
