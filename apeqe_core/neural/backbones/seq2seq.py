"""A translator that transformers runs, as a `Scorer`. Shapes are named in `decoding.decoder`."""

from collections.abc import Iterator, Sequence
from threading import Lock
from typing import Any

import torch
from cachetools import LRUCache
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from apeqe_core.errors import Stopped
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.protocols import ForcedDecoding, OutputTokeniser, aligning_layers
from apeqe_core.neural.decoding.tree import Prefix, PrefixTree
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.runtime.quantisation import as_weight, product
from apeqe_core.neural.sentence import Pieces, Tokeniser
from apeqe_core.reviewer import ShouldStop, never

_ARCHITECTURES = {"marian": "MarianMTModel", "t5": "T5ForConditionalGeneration"}
"""Named here, so that a downloaded configuration cannot choose the code that is run."""
_KEPT_INPUTS = 64
_NEVER = -1e4
"""A logit that leaves no probability, and yet a finite logarithm."""


class Seq2SeqScorer:
    def __init__(
        self,
        checkpoint: Checkpoint,
        reads: Tokeniser,
        writes: OutputTokeniser,
        prompt: Sequence[int],
    ) -> None:
        self.input_tokeniser, self.output_tokeniser = reads, writes
        self._network = _load(checkpoint)
        self.output_embedding: Tensor = self._network.get_output_embeddings().weight.data
        if checkpoint.dtype is torch.int8:
            _quantise(self._network)
        self._prompt, self._device = tuple(prompt), checkpoint.device
        self._kept: LRUCache[tuple[int, ...], Tensor] = LRUCache(_KEPT_INPUTS)
        self._lock = Lock()

    @torch.no_grad()
    def force(
        self, pairs: Sequence[tuple[Pieces, Pieces]], should_stop: ShouldStop = never
    ) -> Iterator[ForcedDecoding]:
        config, device = self._network.config, self._device
        encodings = self._encode([given.ids for given, _ in pairs])
        if should_stop():
            raise Stopped
        shifted = [[config.decoder_start_token_id, *output.ids] for _, output in pairs]
        decoded = self._network(
            encoder_outputs=(pad_sequence(encodings, batch_first=True),),
            attention_mask=self._mask(encodings),
            decoder_input_ids=pad(shifted, device, config.pad_token_id),
            use_cache=False,
            output_attentions=True,
            output_hidden_states=True,
        )
        layers = aligning_layers(len(decoded.cross_attentions))
        attention = torch.stack([decoded.cross_attentions[n].mean(1) for n in layers]).mean(0)
        # Marian has no pad piece. The conversion adds one, whose logit of 0 can be the highest.
        decoded.logits[..., config.pad_token_id] = _NEVER
        first = len(self._prompt)
        for row, (given, output) in enumerate(pairs):
            length = len(output.ids) + 1
            yield ForcedDecoding(
                torch.tensor([*output.ids, config.eos_token_id], device=device),
                decoded.logits[row, :length].log_softmax(1),
                attention[row, :length, first : first + len(given.ids)],
                decoded.decoder_hidden_states[-1][row, :length],
            )

    def prefix_tree(self, given: Pieces, should_stop: ShouldStop = never) -> PrefixTree:
        return _PlainPrefixTree(self._network, self._encode([given.ids])[0], should_stop)

    def _encode(self, inputs: Sequence[tuple[int, ...]]) -> list[Tensor]:
        """An [S, D] for each. A source is not read again while its target is typed."""
        config = self._network.config
        with self._lock:
            known = {own: self._kept[own] for own in inputs if own in self._kept}
        if new := [own for own in dict.fromkeys(inputs) if own not in known]:
            rows = [[*self._prompt, *own, config.eos_token_id] for own in new]
            states = self._network.get_encoder()(
                pad(rows, self._device, config.pad_token_id), attention_mask=self._mask(rows)
            ).last_hidden_state
            known |= {own: states[n, : len(rows[n])].clone() for n, own in enumerate(new)}
            with self._lock:
                self._kept.update(known)
        return [known[own] for own in inputs]

    def _mask(self, rows: Sequence[Sequence[int] | Tensor]) -> Tensor:
        return pad([[1] * len(row) for row in rows], self._device, 0)


class _PlainPrefixTree:
    """The library's cache cannot branch, so a new prefix is read from its start."""

    def __init__(self, network: Any, encoding: Tensor, should_stop: ShouldStop) -> None:
        self._network, self._encoding, self._should_stop = network, encoding, should_stop
        self._outputs: dict[Prefix, Tensor] = {}

    @torch.no_grad()
    def prepare(self, prefixes: Sequence[Prefix]) -> None:
        new = set(prefixes) - self._outputs.keys()
        if not (longest := sorted(new - {one[:-1] for one in new if one})):
            return
        if self._should_stop():
            raise Stopped
        config = self._network.config
        rows = [[config.decoder_start_token_id, *one] for one in longest]
        states = self._network.get_decoder()(
            pad(rows, self._encoding.device, config.pad_token_id),
            encoder_hidden_states=self._encoding.expand(len(rows), -1, -1),
            use_cache=False,
        ).last_hidden_state
        for prefix, own in zip(longest, states, strict=True):
            self._outputs |= {prefix[:n]: own[n] for n in range(len(prefix) + 1)}

    @torch.no_grad()
    def log_probs(self, prefixes: Sequence[Prefix]) -> Tensor:
        self.prepare(prefixes)
        network, outputs = self._network, torch.stack([self._outputs[one] for one in prefixes])
        if getattr(network.config, "scale_decoder_outputs", False):
            outputs = outputs * network.config.d_model**-0.5
        logits: Tensor = network.get_output_embeddings()(outputs)
        logits += getattr(network, "final_logits_bias", 0)
        logits[:, network.config.pad_token_id] = _NEVER
        return logits.log_softmax(1)[None]


def _load(checkpoint: Checkpoint) -> Any:
    import transformers  # takes seconds, which the translators of our own need not pay

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    architecture = getattr(transformers, _ARCHITECTURES[checkpoint.config["model_type"]])
    # Other keys could name kernels to fetch, or further files to read.
    known = {*architecture.config_class().to_dict(), "decoder_start_token_id"}
    settings = {k: v for k, v in checkpoint.config.items() if k in known and not k.startswith("_")}
    try:
        network, report = architecture.from_pretrained(
            checkpoint.folder,
            config=architecture.config_class(**settings),
            local_files_only=True,
            weights_only=True,
            attn_implementation="eager",  # the others do not give their attention
            dtype=torch.float32,
            output_loading_info=True,
        )
    except Exception as error:  # it has a kind for each way in which a file can be unsound
        cause = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise ValueError(f"transformers cannot load the translator: {cause}") from error
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"the translator's weights lack {missing[0]}")
    return network.requires_grad_(False).to(checkpoint.device)


class _QuantisedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = as_weight(linear.weight.data, torch.int8)
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        y = product(x.flatten(0, -2), self.weight).unflatten(0, x.shape[:-1])
        result: Tensor = y if self.bias is None else y.add_(self.bias)
        return result


def _quantise(network: nn.Module) -> None:
    for parent in [module for module in network.modules() if not isinstance(module, nn.Linear)]:
        for name, child in list(parent.named_children()):
            if isinstance(child, nn.Linear):
                setattr(parent, name, _QuantisedLinear(child))
