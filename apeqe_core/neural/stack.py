"""T5's forward pass for several members at once.

The rows of all members go through each of the backbone's products together, and each member's
rows through its own adapter.

Shapes: M members, B sentences, K hypotheses of a sentence, T target pieces, S input pieces,
H heads, E width of a head, D width of the model, N rows, R an adapter's rank, C cached pieces.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.errors import Stopped
from apeqe_core.neural.adapter import Adapter
from apeqe_core.neural.backbone import Backbone
from apeqe_core.neural.caches import Cache, FixedCache, Memory, Room, keys_before_values, lay_out
from apeqe_core.neural.factors import embed
from apeqe_core.neural.low_rank import LowRanks, Shares
from apeqe_core.neural.products import product
from apeqe_core.neural.tokeniser import PAD
from apeqe_core.reviewer import ShouldStop, never

_MASKED = -1e9
_MAX_DISTANCE = 128


@dataclass(frozen=True)
class Decoded:
    output: Tensor  # [M, B, K, T, D]
    layers: list[Tensor]  # the state after each layer, shaped like `output`
    attention: list[list[Tensor]]  # for each layer and member [B, H, K * T, S]
    cache: Cache


class Stack:
    def __init__(self, backbone: Backbone, adapters: Sequence[Adapter]) -> None:
        self.backbone = backbone
        self._shape = backbone.shape
        self._adapters = adapters
        self._low_ranks = LowRanks(adapters, backbone.linears)

    def encode(
        self,
        inputs: Sequence[Tensor],
        members: Sequence[int] | None = None,
        should_stop: ShouldStop = never,
    ) -> list[Memory]:
        """`inputs` has a [B, S] for each of `members`, or of all, padded on the right.

        A member with factors has [B, S, 1 + factors].
        """
        members = members or range(len(inputs))
        adapters = [self._adapters[m] for m in members]
        x = torch.cat(
            [embed(self.backbone, *pair) for pair in zip(adapters, inputs, strict=True)]
        )  # [N, D]
        inputs = [ids[..., 0] if ids.dim() == 3 else ids for ids in inputs]
        sizes = [ids.numel() for ids in inputs]
        own = list(zip(members, sizes, strict=True))
        paddings = [(ids == PAD)[:, None, None] * _MASKED for ids in inputs]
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
            for layer in range(self._shape.num_layers)
        ]
        return [
            Memory(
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
        memories: Sequence[Memory],
        cache: Cache | None = None,
        is_real: Tensor | None = None,
        should_stop: ShouldStop = never,
        depth: int | None = None,
        layout: tuple[Tensor, Tensor] | None = None,
    ) -> Decoded:
        """Reads `pieces`, [B, K, T], after those in `cache`. Only left padding needs `is_real`.

        Who wants only the first layers' attention can stop at their `depth`. A `layout` takes
        the place of what `lay_out` gives, where hypotheses continue each other.
        """
        members, (sentences, _, length) = len(memories), pieces.shape
        rows = (members, *pieces.shape)
        # A sentence's hypotheses attend together, so that nothing is copied K times.
        together = (members, sentences, pieces[0].numel())
        if isinstance(cache, FixedCache):
            visible, places, new_places = cache.visible, cache.places, cache.places[cache.slots]
        else:
            is_real = torch.ones_like(pieces, dtype=torch.bool) if is_real is None else is_real
            visible, places = layout or lay_out(is_real, cache)
            new_places = places[-together[-1] :]
        hidden = ~visible[:, None, :, None].expand(-1, -1, -1, length, -1).flatten(2, 3)
        bias = self._position_bias("decoder", new_places, places)
        bias = bias + hidden * _MASKED  # [B, H, K * T, C]

        x = self.backbone.embedding[pieces.flatten()].repeat(members, 1)  # [N, D]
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
                _attend(query[:, 0], memory.keys_values[layer][:, 0], memory.padding)
                for query, memory in zip(queries, memories, strict=True)
            ]
            read = [w @ m.keys_values[layer][:, 1] for w, m in zip(weights, memories, strict=True)]
            x = x + self._linear(f"{block}.out", _merge_heads(torch.stack(read)))

            x = x + self._feed_forward(f"decoder.{layer}.feed", x)
            states.append(x.view(*rows, -1))
            attention.append(weights)
        output = self._norm("decoder", x).view(*rows, -1)
        room = cache.room if cache else Room()
        return Decoded(output, states, attention, Cache(cached, visible, places, room=room))

    def log_probs(self, output: Tensor) -> Tensor:
        """[..., D] to [..., vocabulary]."""
        rows = output.reshape(-1, self._shape.d_model) * self._shape.d_model**-0.5
        log_probs = product(rows, self.backbone.output_layer).log_softmax(-1)
        return log_probs.view(*output.shape[:-1], -1)

    def _layers(self, should_stop: ShouldStop) -> Iterator[int]:
        for layer in range(self._shape.num_layers):
            if should_stop():
                raise Stopped
            yield layer

    def _linear(self, name: str, x: Tensor, own: Shares | None = None) -> Tensor:
        return self._low_ranks.added(name, x, product(x, self.backbone.linears[name]), own)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight = self.backbone.norms[name]
        return functional.rms_norm(x, weight.shape, weight, self._shape.layer_norm_epsilon)

    def _feed_forward(self, block: str, x: Tensor, own: Shares | None = None) -> Tensor:
        hidden = self._linear(f"{block}.in", self._norm(block, x), own).relu_()
        return self._linear(f"{block}.out", hidden, own)

    def _split_heads(self, x: Tensor, rows: Sequence[int], parts: int) -> Tensor:
        """[N, parts * H * E] to [..., parts, H, T, E], where `rows` is (..., T)."""
        return x.view(*rows, parts, self._shape.num_heads, self._shape.d_kv).movedim(-4, -2)

    def _position_bias(self, side: str, queries: Tensor, keys: Tensor) -> Tensor:
        """[H, queries, keys] for these places. The decoder's also hides the future."""
        ahead = keys - queries[:, None]
        table = self.backbone.position_biases[side]
        if side == "encoder":
            half = len(table) // 2
            return table[_bucket(ahead.abs(), half) + (ahead > 0) * half].permute(2, 0, 1)
        bias = table[_bucket(-ahead.clamp(max=0), len(table))].permute(2, 0, 1)
        return bias + (ahead > 0) * _MASKED


def _bucket(distance: Tensor, buckets: int) -> Tensor:
    """Half of the buckets hold one distance each, and the rest grow logarithmically."""
    exact = buckets // 2
    growth = (distance.clamp(min=1) / exact).log() / math.log(_MAX_DISTANCE / exact)
    far = (exact + (growth * (buckets - exact)).long()).clamp(max=buckets - 1)
    return torch.where(distance < exact, distance, far)


def _attend(queries: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
    """Attention weights. T5 does not scale its scores."""
    return (queries @ keys.transpose(-1, -2) + bias).softmax(-1)


def _merge_heads(x: Tensor) -> Tensor:
    """[..., H, T, E] to [N, H * E]."""
    return x.transpose(-2, -3).reshape(-1, x.shape[-3] * x.shape[-1])
