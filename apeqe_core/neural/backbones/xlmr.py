"""XLM-R as an `Encoder`, with an adapter on its upper layers.

Shapes: B sentences, S pieces, D width of the model, H heads.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor
from torch.nn import functional

from apeqe_core.errors import Stopped
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import Adapter
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.runtime.quantisation import Weight, as_weight, product
from apeqe_core.neural.sentence import STAND_IN, Pieces, Sentence, Tokeniser, Word
from apeqe_core.reviewer import ShouldStop, never
from apeqe_core.spans import OBJECT, Span

_START, _PAD, _END, _UNKNOWN = range(4)
_FIRST_POSITION = 2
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
    return bool(checkpoint.config.get("model_type") == "xlm-roberta")


class XlmrTokeniser:
    reads_all_scripts = True

    def __init__(self, backbone_folder: Path) -> None:
        model = (backbone_folder / "sentencepiece.bpe.model").read_bytes()
        self._processor = SentencePieceProcessor(model_proto=model)

    def encode(self, text: str) -> Pieces:
        view = re.sub("[\ud800-\udfff]", " ", text.replace(OBJECT, STAND_IN))
        found = self._processor.encode(view, out_type="offset_mapping")
        # The model's ids are one above SentencePiece's, whose 0 is the unknown piece.
        ids = tuple(piece + 1 if piece else _UNKNOWN for piece in found["ids"])
        return Pieces(view, ids, tuple(Span(*span) for span in found["offsets"]))

    def word(self, span: Span, pieces: Pieces) -> Word | None:
        if not (own := pieces.within(span)):
            return None
        return Word(span.start, span.end, own, _UNKNOWN not in pieces.ids[own.start : own.end])


class Xlmr:
    """A product takes its input standardised, and has the norm's gain in its weight.

    The gain makes a few dimensions huge, and rounding to integers would flatten the others.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        def take(*names: str) -> Tensor:
            return checkpoint.take(*(f"roberta.{name}" for name in names))

        def norm(name: str) -> _Norm:
            return _Norm(take(f"{name}.LayerNorm.weight"), take(f"{name}.LayerNorm.bias"))

        config, self.device = checkpoint.config, checkpoint.device
        self.tokeniser: Tokeniser = XlmrTokeniser(checkpoint.folder)
        self.heads, self.epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        # Only the rows in use take memory.
        self.embedding = checkpoint.mapped("roberta.embeddings.word_embeddings.weight")
        self.positions = take("embeddings.position_embeddings.weight")
        self.positions += take("embeddings.token_type_embeddings.weight")[0]
        # The lowest third of the layers, where an adapter gains little, and the others.
        self.frozen: dict[str, Weight] = {}
        self.linears: dict[str, Weight] = {}
        self.biases: dict[str, Tensor] = {}
        self.norms, layers = [norm("embeddings")], config["num_hidden_layers"]
        for layer in range(layers):
            theirs, is_adapted = f"encoder.layer.{layer}", layer >= layers // 3
            self.norms += [norm(f"{theirs}.attention.output"), norm(f"{theirs}.output")]
            for name, parts in _LINEARS.items():
                weight = take(*(f"{theirs}.{part}.weight" for part in parts))
                bias = take(*(f"{theirs}.{part}.bias" for part in parts))
                if before := {"qkv": self.norms[-3], "feed.in": self.norms[-2]}.get(name):
                    weight, bias = weight * before.gain, bias + weight @ before.shift
                home = self.linears if is_adapted else self.frozen
                learns = checkpoint.for_training and is_adapted
                home[f"{layer}.{name}"] = as_weight(weight, checkpoint.dtype, learns)
                self.biases[f"{layer}.{name}"] = bias

    def encode_pairs(
        self,
        sentences: Sequence[Sentence],
        adapter: Adapter,
        layers: Sequence[int],
        should_stop: ShouldStop = never,
    ) -> list[tuple[Tensor, Tensor]]:
        ids = [[_START, *s.source.ids, _END, _END, *s.target.ids, _END] for s in sentences]
        states = self.encode(pad(ids, self.device, _PAD), adapter, should_stop)
        chosen = torch.stack([states[layer] for layer in layers], 1)
        return [
            (own[:, 1 : len(s.source.ids) + 2], own[:, len(s.source.ids) + 3 : s.length + 4])
            for s, own in zip(sentences, chosen, strict=True)
        ]

    def encode(
        self, ids: Tensor, adapter: Adapter, should_stop: ShouldStop = never
    ) -> list[Tensor]:
        """Each layer's standardised states, [B, S, D]. `ids` is padded on the right."""
        places = torch.arange(ids.shape[1], device=self.device) + _FIRST_POSITION
        x = self.embedding[ids.cpu()].to(self.device)
        x = self._standardise(x + self.positions[places.clamp(max=len(self.positions) - 1)])
        x = x.flatten(0, 1)
        is_real = (ids != _PAD)[:, None, None]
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

    def _linear(self, name: str, x: Tensor, adapter: Adapter) -> Tensor:
        if name in self.frozen:
            return product(x, self.frozen[name]).add_(self.biases[name])
        shared = product(x, self.linears[name]).add_(self.biases[name])
        low = functional.linear(x, adapter.down[name])
        return shared.addmm_(low, adapter.up[name].T.contiguous())

    def _add(self, change: Tensor, x: Tensor, norm: int) -> Tensor:
        gain, shift = self.norms[norm].gain, self.norms[norm].shift
        return self._standardise(change.addcmul_(x, gain).add_(shift))

    def _standardise(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], eps=self.epsilon)
