"""What the decoder attends to: the encoded input, and the pieces that it has read.

The shapes are named in `decoder`.
"""

from dataclasses import KW_ONLY, dataclass, field

import torch
from torch import Tensor

_SPARE_PIECES = 48


@dataclass(frozen=True)
class EncoderOutput:
    """One member's encoded inputs, ready for each decoder layer to attend to."""

    states: Tensor  # [B, S, D]
    keys_values: list[Tensor]  # for each layer [B, 2, H, S, E]
    padding: Tensor  # [B, 1, 1, S], added to attention scores
    pieces: Tensor  # [B, S]

    def select(self, sentences: Tensor) -> "EncoderOutput":
        rows = _as_index(sentences)
        layers = [layer.transpose(0, 1)[:, rows].transpose(0, 1) for layer in self.keys_values]
        return EncoderOutput(self.states[rows], layers, self.padding[rows], self.pieces[rows])


def keys_before_values(keys_values: Tensor) -> Tensor:
    """The same [B, 2, H, S, E], laid out so that attending to it copies nothing."""
    return keys_values.transpose(0, 1).contiguous().transpose(0, 1)


class CacheBuffers:
    """Buffers into which a search's caches grow, or each step would copy all earlier ones."""

    def __init__(self) -> None:
        self._buffers: dict[int, tuple[Tensor, int]] = {}

    def joined(self, layer: int, old: Tensor, new: Tensor) -> Tensor:
        """In place if `old` is all that the layer's buffer holds. A fork gets a new buffer."""
        start, end = old.shape[4], old.shape[4] + new.shape[4]
        buffer, used = self._buffers.get(layer, (old, -1))
        is_own = buffer.data_ptr() == old.data_ptr() and buffer.shape[:4] == old.shape[:4]
        if not (is_own and used == start and end <= buffer.shape[4]):
            members, sentences, _, heads, _, width = old.shape
            shape = 2, members, sentences, heads, end + _SPARE_PIECES, width
            buffer = old.new_empty(shape).movedim(0, 2)
            buffer[..., :start, :] = old
        buffer[..., start:end, :] = new
        self._buffers[layer] = buffer, end
        return buffer[..., :end, :]


@dataclass(frozen=True)
class KeyValueCache:
    """The decoder's keys and values for the C pieces that any hypothesis has read.

    A sentence's hypotheses share them, and each sees its own ancestors alone. So choosing among
    hypotheses copies a mask, and no keys.
    """

    keys_values: list[Tensor]  # for each layer [M, B, 2, H, C, E]
    visible: Tensor  # [B, K, C]
    places: Tensor  # [C]: each piece's place in its hypothesis
    _: KW_ONLY
    buffers: CacheBuffers = field(default_factory=CacheBuffers)

    def select(self, sentences: Tensor, hypotheses: Tensor) -> "KeyValueCache":
        """`sentences` is [B'] and `hypotheses` [B', K']."""
        rows = _as_index(sentences)
        layers = [layer[:, rows] for layer in self.keys_values]
        visible = self.visible[sentences[:, None], hypotheses]
        return KeyValueCache(layers, visible, self.places, buffers=self.buffers)

    def with_added(self, layer: int, keys_values: Tensor) -> Tensor:
        if keys_values.requires_grad:
            return torch.cat([self.keys_values[layer], keys_values], -2)
        return self.buffers.joined(layer, self.keys_values[layer], keys_values)


@dataclass(frozen=True)
class FixedKeyValueCache(KeyValueCache):
    """One that has room for all steps from the start, and is changed in place.

    Its `visible` and `places` already take in the pieces that are about to be read.
    """

    slots: Tensor  # [K]: where each hypothesis's next piece goes

    def with_added(self, layer: int, keys_values: Tensor) -> Tensor:
        return self.keys_values[layer].index_copy_(4, self.slots, keys_values)


def lay_out(is_real: Tensor, cache: KeyValueCache | None) -> tuple[Tensor, Tensor]:
    """`visible` and `places` once [B, K, T] more pieces are appended, hypothesis by hypothesis."""
    _, hypotheses, length = is_real.shape
    own = torch.eye(hypotheses, dtype=torch.bool, device=is_real.device)
    visible = (own[:, :, None] & is_real[:, None]).flatten(2)
    places = torch.arange(length, device=is_real.device).repeat(hypotheses)
    if cache is None:
        return visible, places
    places = torch.cat([cache.places, places + cache.places[-1] + 1])
    return torch.cat([cache.visible, visible], -1), places


def _as_index(rows: Tensor) -> Tensor | slice:
    """A slice where the rows are consecutive, as a slice copies nothing."""
    numbers = rows.tolist()
    first, end = numbers[0], numbers[0] + len(numbers)
    return slice(first, end) if numbers == list(range(first, end)) else rows
