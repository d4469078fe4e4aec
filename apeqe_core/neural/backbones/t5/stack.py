"""T5's forward pass for several members at once.

The rows of all members go through each of the backbone's products together, and each member's
rows through its own adapter. Shapes are named in `decoding.decoder`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.errors import Stopped
from apeqe_core.neural.backbones.lora import Adapter, LowRanks, Shares, embed
from apeqe_core.neural.backbones.t5.tokeniser import T5Tokeniser
from apeqe_core.neural.decoding.cache import (
    CacheBuffers,
    EncoderOutput,
    FixedKeyValueCache,
    KeyValueCache,
    keys_before_values,
    lay_out,
)
from apeqe_core.neural.decoding.decoder import DecoderOutput, OutputLayer, Shape
from apeqe_core.neural.runtime.quantisation import Weight, product
from apeqe_core.reviewer import ShouldStop, never

_MASKED = -1e9
_MAX_DISTANCE = 128


@dataclass
class T5Weights:
    shape: Shape
    embedding: Tensor  # [vocabulary, D]
    output_layer: OutputLayer
    linears: dict[str, Weight]  # [out, in]
    norms: dict[str, Tensor]  # [D]
    epsilon: float
    position_biases: dict[str, Tensor]  # [buckets, H], for "encoder" and "decoder"


class T5Stack:
    def __init__(self, backbone: T5Weights, adapters: Sequence[Adapter]) -> None:
        self.shape, self.output_layer = backbone.shape, backbone.output_layer
        self._backbone = backbone
        self._adapters = adapters
        self._low_ranks = LowRanks(adapters, backbone.linears)

    def encode(
        self,
        inputs: Sequence[Tensor],
        members: Sequence[int] | None = None,
        should_stop: ShouldStop = never,
    ) -> list[EncoderOutput]:
        members = members or range(len(inputs))
        adapters = [self._adapters[m] for m in members]
        x = torch.cat(
            [embed(self._backbone.embedding, *pair) for pair in zip(adapters, inputs, strict=True)]
        )  # [N, D]
        inputs = [ids[..., 0] if ids.dim() == 3 else ids for ids in inputs]
        sizes = [ids.numel() for ids in inputs]
        own = list(zip(members, sizes, strict=True))
        paddings = [(ids == T5Tokeniser.pad)[:, None, None] * _MASKED for ids in inputs]
        places = [torch.arange(ids.shape[1], device=ids.device) for ids in inputs]
        biases = [
            self._position_bias("encoder", own_places, own_places) + padding
            for own_places, padding in zip(places, paddings, strict=True)
        ]

        def by_member(rows: Tensor, parts: int) -> list[Tensor]:  # each [B, parts, H, S, E]
            shares = zip(rows.split(sizes), inputs, strict=True)
            return [self._split_heads(share, ids.shape, parts) for share, ids in shares]

        for layer in self._layers(should_stop):
            block = f"encoder.{layer}.self"
            projected = by_member(self._linear(f"{block}.qkv", self._norm(block, x), own), 3)
            mixed = [
                _merge_heads(_attend(qkv[:, 0], qkv[:, 1], bias) @ qkv[:, 2])
                for qkv, bias in zip(projected, biases, strict=True)
            ]
            x = x + self._linear(f"{block}.out", torch.cat(mixed), own)
            x = x + self._feed_forward(f"encoder.{layer}.feed", x, own)
        x = self._norm("encoder", x)
        layers = [
            by_member(self._linear(f"decoder.{layer}.cross.kv", x, own), 2)
            for layer in range(self.shape.layers)
        ]
        return [
            EncoderOutput(
                own.view(*ids.shape, -1),
                [keys_before_values(kv[m]) for kv in layers],
                paddings[m],
                ids,
            )
            for m, (own, ids) in enumerate(zip(x.split(sizes), inputs, strict=True))
        ]

    def decode(
        self,
        pieces: Tensor,
        encodings: Sequence[EncoderOutput],
        cache: KeyValueCache | None = None,
        is_real: Tensor | None = None,
        should_stop: ShouldStop = never,
        depth: int | None = None,
        layout: tuple[Tensor, Tensor] | None = None,
    ) -> DecoderOutput:
        members, (sentences, _, length) = len(encodings), pieces.shape
        rows = (members, *pieces.shape)
        # A sentence's hypotheses attend together, so that nothing is copied K times.
        together = (members, sentences, pieces[0].numel())
        if isinstance(cache, FixedKeyValueCache):
            visible, places, new_places = cache.visible, cache.places, cache.places[cache.slots]
        else:
            is_real = torch.ones_like(pieces, dtype=torch.bool) if is_real is None else is_real
            visible, places = layout or lay_out(is_real, cache)
            new_places = places[-together[-1] :]
        hidden = ~visible[:, None, :, None].expand(-1, -1, -1, length, -1).flatten(2, 3)
        bias = self._position_bias("decoder", new_places, places)
        bias = bias + hidden * _MASKED  # [B, H, K * T, C]

        x = self._backbone.embedding[pieces.flatten()].repeat(members, 1)  # [N, D]
        states, attention, cached = [], [], []
        for layer in islice(self._layers(should_stop), depth):
            block = f"decoder.{layer}.self"
            qkv = self._linear(f"{block}.qkv", self._norm(block, x))
            query, kv = self._split_heads(qkv, together, 3).split([1, 2], 2)
            cached.append(cache.with_added(layer, kv) if cache else kv)
            keys, values = cached[-1].unbind(2)
            mixed = _merge_heads(_attend(query.squeeze(2), keys, bias) @ values)
            x = x + self._linear(f"{block}.out", mixed)

            block = f"decoder.{layer}.cross"
            query = self._linear(f"{block}.q", self._norm(block, x))
            queries = self._split_heads(query, together, 1)
            weights = [
                _attend(query[:, 0], encoding.keys_values[layer][:, 0], encoding.padding)
                for query, encoding in zip(queries, encodings, strict=True)
            ]
            read = [w @ m.keys_values[layer][:, 1] for w, m in zip(weights, encodings, strict=True)]
            x = x + self._linear(f"{block}.out", _merge_heads(torch.stack(read)))

            x = x + self._feed_forward(f"decoder.{layer}.feed", x)
            states.append(x.view(*rows, -1))
            attention.append(weights)
        output = self._norm("decoder", x).view(*rows, -1)
        buffers = cache.buffers if cache else CacheBuffers()
        return DecoderOutput(
            output, states, attention, KeyValueCache(cached, visible, places, buffers=buffers)
        )

    def _layers(self, should_stop: ShouldStop) -> Iterator[int]:
        for layer in range(self.shape.layers):
            if should_stop():
                raise Stopped
            yield layer

    def _linear(self, name: str, x: Tensor, own: Shares | None = None) -> Tensor:
        return self._low_ranks.added(name, x, product(x, self._backbone.linears[name]), own)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight = self._backbone.norms[name]
        return functional.rms_norm(x, weight.shape, weight, self._backbone.epsilon)

    def _feed_forward(self, block: str, x: Tensor, own: Shares | None = None) -> Tensor:
        hidden = self._linear(f"{block}.in", self._norm(block, x), own).relu_()
        return self._linear(f"{block}.out", hidden, own)

    def _split_heads(self, x: Tensor, rows: Sequence[int], parts: int) -> Tensor:
        """[N, parts * H * E] to [..., parts, H, T, E], where `rows` is (..., T)."""
        return x.view(*rows, parts, self.shape.heads, self.shape.head_width).movedim(-4, -2)

    def _position_bias(self, side: str, queries: Tensor, keys: Tensor) -> Tensor:
        """[H, queries, keys] for these places. The decoder's also hides the future."""
        ahead = keys - queries[:, None]
        table = self._backbone.position_biases[side]
        if side == "encoder":
            half = len(table) // 2
            return table[_bucket(ahead.abs(), half) + (ahead > 0) * half].permute(2, 0, 1)
        bias = table[_bucket(-ahead.clamp(max=0), len(table))].permute(2, 0, 1)
        return bias + (ahead > 0) * _MASKED


def _bucket(distance: Tensor, buckets: int) -> Tensor:
    """Half of the buckets hold one distance each, and the rest grow logarithmically."""
    exact = buckets // 2
    growth = (distance.clamp(min=1) / exact).log() / math.log(_MAX_DISTANCE / exact)
    # Some distances lie exactly on a border, which a GPU's rounding must not put them under.
    far = (exact + (growth * (buckets - exact) + 1e-4).long()).clamp(max=buckets - 1)
    return torch.where(distance < exact, distance, far)


def _attend(queries: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
    """Attention weights. T5 does not scale its scores."""
    return (queries @ keys.transpose(-1, -2) + bias).softmax(-1)


def _merge_heads(x: Tensor) -> Tensor:
    """[..., H, T, E] to [N, H * E]."""
    return x.transpose(-2, -3).reshape(-1, x.shape[-3] * x.shape[-1])
