import threading

import pytest
import torch

from apeqe_core.errors import Stopped
from apeqe_core.neural.runtime.parallel import map_on_cores

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def two_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_two_batches_run_at_once_on_a_core_each_and_come_back_in_order():
    both = threading.Barrier(2, timeout=60)

    def work(batch):
        both.wait()
        return batch, torch.get_num_threads()

    assert list(map_on_cores(work, range(6), CPU)) == [(batch, 1) for batch in range(6)]
    assert torch.get_num_threads() == 2


def test_a_lone_batch_gets_all_cores():
    assert list(map_on_cores(lambda batch: torch.get_num_threads(), [0], CPU)) == [2]


def test_a_stop_reaches_the_caller_and_the_rest_is_not_begun():
    begun = []

    def work(batch):
        begun.append(batch)
        raise Stopped

    with pytest.raises(Stopped):
        list(map_on_cores(work, range(100), CPU))
    assert len(begun) <= 3
