import pytest
import torch

from training import fitting
from training.recipes.estimator import Schedule


def fit(stem, killed_at=None):
    weights = torch.zeros(4, requires_grad=True)
    steps = []

    def loss_of(batch):
        if len(steps) == killed_at:
            raise KeyboardInterrupt
        steps.append(batch)
        return (torch.nn.functional.dropout(weights + 1) - sum(batch)).square().mean()

    fitting.fit([weights], [1] * 20, loss_of, Schedule(0.1, epochs=2, batch_size=2), 1, stem)
    return weights.tolist(), len(steps)


def test_a_resumed_run_ends_exactly_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    unbroken, steps = fit(tmp_path / "unbroken")
    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path / "broken", killed_at=13)
    assert fit(tmp_path / "broken") == (unbroken, steps - 13)
