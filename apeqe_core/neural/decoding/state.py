"""Partly written outputs of an ensemble. Shapes are named in `decoder`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import torch
from torch import Tensor

from apeqe_core.neural.decoding.cache import EncoderOutput, KeyValueCache
from apeqe_core.neural.decoding.decoder import Decoder, SpecialPieces
from apeqe_core.neural.decoding.shortlist import BatchVocabulary, Shortlist
from apeqe_core.neural.decoding.trie import Trie, as_tries
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.reviewer import ShouldStop, never

_SCORED_PIECES = 128
"""In one pass. They attend together, so more would cost more for each."""


@dataclass(eq=False)
class DecoderEnsemble:
    """Members that write one output together, by a weighted sum of their log-probabilities."""

    decoder: Decoder
    weights: Tensor  # [M]
    special: SpecialPieces
    shortlist: Shortlist | None

    def start(
        self, encodings: Sequence[EncoderOutput], prefixes: Sequence[Sequence[int]]
    ) -> "DecoderState":
        """One hypothesis for each sentence of `memories`, which has written its prefix."""
        # Positions are relative, so padding on the left changes nothing.
        device, start, filler = self.weights.device, self.special.start, self.special.pad
        pieces = pad([[*prefix[::-1], start] for prefix in prefixes], device, filler).flip(1)[
            :, None
        ]
        is_real = pad([[1] * (len(prefix) + 1) for prefix in prefixes], device, 0).flip(1)[:, None]
        decoded = self.decoder.decode(pieces, encodings, is_real=is_real.bool())
        choice = self.shortlist.for_inputs(encodings, filler) if self.shortlist else None
        return DecoderState(self, encodings, decoded.cache, decoded.output[:, :, :, -1], choice)


@dataclass(frozen=True)
class DecoderState:
    """K partly written hypotheses for each of B sentences. It never changes, so it can fork."""

    ensemble: DecoderEnsemble
    encodings: Sequence[EncoderOutput]
    cache: KeyValueCache
    output: Tensor  # [M, B, K, D], which predicts the next piece
    choice: BatchVocabulary | None = None
    """The pieces that a search may write, if not all."""

    @cached_property
    def _log_probs(self) -> Tensor:
        return (self.choice or self.ensemble.decoder.output_layer).log_probs(self.output)

    def next_scores(self) -> Tensor:
        """[B, K, vocabulary]."""
        scores: Tensor = torch.tensordot(self.ensemble.weights, self._log_probs, 1)
        return self.choice.widen(scores) if self.choice else scores

    def itemise(self, pieces: Tensor) -> Tensor:
        """[B, K, n] to [B, K, n, M]: each member's log-probability of these next pieces."""
        columns = self.choice.columns[pieces] if self.choice else pieces
        return self._log_probs.gather(3, columns.expand(len(self.output), -1, -1, -1)).movedim(0, 3)

    def select(self, sentences: Tensor, hypotheses: Tensor) -> "DecoderState":
        """Keeps `hypotheses`, [B', K'], of `sentences`, [B']. Either may repeat."""
        is_same = sentences.tolist() == list(range(self.output.shape[1]))
        encodings = self.encodings if is_same else [one.select(sentences) for one in self.encodings]
        cache = self.cache.select(sentences, hypotheses)
        output = self.output[:, sentences[:, None], hypotheses]
        choice = self.choice.select(sentences) if self.choice else None
        return DecoderState(self.ensemble, encodings, cache, output, choice)

    def advance(self, pieces: Tensor) -> "DecoderState":
        """Appends `pieces`, [B, K]."""
        decoded = self.ensemble.decoder.decode(pieces[..., None], self.encodings, self.cache)
        return replace(self, cache=decoded.cache, output=decoded.output[:, :, :, -1])

    def score(
        self, row: int, continuations: Sequence[Sequence[int]], should_stop: ShouldStop = never
    ) -> Tensor:
        """[continuations, M], on the CPU: the members' log-probabilities, in sentence `row`."""
        by_piece = self.score_pieces(row, continuations, should_stop)
        return torch.stack([scores.sum(0) for scores in by_piece])

    def score_pieces(
        self, row: int, continuations: Sequence[Sequence[int]], should_stop: ShouldStop = never
    ) -> list[Tensor]:
        """The same for each piece: [pieces, M] for each continuation.

        A continuation need not keep to the shortlist: its pieces join that.
        """
        device, filler = self.output.device, self.ensemble.special.pad
        rows = torch.tensor([row], device=device)
        state = self.select(rows, rows.new_zeros(1, 1))
        if shortlist := self.ensemble.shortlist:
            written = pad(continuations, device, filler).view(1, -1)
            choice = shortlist.for_inputs(state.encodings, filler, written)
            state = replace(state, choice=choice)
        scores = [torch.zeros(0, len(self.encodings))] * len(continuations)
        for trie in as_tries(continuations, _SCORED_PIECES):
            own = [continuations[index] for index in trie.paths]
            parts = state._score(trie, own, should_stop).cpu().split([len(one) for one in own])
            for index, part in zip(trie.paths, parts, strict=True):
                scores[index] = part
        return scores

    def _score(
        self, trie: Trie, continuations: Sequence[Sequence[int]], should_stop: ShouldStop
    ) -> Tensor:
        """[all their pieces, M], after the only hypothesis of the only sentence."""
        decoder, outputs = self.ensemble.decoder, self.output  # [M, 1, nodes, D]
        as_tensor = partial(torch.tensor, device=outputs.device)
        if trie.pieces:
            read, layout = as_tensor(trie.pieces).view(1, -1, 1), trie.lay_out(self.cache)
            decoded = decoder.decode(
                read, self.encodings, self.cache, should_stop=should_stop, layout=layout
            )
            outputs = torch.cat([outputs, decoded.output[:, :, :, 0]], 2)
        nodes = as_tensor([node for path in trie.paths.values() for node in path])
        pieces = as_tensor([piece for own in continuations for piece in own])
        columns = self.choice.columns[pieces] if self.choice else pieces
        log_probs = (self.choice or decoder.output_layer).log_probs
        return torch.stack([log_probs(output)[0, nodes, columns] for output in outputs], 1)
