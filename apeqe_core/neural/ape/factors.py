"""Factors: further columns of a member's input, beside the pieces.

Each column is embedded, and the embeddings are concatenated and projected to the model's width.
The projection starts as the identity on the word's part, so only its change is stored.
"""

from collections.abc import Callable, Sequence

import torch

from apeqe_core.neural.backbones.lora import Adapter, factor_name
from apeqe_core.neural.backbones.protocols import Translator
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import ShouldStop

Factoriser = Callable[[Sequence[Sentence], ShouldStop], list[list[list[int]]]]
"""Gives each sentence's factors: for each, an id for every piece of the member's input."""

_WIDTH = 32


def new_factors(backbone: Translator, labels: Sequence[int | None]) -> Adapter:
    """Factors that change nothing yet. Each has so many labels, or None if it is a piece."""
    width = backbone.shape.width
    down, up = {}, {}
    for column, size in enumerate([None, *labels]):
        table = torch.randn(_WIDTH, size) if size else torch.randn(_WIDTH, width) / width**0.5
        down[factor_name(column)] = table.to(backbone.device)
        up[factor_name(column)] = torch.zeros(width, _WIDTH, device=backbone.device)
    return Adapter(down, up)
