"""Windows' shells leave `*.po` and `~` to the program."""

import os
from collections.abc import Iterable, Iterator
from glob import glob


def expanded(arguments: Iterable[str]) -> Iterator[str]:
    """Unlike click, it takes `job[1].xlf` and `%USERNAME%.po` for the names that they are."""
    for argument in arguments:
        if argument.startswith(("~/", "~\\")):
            argument = os.path.expanduser(argument)  # noqa: PTH111 - it may be no path.
        is_pattern = "*" in argument or "?" in argument
        found = glob(argument.replace("[", "[[]"), recursive=True) if is_pattern else []  # noqa: PTH207
        yield from sorted(found) or [argument]
