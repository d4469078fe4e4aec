"""What `auto` chooses, and remembers."""

import json
import math
from dataclasses import replace

import pytest

from apeqe_core.errors import ModelError
from apeqe_core.neural.loading import describe_device
from apeqe_core.neural.runtime.devices import choose_device
from apeqe_core.neural.runtime.self_test import proven_device
from apeqe_core.neural.runtime.verdicts import verdicts_file
from apeqe_core.reviewer import Device
from tests.neural.runtime.fakes import FINDING, FULL, NO_KERNEL, RIGHT, Machine
from tests.neural.simulated_gpu import simulated_gpu

TESTED = [Device.CPU, Device.MPS]


@pytest.fixture(autouse=True)
def gpu(monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)  # It would walk through all of torch each time.
    with simulated_gpu("mps") as gpu:
        yield gpu


@pytest.mark.parametrize(
    ("machine", "chosen", "reason"),
    [
        (Machine(), Device.MPS, "used for toy: it is 10.0 times as fast"),
        (Machine(replace(RIGHT, risk=0.53)), Device.MPS, "times as fast"),
        (Machine(replace(RIGHT, risk=0.8), replace(RIGHT, risk=0.8)), Device.MPS, "times as fast"),
        (Machine(gpu_seconds=2), Device.CPU, "not used for toy: it is 0.5 times as fast"),
        (Machine(replace(RIGHT, risk=0.8)), Device.CPU, "differ"),
        (Machine(replace(RIGHT, score=math.nan)), Device.CPU, "differ"),
        (Machine(replace(RIGHT, findings=())), Device.CPU, "differ"),
        (Machine(replace(RIGHT, findings=(replace(FINDING, suggestions=()),))), Device.CPU, "diff"),
        (Machine(NO_KERNEL), Device.CPU, "no kernel image"),
        (Machine(load_failure=NO_KERNEL), Device.CPU, "no kernel image"),
    ],
)
def test_a_gpu_must_be_right_and_faster_and_is_tested_once(monkeypatch, machine, chosen, reason):
    assert "to be tested" in describe_device(Device.AUTO)
    load = machine.keep_time(monkeypatch).load
    assert [proven_device("toy", load) for _ in range(2)] == [chosen, chosen]
    assert machine.loads == TESTED
    assert reason in describe_device(Device.AUTO)


def test_another_model_or_another_pytorch_is_tested_anew(monkeypatch):
    assert proven_device("toy", Machine(NO_KERNEL).load) is Device.CPU
    load = Machine().keep_time(monkeypatch).load
    assert proven_device("other", load) is Device.MPS
    monkeypatch.setattr("torch.__version__", "2.99")
    assert proven_device("toy", load) is Device.MPS


def test_full_memory_and_ctrl_c_are_not_held_against_it(monkeypatch):
    for _ in range(2):
        assert proven_device("toy", Machine(load_failure=FULL[0]).load) is Device.CPU
        with pytest.raises(KeyboardInterrupt):
            proven_device("toy", Machine(KeyboardInterrupt()).load)
    assert proven_device("toy", Machine().keep_time(monkeypatch).load) is Device.MPS


def test_a_test_that_has_twice_ended_the_process_is_not_begun_again():
    left = []

    def crash(device):
        if device is Device.MPS:
            left.append(verdicts_file().read_bytes())
            raise SystemExit
        return Machine().load(device)

    for _ in range(2):
        with pytest.raises(SystemExit):
            proven_device("toy", crash)
        verdicts_file().write_bytes(left.pop())  # A real crash runs no `finally`.
    assert proven_device("toy", crash) is Device.CPU


def test_a_damaged_file_is_written_anew_and_a_newer_one_is_left_alone(monkeypatch):
    load = Machine().keep_time(monkeypatch).load
    for damaged in ('{"apeqe', "[]", '{"apeqe_devices": 1, "verdicts": {"a": 1}}'):
        verdicts_file().write_text(damaged)
        assert proven_device("toy", load) is Device.MPS
        assert json.loads(verdicts_file().read_text())["apeqe_devices"] == 1
    verdicts_file().write_text(newer := '{"apeqe_devices": 2}')
    assert proven_device("toy", load) is Device.MPS
    assert verdicts_file().read_text() == newer


def test_a_named_device_is_not_second_guessed():
    assert describe_device(Device.MPS).endswith("the settings ask for it")
    with pytest.raises(ModelError, match="cuda is not available"):
        describe_device(Device.CUDA)


def test_training_passes_over_a_gpu_that_cannot_multiply(gpu):
    assert choose_device(Device.AUTO).type == "mps"
    gpu.failure = NO_KERNEL
    assert choose_device(Device.AUTO).type == "cpu"
