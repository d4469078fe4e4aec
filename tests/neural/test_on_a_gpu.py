"""Whole networks on a simulated GPU, which shows a tensor in the wrong place, but no kernel."""

import pytest
import torch

from apeqe_core.models import find_bundle
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.registry import load_scorer
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.reviewer import Device, Passage, ReviewOptions
from tests.models.marian import LEARNED, marian_files, write_files
from tests.neural.runtime.fakes import NO_KERNEL
from tests.neural.simulated_gpu import simulated_gpu

PASSAGE = Passage("He bought a red car.", "Er kaufte ein blaues Auto.")


def test_the_simulation_refuses_what_a_gpu_would():
    with simulated_gpu("mps"):
        there = torch.ones(2, device="mps")
        assert (there * 2)[:1].device.type == "mps"
        assert there.cpu().device.type == "cpu"
        for wrong in (
            lambda: there + torch.ones(2),
            lambda: torch.ones(2)[there.long()],
            lambda: there.index_copy(0, there.long(), there),
            there.double,
        ):
            with pytest.raises((RuntimeError, TypeError)):
                wrong()


def test_the_shipped_model_gives_the_cpus_answer_and_outlives_the_device(shipped, caplog):
    [expected] = shipped.review([PASSAGE], ReviewOptions())
    with simulated_gpu("mps") as gpu:
        model = load_reviewer(find_bundle("en", "de"), Device.MPS)
        [found] = model.review([PASSAGE], ReviewOptions())
        assert not caplog.messages
        gpu.failure = NO_KERNEL
        [afterwards] = model.review([PASSAGE], ReviewOptions())
    assert len(caplog.messages) == 1
    for review in (found, afterwards):
        assert review.risk == pytest.approx(expected.risk, abs=0.05)
        assert review.findings[0].suggestions[0].text == "rotes"


def test_marian_gives_the_cpus_answer(tmp_path):
    folder = write_files(tmp_path, marian_files())

    def log_probs(device):
        scorer = load_scorer(Checkpoint(folder, torch.device(device)), "en", "nl")
        reads, writes = scorer.input_tokeniser, scorer.output_tokeniser
        pairs = [(reads.encode(one.source), writes.encode(one.target)) for one in LEARNED[:2]]
        return torch.cat([decoding.log_probs for decoding in scorer.force(pairs)])

    with simulated_gpu("mps"):
        found = log_probs("mps")
        assert found.device.type == "mps"
    torch.testing.assert_close(found, log_probs("cpu"))
