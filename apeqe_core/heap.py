"""Keeps Python's garbage collector away from what lasts as long as the process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For imports and loading, which make many objects and little garbage.

    The collector rests meanwhile, and leaves all that there is alone from then on. Else each full
    collection would walk through all of torch, while a keystroke waits.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
