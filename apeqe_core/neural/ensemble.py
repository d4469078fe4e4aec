"""Members that write one output together, by a weighted sum of their log-probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from apeqe_core.models.manifest import MemberInput
from apeqe_core.neural.adapter import Adapter
from apeqe_core.neural.backbone import Backbone
from apeqe_core.neural.batching import batches_by_length, pad
from apeqe_core.neural.caches import Cache, Memory
from apeqe_core.neural.inputs import Sentence, member_input
from apeqe_core.neural.stack import Stack
from apeqe_core.neural.tokeniser import PAD, Tokeniser
from apeqe_core.reviewer import ShouldStop, never

_SCORED_PIECES = 160
"""In one pass. They attend together, so more would cost more for each."""


@dataclass(frozen=True)
class Member:
    input: MemberInput
    adapter: Adapter
    weight: float = 1.0


class Ensemble:
    def __init__(self, backbone: Backbone, tokeniser: Tokeniser, members: Sequence[Member]) -> None:
        self.backbone = backbone
        self.tokeniser = tokeniser
        self.members = members
        self.stack = Stack(backbone, [member.adapter for member in members])
        self.weights = torch.tensor([member.weight for member in members], device=backbone.device)
        self._last: dict[int, tuple[list[list[int]], Memory]] = {}

    def encode(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop = never
    ) -> list[Memory]:
        """A member whose input is the same as last time is not run again.

        While a target is typed, that holds for all that read the source alone.
        """
        inputs = [
            [member_input(member.input, sentence, self.tokeniser) for sentence in sentences]
            for member in self.members
        ]
        known = {m: last for m, last in self._last.items() if last[0] == inputs[m]}
        if stale := [m for m in range(len(inputs)) if m not in known]:
            padded = [pad(inputs[m], self.backbone.device) for m in stale]
            fresh = self.stack.encode(padded, stale, should_stop)
            known |= {m: (inputs[m], memory) for m, memory in zip(stale, fresh, strict=True)}
        self._last = known
        return [known[m][1] for m in range(len(inputs))]

    def start(self, memories: Sequence[Memory], prefixes: Sequence[Sequence[int]]) -> "Decoding":
        """One hypothesis for each sentence of `memories`, which has written its prefix."""
        # Positions are relative, so padding on the left changes nothing.
        device = self.backbone.device
        pieces = pad([[*prefix[::-1], PAD] for prefix in prefixes], device).flip(1)[:, None]
        is_real = pad([[1] * (len(prefix) + 1) for prefix in prefixes], device).flip(1)[:, None]
        decoded = self.stack.decode(pieces, memories, is_real=is_real.bool())
        return Decoding(self, memories, decoded.cache, decoded.output[:, :, :, -1])


@dataclass(frozen=True)
class Decoding:
    """K partly written hypotheses for each of B sentences. It never changes, so it can fork."""

    ensemble: Ensemble
    memories: Sequence[Memory]
    cache: Cache
    output: Tensor  # [M, B, K, D], which predicts the next piece

    def next_scores(self) -> Tensor:
        """[B, K, vocabulary]."""
        log_probs = self.ensemble.stack.log_probs(self.output)
        scores: Tensor = torch.tensordot(self.ensemble.weights, log_probs, 1)
        return scores

    def select(self, sentences: Tensor, hypotheses: Tensor) -> "Decoding":
        """Keeps `hypotheses`, [B', K'], of `sentences`, [B']. Either may repeat."""
        memories = [memory.select(sentences) for memory in self.memories]
        cache = self.cache.select(sentences, hypotheses)
        output = self.output[:, sentences[:, None], hypotheses]
        return Decoding(self.ensemble, memories, cache, output)

    def advance(self, pieces: Tensor) -> "Decoding":
        """Appends `pieces`, [B, K]."""
        decoded = self.ensemble.stack.decode(pieces[..., None], self.memories, self.cache)
        return replace(self, cache=decoded.cache, output=decoded.output[:, :, :, -1])

    def score(
        self, row: int, continuations: Sequence[Sequence[int]], should_stop: ShouldStop = never
    ) -> Tensor:
        """[continuations, M], on the CPU: the members' log-probabilities, in sentence `row`."""
        scores = torch.zeros(len(continuations), len(self.memories))
        for batch in batches_by_length([len(one) for one in continuations], _SCORED_PIECES):
            chosen = [continuations[index] for index in batch]
            scores[batch] = self._score(row, chosen, should_stop).cpu()
        return scores

    def _score(
        self, row: int, continuations: Sequence[Sequence[int]], should_stop: ShouldStop
    ) -> Tensor:
        stack = self.ensemble.stack
        pieces = pad(continuations, self.output.device)  # [K, T]
        state = self.select(pieces.new_tensor([row]), pieces.new_zeros(1, len(pieces)))
        decoded = stack.decode(pieces[None], state.memories, state.cache, should_stop=should_stop)
        later = decoded.output[:, 0, :, :-1]
        outputs = torch.cat([state.output[:, 0, :, None], later], 2)  # [M, K, T, D]
        is_real = pieces != PAD
        scores = outputs.new_zeros(outputs.shape[:-1])
        for member, output in enumerate(outputs):
            log_probs = stack.log_probs(output[is_real])
            scores[member, is_real] = log_probs.gather(1, pieces[is_real][:, None])[:, 0]
        return scores.sum(-1).T
