"""When the GPU fails."""

import math
from dataclasses import replace

import pytest
import torch

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.neural.runtime.fallback import Fallback
from apeqe_core.neural.runtime.parallel import map_in_batches
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Device, ReviewOptions
from tests.neural.runtime.fakes import BROKEN, FULL, RIGHT, Machine
from tests.toy import PASSAGES

OPTIONS = ReviewOptions()


@pytest.fixture(autouse=True)
def no_collection(monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)  # It would walk through all of torch each time.


@pytest.mark.parametrize("failure", FULL)
def test_a_batch_that_does_not_fit_is_halved(tiny, failure):
    sentences = [prepare(p, tiny.tokeniser) for p in PASSAGES * 2]

    def work(batch):
        if len(batch) > 2:
            raise failure
        return [sentence.passage for sentence in batch]

    assert dict(map_in_batches(work, sentences, torch.device("cpu"))) == dict(
        enumerate(PASSAGES * 2)
    )


@pytest.mark.parametrize("failure", FULL + BROKEN)
@pytest.mark.parametrize("when", ["loading", "review", "write_terms"])
def test_the_cpu_takes_over_the_request_and_says_so_once(when, failure, caplog):
    machine = Machine(load_failure=failure) if when == "loading" else Machine(failure)
    model = Fallback("toy", machine.load, Device.MPS)
    ask = model.write_terms if when == "write_terms" else model.review
    assert [ask(PASSAGES[:1], OPTIONS) for _ in range(2)] == [[RIGHT], [RIGHT]]
    assert machine.loads == [Device.MPS, Device.CPU]
    [said] = caplog.messages
    assert said.endswith("toy goes on on the CPU.")
    assert ("out of memory" in said) == (failure in FULL)


@pytest.mark.parametrize("answer", [replace(RIGHT, risk=math.nan), KeyError("a client's word")])
def test_so_it_does_after_nonsense_and_quotes_no_text(answer, caplog):
    model = Fallback("toy", Machine(answer).load, Device.CUDA)
    assert model.review(PASSAGES[:1], OPTIONS) == [RIGHT]
    [said] = caplog.messages
    assert "client" not in said


@pytest.mark.parametrize("signal", [Stopped(), ModelError("toy writes no post-edit")])
def test_a_stop_or_a_refusal_is_no_failure_of_the_device(signal):
    machine = Machine(signal)
    with pytest.raises(type(signal)):
        Fallback("toy", machine.load, Device.CUDA).review(PASSAGES, OPTIONS)
    assert machine.loads == [Device.CUDA]


def test_a_damaged_model_is_not_blamed_on_the_gpu(caplog):
    def load(device):
        raise ModelError("cannot load the model") from ValueError()

    with pytest.raises(ModelError):
        Fallback("toy", load, Device.CUDA)
    assert not caplog.messages
