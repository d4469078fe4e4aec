"""The pieces that a search may write: those of the training post-edits, and the input's own.

The output layer is two fifths of a decoder step, and most pieces are of other languages.
Shapes are named in `decoder`; X counts the input's pieces that the list lacks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from apeqe_core.neural.decoding.cache import EncoderOutput
from apeqe_core.neural.decoding.decoder import OutputLayer
from apeqe_core.neural.runtime.quantisation import as_weight, product

SHORTLIST_FILE = "shortlist.safetensors"
_MASKED = -1e4


class Shortlist:
    def __init__(self, layer: OutputLayer, pieces: Tensor) -> None:
        self.layer = layer
        self.pieces = pieces.to(layer.table.device)
        self.weight = as_weight(layer.rows(self.pieces), layer.dtype)

    def for_inputs(
        self, encodings: Sequence[EncoderOutput], pad: int, *more: Tensor
    ) -> "BatchVocabulary":
        """`more` has further pieces for each sentence, [B, any]."""
        read = torch.cat([*(encoding.pieces for encoding in encodings), *more], 1)
        extra = read[~torch.isin(read, self.pieces) & (read != pad)].unique()
        is_own = (read[:, :, None] == extra).any(1)
        pieces = torch.cat([self.pieces, extra])
        columns = pieces.new_zeros(len(self.layer.table))
        columns[pieces] = torch.arange(len(pieces), device=pieces.device)
        return BatchVocabulary(self, pieces, columns, self.layer.rows(extra), is_own)


@dataclass(frozen=True)
class BatchVocabulary:
    """A batch's pieces. Each sentence may add only its own, so that its batch does not matter."""

    shortlist: Shortlist
    pieces: Tensor  # [listed + X]
    columns: Tensor  # [vocabulary]: each piece's place in `pieces`
    extra_rows: Tensor  # [X, D]
    is_own: Tensor  # [B, X]

    def select(self, sentences: Tensor) -> "BatchVocabulary":
        return replace(self, is_own=self.is_own[sentences])

    def log_probs(self, output: Tensor) -> Tensor:
        """[..., B, K, D] to [..., B, K, listed + X]."""
        output = output * self.shortlist.layer.scale
        listed = product(output.flatten(0, -2), self.shortlist.weight).view(*output.shape[:-1], -1)
        extra = (output @ self.extra_rows.T).masked_fill(~self.is_own[:, None], _MASKED)
        return torch.cat([listed, extra], -1).log_softmax(-1)

    def widen(self, scores: Tensor) -> Tensor:
        """[B, K, listed + X] to [B, K, vocabulary]. No weight makes a stranger's piece likely."""
        scores[..., len(self.shortlist.pieces) :].masked_fill_(~self.is_own[:, None], -torch.inf)
        wide = scores.new_full((*scores.shape[:-1], len(self.columns)), -torch.inf)
        wide[..., self.pieces] = scores  # on MPS, `index_copy_` is missing or very slow
        return wide


def save_shortlist(pieces: Tensor, path: Path) -> None:
    save_file({"pieces": pieces.int().cpu()}, path)


def load_shortlist(path: Path, layer: OutputLayer) -> Shortlist:
    pieces = load_file(path)["pieces"].long().unique()
    if not len(pieces) or pieces[0] < 0 or pieces[-1] >= len(layer.table):
        raise ValueError(f"{path.name} does not fit the backbone")
    return Shortlist(layer, pieces)
