import os
import subprocess
import sys

import pytest
import torch

from apeqe_core.neural.runtime import devices, quantisation
from apeqe_core.neural.runtime.nibbles import LARGEST, split
from apeqe_core.neural.runtime.quantisation import IntegerForm, as_weight, has_instructions, product


@pytest.fixture(params=["own", "Arm's"])
def each_form(request, monkeypatch):
    """Elsewhere PyTorch emulates Arm's kernel."""
    if request.param == "Arm's":
        monkeypatch.setattr(quantisation, "integer_form", lambda: IntegerForm.NIBBLES)


def rows_of_all_sizes():
    torch.manual_seed(0)
    return torch.randn(7, 64) * torch.logspace(-3, 3, 7)[:, None]


def test_each_row_and_column_keeps_its_own_precision_in_integers(each_form):
    x, matrix = rows_of_all_sizes(), rows_of_all_sizes().flip(1)
    error = product(x, as_weight(matrix, torch.int8)) - x @ matrix.T
    assert (error.abs() < 0.01 * x.norm(dim=1)[:, None] * matrix.norm(dim=1)).all()


def test_a_row_gives_the_same_alone_as_in_a_batch(each_form):
    x = rows_of_all_sizes()
    weight = as_weight(torch.randn(16, 64), torch.int8)
    torch.testing.assert_close(product(x[:1], weight), product(x, weight)[:1], atol=1e-7, rtol=1e-5)


def test_zeros_give_zeros(each_form):
    weight = as_weight(torch.zeros(16, 64), torch.int8)
    assert torch.equal(product(torch.zeros(2, 64), weight), torch.zeros(2, 16))


def test_the_chosen_type_is_right_where_onednn_is_held_to_older_instructions():
    script = """
import torch
from apeqe_core.neural.runtime.devices import inference_dtype
from apeqe_core.neural.runtime.quantisation import as_weight, product
ones = torch.ones(64, 512)
print(product(ones, as_weight(ones, inference_dtype(ones.device))).min().round().item())
"""
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"512.0\n"


def test_gradients_pass_through_integer_products(each_form):
    x, matrix = rows_of_all_sizes().requires_grad_(), torch.randn(96, 64)
    upstream = torch.randn(7, 96)
    product(x, as_weight(matrix, torch.int8, for_training=True)).backward(upstream)
    assert (x.grad - upstream @ matrix).norm() < 0.03 * (upstream @ matrix).norm()


def test_every_weight_survives_its_split_in_two():
    integers = torch.arange(-LARGEST, LARGEST + 1, dtype=torch.int8)[:, None].repeat(1, 32)
    integers[:, 1::2] *= -1
    picks = torch.eye(32)[:, :4].T  # not contiguous
    found = product(picks, split(integers, torch.ones(len(integers), 1)))
    torch.testing.assert_close(found, integers[:, :4].T.float(), atol=0.01, rtol=0)


def test_an_older_pytorch_is_asked_in_its_own_way(monkeypatch):
    monkeypatch.delattr(torch.cpu, "get_capabilities", raising=False)
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: True)
    monkeypatch.setattr(torch.cpu, "_is_avx2_supported", lambda: False)
    assert (has_instructions("avx512_vnni"), has_instructions("avx2")) == (True, False)


@pytest.mark.parametrize(("seconds", "dtype"), [(1.2, torch.int8), (4, torch.float32)])
def test_arm_takes_integers_unless_they_are_much_slower_and_keeps_to_that(
    monkeypatch, seconds, dtype
):
    monkeypatch.setattr(quantisation, "integer_form", lambda: IntegerForm.NIBBLES)
    monkeypatch.setattr(devices, "has_vnni", lambda: False)
    monkeypatch.setattr(devices, "packed_products_are_exact", lambda: False)
    monkeypatch.setattr(devices, "has_kleidiai", lambda: True)
    monkeypatch.setattr(devices, "integer_verdict", devices.integer_verdict.__wrapped__)
    times = [1, seconds]  # enough for one race
    monkeypatch.setattr(devices, "_seconds", lambda work: times.pop())
    assert [devices.inference_dtype(torch.device("cpu")) for _ in range(2)] == [dtype, dtype]
