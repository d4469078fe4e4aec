"""Keeps Python's garbage collector away from objects that last."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and little garbage, which it would walk again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For imports and loading. The collector leaves all that there is alone from then on.

    Else each full collection would walk through all of torch, while a keystroke waits.
    """
    with collector_paused():
        try:
            yield
        finally:
            gc.freeze()
