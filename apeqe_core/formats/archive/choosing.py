"""Which parts of a job are read, where they translate into different languages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.options import ReadOptions, matching_languages


class Choice(NamedTuple):
    indexes: Sequence[int]
    options: ReadOptions
    """To read the chosen parts with."""
    notes: tuple[str, ...] = ()


def choose_by_language(targets: Sequence[str | None], options: ReadOptions) -> Choice:
    """All, unless the user names one language. A part that names none fits any."""
    offered = list(dict.fromkeys(filter(None, targets)))
    wanted = options.wanted().target
    if len(offered) < 2:
        return Choice(range(len(targets)), options)
    listed = ", ".join(offered[:20])
    if wanted is None or options.fallback:
        note = f"read all its translations ({listed}); choose one with --target-lang"
        return Choice(range(len(targets)), options, (note,))
    if not (matching := set(matching_languages(targets, wanted))):
        raise FormatError(f"has no translation into {wanted}, only into {listed}")
    indexes = [index for index, tag in enumerate(targets) if index in matching or tag is None]
    # Each keeps its own region, and the wanted language serves those that name none.
    return Choice(indexes, replace(options, fallback=True))
