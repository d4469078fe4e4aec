"""Finds where two versions of a text differ, quickly even if they are huge."""

from collections.abc import Callable

from apeqe_core.spans import Edit

_STEPS = (65536, 256, 1)


def difference(before: str, after: str) -> Edit:
    """The one edit that turns `before` into `after` and spares their common start and end."""
    shorter = min(len(before), len(after))
    head = _common(lambda i, j: before[i:j] == after[i:j], shorter)
    tail = _common(
        lambda i, j: (
            before[len(before) - j : len(before) - i] == after[len(after) - j : len(after) - i]
        ),
        shorter - head,
    )
    return Edit(head, len(before) - tail, after[head : len(after) - tail])


def _common(agree: Callable[[int, int], bool], limit: int) -> int:
    length = 0
    for step in _STEPS:
        while length + step <= limit and agree(length, length + step):
            length += step
    return length
