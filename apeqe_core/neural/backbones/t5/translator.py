"""T5's sizes and weights, under our own names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import torch
from torch import Tensor

from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import Adapter
from apeqe_core.neural.backbones.protocols import Stack, TranslatorTokeniser
from apeqe_core.neural.backbones.t5.stack import T5Stack, T5Weights
from apeqe_core.neural.backbones.t5.tokeniser import T5Tokeniser
from apeqe_core.neural.decoding.decoder import OutputLayer, Shape
from apeqe_core.neural.runtime.quantisation import has_instructions


def is_supported(checkpoint: Checkpoint) -> bool:
    """Later versions of T5 have a gated feed-forward layer."""
    config = checkpoint.config
    return config.get("model_type") == "t5" and config.get("feed_forward_proj") in ("relu", None)


class T5(T5Weights):
    def __init__(self, checkpoint: Checkpoint, source_lang: str, target_lang: str) -> None:
        def take(*names: str) -> Tensor:
            return checkpoint.take(*(f"{name}.weight" for name in names))

        config = checkpoint.config
        shape = Shape(*(config[key] for key in ("d_model", "d_kv", "num_heads", "num_layers")))

        def read_layers() -> Iterator[tuple[str, Tensor]]:
            for side, blocks in _BLOCKS.items():
                yield side, take(f"{side}.final_layer_norm")
                for layer, (index, block) in product(range(shape.layers), enumerate(blocks)):
                    ours, theirs = f"{side}.{layer}.{block}", f"{side}.block.{layer}.layer.{index}"
                    yield ours, take(f"{theirs}.layer_norm")
                    for name, parts in _LINEARS[block].items():
                        yield f"{ours}.{name}", take(*(f"{theirs}.{part}" for part in parts))

        linears, norms = checkpoint.converted("layers", read_layers)
        first = "block.0.layer.0.SelfAttention.relative_attention_bias"
        biases = {side: take(f"{side}.{first}") for side in _BLOCKS}
        embedding = checkpoint.mapped("shared.weight").float().to(checkpoint.device)
        # A softmax ignores what all logits share, and smaller logits lose less to rounding.
        centre = embedding.mean(0)
        for_output = replace(checkpoint, for_training=False)
        # Most of a softmax's gradient is too small for integers.
        if checkpoint.for_training and checkpoint.dtype is torch.int8:
            dtype = torch.bfloat16 if has_instructions("avx512_bf16") else torch.float32
            for_output = replace(for_output, dtype=dtype)
        weights, _ = for_output.converted("output", lambda: [("output", embedding - centre)])
        output_layer = OutputLayer(
            embedding, centre, weights["output"], shape.width**-0.5, for_output.dtype
        )
        epsilon = config["layer_norm_epsilon"]
        super().__init__(shape, embedding, output_layer, linears, norms, epsilon, biases)
        self.device = checkpoint.device
        self.tokeniser: TranslatorTokeniser = T5Tokeniser(
            checkpoint.folder, source_lang, target_lang
        )

    def stack(self, adapters: Sequence[Adapter]) -> Stack:
        return T5Stack(self, adapters)


_BLOCKS = {"encoder": ("self", "feed"), "decoder": ("self", "cross", "feed")}
_LINEARS: dict[str, dict[str, tuple[str, ...]]] = {
    "self": {
        "qkv": ("SelfAttention.q", "SelfAttention.k", "SelfAttention.v"),
        "out": ("SelfAttention.o",),
    },
    "cross": {
        "q": ("EncDecAttention.q",),
        "kv": ("EncDecAttention.k", "EncDecAttention.v"),
        "out": ("EncDecAttention.o",),
    },
    "feed": {"in": ("DenseReluDense.wi",), "out": ("DenseReluDense.wo",)},
}
