"""From a bundle on disk to a reviewer. Importing this needs no torch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from apeqe_core.errors import ModelError
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.management import require_files
from apeqe_core.reviewer import Device, Reviewer


def load_reviewer(
    bundle: Bundle, device: Device = Device.AUTO, reference: bool = False
) -> Reviewer:
    """Imports torch, and never downloads. The `reference` takes no shortcuts."""
    require_files(bundle)
    with _importing():
        from apeqe_core.neural.assembly import load_model
        from apeqe_core.neural.runtime.devices import choose_device
        from apeqe_core.neural.runtime.fallback import Fallback
        from apeqe_core.neural.runtime.self_test import proven_device
    if device is Device.AUTO:
        device = proven_device(bundle.name, partial(load_model, bundle))
    load = partial(load_model, bundle, reference=reference)
    is_on_cpu = choose_device(device).type == "cpu"
    return load(device) if is_on_cpu else Fallback(bundle.name, load, device)


def describe_device(wanted: Device) -> str:
    """One line on where models run, and why. Imports torch, and loads no model."""
    with _importing():
        from apeqe_core.neural.runtime.self_test import explain_choice
    return explain_choice(wanted)


@contextmanager
def _importing() -> Iterator[None]:
    prepare_libraries()
    try:
        yield
    except (ImportError, OSError) as error:
        raise ModelError(f"cannot load the model's libraries: {error}") from error


def prepare_libraries() -> None:
    """Must come before torch is first imported."""
    _limit_spinning()
    _limit_kernels()


def _limit_spinning() -> None:
    """OpenMP's threads are to wait for the next operation a moment, and then sleep.

    Spinning on, they crawl when another program takes a core. Sleeping at once doubles the time.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
        os.environ.setdefault("GOMP_SPINCOUNT", "3000")  # GNU's runtime, on Linux
        os.environ.setdefault("KMP_BLOCKTIME", "1")  # ms; Intel's on Windows, and LLVM's on macOS


def _limit_kernels() -> None:
    """oneDNN and PyTorch each keep 1,024, one for each size of product, in up to 0.4 MB apiece.

    Sentences come in all lengths, and a kernel takes only a millisecond to make again.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")
