"""BERT and XLM-R as an `Encoder`, which can have an adapter on its upper layers.

Shapes: B sentences, S pieces, D width of the model, H heads.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.errors import Stopped
from apeqe_core.neural.backbones.bert_tokenisers import SentencePieces, WordPieces
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import Adapter
from apeqe_core.neural.backbones.protocols import EncoderTokeniser
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.runtime.quantisation import product
from apeqe_core.neural.sentence import Pieces, Sentence
from apeqe_core.reviewer import ShouldStop, never

_VARIANTS = {"bert": ("", 0), "xlm-roberta": ("roberta.", 2)}
"""What the names of their weights begin with, and their first position."""
_ROWS_AT_ONCE = 2048
_AFTER_NORM = "qkv", "feed.in"
_LINEARS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "out": ("attention.output.dense",),
    "feed.in": ("intermediate.dense",),
    "feed.out": ("output.dense",),
}


@dataclass(frozen=True)
class _Norm:
    """What a layer norm does after it has standardised."""

    gain: Tensor
    shift: Tensor


def is_supported(checkpoint: Checkpoint) -> bool:
    return checkpoint.config.get("model_type") in _VARIANTS


class Bert:
    """A product takes its input standardised, and has the norm's gain in its weight.

    The gain makes a few dimensions huge, and rounding to integers would flatten the others.
    """

    def __init__(self, checkpoint: Checkpoint, depth: int | None = None) -> None:
        """Only the lowest `depth` layers are loaded, if it is given."""
        prefix, first_position = _VARIANTS[checkpoint.config["model_type"]]

        def take(*names: str) -> Tensor:
            return checkpoint.take(*(f"{prefix}{name}" for name in names))

        def norm(name: str) -> _Norm:
            return _Norm(take(f"{name}.LayerNorm.weight"), take(f"{name}.LayerNorm.bias"))

        config, self.device = checkpoint.config, checkpoint.device
        has_word_pieces = (checkpoint.folder / WordPieces.FILE).exists()
        self._marks = (WordPieces if has_word_pieces else SentencePieces)(checkpoint.folder)
        self.tokeniser: EncoderTokeniser = self._marks
        self.heads, self.epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        # Only the rows in use take memory.
        self._map_table = partial(checkpoint.mapped, f"{prefix}embeddings.word_embeddings.weight")
        self.embedding = self._map_table()
        self.positions = take("embeddings.position_embeddings.weight")[first_position:]
        self.positions += take("embeddings.token_type_embeddings.weight")[0]
        layers = config["num_hidden_layers"]
        blocks = [f"encoder.layer.{layer}" for layer in range(depth or layers)]
        self.norms = [norm("embeddings")]
        self.norms += [norm(f"{one}.{n}") for one in blocks for n in ("attention.output", "output")]

        def read() -> Iterator[tuple[str, Tensor]]:
            for (layer, theirs), (name, parts) in itertools.product(
                enumerate(blocks), _LINEARS.items()
            ):
                weight = take(*(f"{theirs}.{part}.weight" for part in parts))
                bias = take(*(f"{theirs}.{part}.bias" for part in parts))
                if name in _AFTER_NORM:
                    before = self.norms[2 * layer + _AFTER_NORM.index(name)]
                    weight, bias = weight * before.gain, bias + weight @ before.shift
                yield from ((f"{layer}.{name}", weight), (f"{layer}.{name}.bias", bias))

        self._weights, self._biases = checkpoint.converted(f"{len(blocks)}-layers", read)
        # An adapter leaves out the lowest third of the layers, where it gains little.
        self.linears = {
            n: w for n, w in self._weights.items() if int(n.split(".")[0]) >= layers // 3
        }

    def table_rows(self, pieces: Sequence[int]) -> Tensor:
        """Many are read through mappings of their own, or the table would stay resident."""
        parts = torch.tensor(pieces).split(_ROWS_AT_ONCE)
        rows = [(self._map_table() if parts[1:] else self.embedding)[part] for part in parts]
        return self._standardise(torch.cat(rows).float())

    def encode_pairs(
        self,
        sentences: Sequence[Sentence],
        adapter: Adapter,
        layers: Sequence[int],
        should_stop: ShouldStop = never,
    ) -> list[tuple[Tensor, Tensor]]:
        start, end = self._marks.start, self._marks.end
        ids = [[start, *s.source.ids, end, end, *s.target.ids, end] for s in sentences]
        states = self.encode(pad(ids, self.device, self._marks.pad), adapter, should_stop)
        chosen = torch.stack([states[layer] for layer in layers], 1)
        return [
            (own[:, 1 : len(s.source.ids) + 2], own[:, len(s.source.ids) + 3 : s.length + 4])
            for s, own in zip(sentences, chosen, strict=True)
        ]

    def encode_texts(
        self, texts: Sequence[Pieces], layers: Sequence[int], should_stop: ShouldStop = never
    ) -> list[Tensor]:
        rows = [[self._marks.start, *text.ids, self._marks.end] for text in texts]
        ids = pad(rows, self.device, self._marks.pad)
        table = self._standardise(self.embedding[ids.cpu()].to(self.device))
        states = [table, *self.encode(ids, None, should_stop)]
        chosen = torch.stack([states[layer] for layer in layers], 1)
        return [own[:, 1 : len(row)] for row, own in zip(rows, chosen, strict=True)]

    def encode(
        self, ids: Tensor, adapter: Adapter | None, should_stop: ShouldStop = never
    ) -> list[Tensor]:
        """Each layer's standardised states, [B, S, D]. `ids` is padded on the right."""
        places = torch.arange(ids.shape[1], device=self.device)
        x = self.embedding[ids.cpu()].to(self.device)
        x = self._standardise(x + self.positions[places.clamp(max=len(self.positions) - 1)])
        x = x.flatten(0, 1)
        is_real = (ids != self._marks.pad)[:, None, None]
        states = []
        for layer in range(len(self.norms) // 2):
            if should_stop():
                raise Stopped
            qkv = self._linear(f"{layer}.qkv", x, adapter).view(*ids.shape, 3, self.heads, -1)
            queries, keys, values = qkv.permute(2, 0, 3, 1, 4)
            mixed = functional.scaled_dot_product_attention(queries, keys, values, is_real)
            mixed = mixed.transpose(1, 2).reshape(x.shape)
            x = self._add(self._linear(f"{layer}.out", mixed, adapter), x, 2 * layer)
            hidden = functional.gelu(self._linear(f"{layer}.feed.in", x, adapter))
            x = self._add(self._linear(f"{layer}.feed.out", hidden, adapter), x, 2 * layer + 1)
            states.append(x.view(*ids.shape, -1))
        return states

    def _linear(self, name: str, x: Tensor, adapter: Adapter | None) -> Tensor:
        shared = product(x, self._weights[name]).add_(self._biases[f"{name}.bias"])
        if adapter is None or name not in self.linears:
            return shared
        low = functional.linear(x, adapter.down[name])
        return shared.addmm_(low, adapter.up[name].T.contiguous())

    def _add(self, change: Tensor, x: Tensor, norm: int) -> Tensor:
        gain, shift = self.norms[norm].gain, self.norms[norm].shift
        return self._standardise(change.addcmul_(x, gain).add_(shift))

    def _standardise(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], eps=self.epsilon)
