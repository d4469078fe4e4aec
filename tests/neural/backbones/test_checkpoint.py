"""An installed backbone's integers are made once, and mapped from disk from then on."""

import shutil

import pytest
import torch

from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.registry import load_scorer


def log_probs(folder):
    scorer = load_scorer(Checkpoint(folder, torch.device("cpu"), torch.int8), "en", "de")
    pair = scorer.input_tokeniser.encode("save file"), scorer.output_tokeniser.encode("Datei")
    return next(iter(scorer.force([pair]))).log_probs


def converted(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("converted-*")}


@pytest.fixture
def installed(tiny_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path))
    return shutil.copytree(tiny_folder, tmp_path / "backbones" / "tiny")


def test_they_are_made_once_and_only_in_the_model_folder(installed, tiny_folder):
    expected = log_probs(tiny_folder)
    assert torch.equal(log_probs(installed), expected)
    made = converted(installed)
    assert torch.equal(log_probs(installed), expected)
    assert made and converted(installed) == made
    assert not converted(tiny_folder)


def test_damaged_or_outdated_ones_are_made_again(installed):
    expected, made = log_probs(installed), converted(installed)
    for name in made:
        (installed / name).unlink()
        (installed / name).write_bytes(b"cut short")
    assert torch.equal(log_probs(installed), expected)
    (installed / "model.safetensors").touch()
    assert torch.equal(log_probs(installed), expected)
    assert len(converted(installed)) == len(made)
    assert not converted(installed).keys() & made.keys()
