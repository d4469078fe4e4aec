"""When the GPU's memory runs out."""

import pytest
import torch

from apeqe_core.errors import ModelError
from apeqe_core.findings import Review
from apeqe_core.neural.runtime.fallback import Fallback
from apeqe_core.neural.runtime.parallel import map_in_batches
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Device, ReviewOptions
from tests.toy import PASSAGES


def test_a_batch_that_does_not_fit_is_halved(tiny):
    sentences = [prepare(p, tiny.tokeniser) for p in PASSAGES * 2]

    def work(batch):
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return [sentence.passage for sentence in batch]

    assert dict(map_in_batches(work, sentences, torch.device("cpu"))) == dict(
        enumerate(PASSAGES * 2)
    )


@pytest.mark.parametrize("when", ["loading", "reviewing"])
def test_where_nothing_fits_the_cpu_takes_over_and_says_so_once(when, caplog):
    class Model:
        def __init__(self, device):
            self.is_full = device is Device.CUDA
            if self.is_full and when == "loading":
                raise ModelError("cannot load") from torch.OutOfMemoryError()

        def review(self, passages, options, should_stop):
            if self.is_full:
                raise torch.OutOfMemoryError
            return [Review(score=0.5)] * len(passages)

    reviewer = Fallback("toy", Model, Device.CUDA)
    for _ in range(2):
        assert reviewer.review(PASSAGES[:1], ReviewOptions()) == [Review(score=0.5)]
    assert caplog.text.count("The GPU is out of memory") == 1
