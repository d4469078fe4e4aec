"""The bundle beside this file was made by the code of format 1, and each figure by its format's."""

import json
import shutil
from pathlib import Path

import pytest

from apeqe_core.findings import Suggestion
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.assembly import load_model
from apeqe_core.reviewer import Device, Passage, ReviewOptions, Sensitivity

OLDEST = Path(__file__).with_name("format-1")
PASSAGES = [
    Passage("Delete the folder.", "Löschen Sie den Garten."),
    Passage("Do not delete the old folder.", "Löschen Sie den alten Ordner."),
]
ADAPTED = {
    "format_version": 3,
    "architecture": "post-editor",
    "estimator": {
        "state_layers": [2, 5],
        "attention_layer": 3,
        "width": 4,
        "networks": 1,
        "members": ["src+mt"],
    },
    "gap_thresholds": {"low": 0.9, "normal": 0.8, "high": 0.8},
    "unparsed_judge": None,
    "high_contrast": 1.1,
    "negation_odds": 4.0,
}
"""Keys as `apeqe-train adapt` wrote them in format 3."""


def test_a_bundle_of_format_1_keeps_its_output(model_dir):
    model = load_model(open_bundle(str(OLDEST)), Device.CPU, reference=True)
    [(_, analysis)] = model.analyse(PASSAGES[:1], ReviewOptions())
    words, gaps = analysis.estimate.probabilities.words, analysis.estimate.probabilities.gaps
    assert words == pytest.approx([0.4261, 0.3972, 0.4193, 0.5399, 0.3143], abs=0.002)
    assert gaps == pytest.approx([0.6027, 0.5454, 0.5924, 0.6448, 0.5044, 0.5480], abs=0.002)
    [review] = model.review(PASSAGES[:1], ReviewOptions(Sensitivity.HIGH))
    assert review.findings[0].suggestions == (Suggestion(16, 22, "Ordner", preferred=False),)


def test_a_bundle_of_format_3_keeps_its_findings_and_its_files(model_dir, tmp_path):
    path = shutil.copytree(OLDEST, tmp_path / "adapted") / "manifest.json"
    path.write_text(stored := json.dumps(json.loads(path.read_text("utf-8")) | ADAPTED))
    model = load_model(open_bundle(str(path.parent)), Device.CPU, reference=True)
    findings = [
        f for one in model.review(PASSAGES, ReviewOptions(Sensitivity.HIGH)) for f in one.findings
    ]
    assert [(f.start, f.end, [s.text for s in f.suggestions]) for f in findings] == [
        (0, 22, ["Ordner"]),
        (0, 7, []),
        (12, 15, []),
    ]
    assert [f.confidence for f in findings] == pytest.approx([0.5399, 0.4161, 0.4324], abs=0.002)
    assert path.read_text() == stored
