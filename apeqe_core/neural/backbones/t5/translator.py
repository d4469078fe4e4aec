"""T5's sizes and weights, under our own names."""

from collections.abc import Sequence

import torch
from torch import Tensor

from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import Adapter
from apeqe_core.neural.backbones.protocols import Stack, TranslatorTokeniser
from apeqe_core.neural.backbones.t5.stack import T5Stack, T5Weights
from apeqe_core.neural.backbones.t5.tokeniser import T5Tokeniser
from apeqe_core.neural.decoding.decoder import OutputLayer, Shape
from apeqe_core.neural.runtime.quantisation import as_weight, has_instructions


def is_supported(checkpoint: Checkpoint) -> bool:
    """Later versions of T5 have a gated feed-forward layer."""
    config = checkpoint.config
    return config.get("model_type") == "t5" and config.get("feed_forward_proj") in ("relu", None)


class T5(T5Weights):
    def __init__(self, checkpoint: Checkpoint, source_lang: str, target_lang: str) -> None:
        def take(*names: str) -> Tensor:
            return checkpoint.take(*(f"{name}.weight" for name in names))

        config, dtype, for_training = checkpoint.config, checkpoint.dtype, checkpoint.for_training
        shape = Shape(*(config[key] for key in ("d_model", "d_kv", "num_heads", "num_layers")))
        linears, norms, biases = {}, {}, {}
        for side, blocks in _BLOCKS.items():
            norms[side] = take(f"{side}.final_layer_norm")
            biases[side] = take(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias")
            for layer in range(shape.layers):
                for index, block in enumerate(blocks):
                    ours, theirs = f"{side}.{layer}.{block}", f"{side}.block.{layer}.layer.{index}"
                    norms[ours] = take(f"{theirs}.layer_norm")
                    for name, parts in _LINEARS[block].items():
                        weight = take(*(f"{theirs}.{part}" for part in parts))
                        linears[f"{ours}.{name}"] = as_weight(weight, dtype, for_training)
        # Most of a softmax's gradient is too small for integers.
        if for_training and dtype is torch.int8:
            dtype = torch.bfloat16 if has_instructions("avx512_bf16") else torch.float32
        embedding = take("shared")
        output_layer = OutputLayer(embedding, shape.width**-0.5, dtype)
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
