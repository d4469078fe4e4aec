"""A bare T5 as a `Scorer`. Shapes are named in `decoding.decoder`."""

from collections.abc import Iterator, Sequence
from threading import Lock

import torch
from cachetools import LRUCache

from apeqe_core.neural.backbones.lora import new_adapter
from apeqe_core.neural.backbones.protocols import (
    ForcedDecoding,
    OutputTokeniser,
    Translator,
    aligning_layers,
)
from apeqe_core.neural.decoding.cache import EncoderOutput
from apeqe_core.neural.decoding.tree import CachedPrefixTree, PrefixTree
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.sentence import Pieces, Tokeniser
from apeqe_core.reviewer import ShouldStop, never

_KEPT_INPUTS = 4
"""Each takes some megabytes. The one that is being typed at must outlast a few others."""


class T5Scorer:
    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        self._stack = translator.stack([new_adapter(translator, 0)])
        self.input_tokeniser: Tokeniser = translator.tokeniser
        self.output_tokeniser: OutputTokeniser = translator.tokeniser
        self.output_embedding = translator.embedding
        self._kept: LRUCache[tuple[int, ...], EncoderOutput] = LRUCache(_KEPT_INPUTS)
        self._lock = Lock()

    def force(
        self, pairs: Sequence[tuple[Pieces, Pieces]], should_stop: ShouldStop = never
    ) -> Iterator[ForcedDecoding]:
        marks, device = self._translator.tokeniser, self._translator.device
        encoding = self._encode([given.ids for given, _ in pairs], should_stop)
        pieces = pad([[marks.start, *output.ids] for _, output in pairs], device, marks.pad)
        decoded = self._stack.decode(pieces[:, None], [encoding], should_stop=should_stop)
        layers = aligning_layers(self._stack.shape.layers)
        attention = torch.stack([decoded.attention[n][0].mean(1) for n in layers]).mean(0)
        first = len(marks.prompt)
        for row, (given, output) in enumerate(pairs):
            states = decoded.output[0, row, 0, : len(output.ids) + 1]
            yield ForcedDecoding(
                torch.tensor([*output.ids, marks.end], device=device),
                self._stack.output_layer.log_probs(states),
                attention[row, : len(states), first : first + len(given.ids)],
                states,
            )

    def prefix_tree(self, given: Pieces, should_stop: ShouldStop = never) -> PrefixTree:
        encoding, start = self._encode([given.ids], should_stop), self._translator.tokeniser.start
        return CachedPrefixTree(self._stack, [encoding], start, should_stop)

    def _encode(self, inputs: Sequence[tuple[int, ...]], should_stop: ShouldStop) -> EncoderOutput:
        """Equal inputs are read once."""
        marks, device = self._translator.tokeniser, self._translator.device
        distinct = list(dict.fromkeys(inputs))
        with self._lock:
            encoding = self._kept.get(distinct[0]) if len(distinct) == 1 else None
        if encoding is None:
            ids = pad([[*marks.prompt, *own, marks.end] for own in distinct], device, marks.pad)
            [encoding] = self._stack.encode([ids], should_stop=should_stop)
            if len(distinct) == 1:
                with self._lock:
                    self._kept[distinct[0]] = encoding
        return encoding.select(torch.tensor(list(map(distinct.index, inputs)), device=device))
