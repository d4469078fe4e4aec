import os
import subprocess
import sys

import torch

from apeqe_core.neural.runtime.quantisation import as_weight, product


def rows_of_all_sizes():
    torch.manual_seed(0)
    return torch.randn(7, 64) * torch.logspace(-3, 3, 7)[:, None]


def test_each_row_and_column_keeps_its_own_precision_in_integers():
    x, matrix = rows_of_all_sizes(), rows_of_all_sizes().flip(1)
    error = product(x, as_weight(matrix, torch.int8)) - x @ matrix.T
    assert (error.abs() < 0.01 * x.norm(dim=1)[:, None] * matrix.norm(dim=1)).all()


def test_a_row_gives_the_same_alone_as_in_a_batch():
    x = rows_of_all_sizes()
    weight = as_weight(torch.randn(16, 64), torch.int8)
    torch.testing.assert_close(product(x[:1], weight), product(x, weight)[:1], atol=1e-7, rtol=1e-5)


def test_zeros_give_zeros():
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


def test_gradients_pass_through_integer_products():
    x, matrix = rows_of_all_sizes().requires_grad_(), torch.randn(96, 64)
    upstream = torch.randn(7, 96)
    product(x, as_weight(matrix, torch.int8, for_training=True)).backward(upstream)
    assert (x.grad - upstream @ matrix).norm() < 0.03 * (upstream @ matrix).norm()
