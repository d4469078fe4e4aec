"""Members that write one output together, by a weighted sum of their log-probabilities."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import torch
from torch import Tensor

from apeqe_core.models.manifest import MemberInput
from apeqe_core.neural.adapter import Adapter
from apeqe_core.neural.backbone import Backbone
from apeqe_core.neural.batching import pad, pad_columns
from apeqe_core.neural.caches import Cache, Memory
from apeqe_core.neural.factors import Factoriser
from apeqe_core.neural.inputs import Sentence, member_input
from apeqe_core.neural.shortlist import Choice, Shortlist
from apeqe_core.neural.stack import Stack
from apeqe_core.neural.tokeniser import PAD, Tokeniser
from apeqe_core.neural.trie import Trie, as_tries
from apeqe_core.reviewer import Passage, ShouldStop, never

_REMEMBERED_PASSAGES = 200
_SCORED_PIECES = 128
"""In one pass. They attend together, so more would cost more for each."""


@dataclass(frozen=True)
class Member:
    input: MemberInput
    adapter: Adapter
    weight: float = 1.0
    factoriser: Factoriser | None = None

    def columns(
        self, sentences: Sequence[Sentence], tokeniser: Tokeniser, should_stop: ShouldStop = never
    ) -> list[list[list[int]]]:
        """For each sentence, the pieces that it reads and then each of their factors."""
        pieces = [member_input(self.input, sentence, tokeniser) for sentence in sentences]
        if self.factoriser is None:
            return [[own] for own in pieces]
        factors = self.factoriser(sentences, should_stop)
        return [[own, *rest] for own, rest in zip(pieces, factors, strict=True)]


class Ensemble:
    def __init__(
        self,
        backbone: Backbone,
        tokeniser: Tokeniser,
        members: Sequence[Member],
        shortlist: Shortlist | None = None,
    ) -> None:
        self.shortlist = shortlist
        self.backbone = backbone
        self.tokeniser = tokeniser
        self.members = members
        self.stack = Stack(backbone, [member.adapter for member in members])
        self.weights = torch.tensor([member.weight for member in members], device=backbone.device)
        self._last: dict[int, tuple[list[object], Memory]] = {}
        self._typed: dict[int, tuple[list[object], Memory]] = {}
        self._lone: deque[Passage] = deque(maxlen=_REMEMBERED_PASSAGES)

    def narrowed(self, others: Sequence[Member]) -> "Ensemble":
        """Those of its members that are among `others`, to stand in for all at a part of the cost.

        The weights of the rest go to the last one that reads the MT.
        """
        kept = [m for m in self.members if any(m.adapter is other.adapter for other in others)]
        heirs = [n for n, member in enumerate(kept) if member.input is not MemberInput.SRC]
        if not heirs or len(kept) == len(self.members):
            return self
        rest = sum(m.weight for m in self.members) - sum(m.weight for m in kept)
        kept[heirs[-1]] = replace(kept[heirs[-1]], weight=kept[heirs[-1]].weight + rest)
        return Ensemble(self.backbone, self.tokeniser, kept, self.shortlist)

    def place_of(self, member: Member) -> int:
        return next(n for n, own in enumerate(self.members) if own.adapter is member.adapter)

    def encode(
        self,
        sentences: Sequence[Sentence],
        should_stop: ShouldStop = never,
        encoded: Iterable[tuple[Member, Memory]] = (),
    ) -> list[Memory]:
        """A member is not run if it is among `encoded`, or its input is the same as last time.

        While a target is typed, that holds for all that read the source alone. Theirs are also
        kept while other sentences are read in between.
        """
        inputs: list[list[object]] = [
            [s.source if member.input is MemberInput.SRC else s.passage for s in sentences]
            for member in self.members
        ]
        kept = (*self._typed.items(), *self._last.items())
        known = {m: last for m, last in kept if last[0] == inputs[m]}
        for other, memory in encoded:
            twins = (m for m, member in enumerate(self.members) if member.adapter is other.adapter)
            known |= {m: (inputs[m], memory) for m in twins}
        if stale := [m for m in range(len(inputs)) if m not in known]:
            columns = [
                self.members[m].columns(sentences, self.tokeniser, should_stop) for m in stale
            ]
            padded = [pad_columns(own, self.backbone.device) for own in columns]
            fresh = self.stack.encode(padded, stale, should_stop)
            known |= {m: (inputs[m], memory) for m, memory in zip(stale, fresh, strict=True)}
        self._last = known
        if len(sentences) == 1 and self._is_typed(sentences[0].passage):
            self._typed = {m: known[m] for m in known if self.members[m].input is MemberInput.SRC}
        return [known[m][1] for m in range(len(inputs))]

    def _is_typed(self, passage: Passage) -> bool:
        """Whether its source has lately come with another target."""
        self._lone.append(passage)
        return any(one.source == passage.source and one != passage for one in tuple(self._lone))

    def start(self, memories: Sequence[Memory], prefixes: Sequence[Sequence[int]]) -> "Decoding":
        """One hypothesis for each sentence of `memories`, which has written its prefix."""
        # Positions are relative, so padding on the left changes nothing.
        device = self.backbone.device
        pieces = pad([[*prefix[::-1], PAD] for prefix in prefixes], device).flip(1)[:, None]
        is_real = pad([[1] * (len(prefix) + 1) for prefix in prefixes], device).flip(1)[:, None]
        decoded = self.stack.decode(pieces, memories, is_real=is_real.bool())
        choice = self.shortlist.for_inputs(memories) if self.shortlist else None
        return Decoding(self, memories, decoded.cache, decoded.output[:, :, :, -1], choice)


@dataclass(frozen=True)
class Decoding:
    """K partly written hypotheses for each of B sentences. It never changes, so it can fork."""

    ensemble: Ensemble
    memories: Sequence[Memory]
    cache: Cache
    output: Tensor  # [M, B, K, D], which predicts the next piece
    choice: Choice | None = None
    """The pieces that a search may write, if not all."""

    @cached_property
    def _log_probs(self) -> Tensor:
        return (self.choice or self.ensemble.stack).log_probs(self.output)

    def next_scores(self) -> Tensor:
        """[B, K, vocabulary]."""
        scores: Tensor = torch.tensordot(self.ensemble.weights, self._log_probs, 1)
        return self.choice.widen(scores) if self.choice else scores

    def itemise(self, pieces: Tensor) -> Tensor:
        """[B, K, n] to [B, K, n, M]: each member's log-probability of these next pieces."""
        columns = self.choice.columns[pieces] if self.choice else pieces
        return self._log_probs.gather(3, columns.expand(len(self.output), -1, -1, -1)).movedim(0, 3)

    def select(self, sentences: Tensor, hypotheses: Tensor) -> "Decoding":
        """Keeps `hypotheses`, [B', K'], of `sentences`, [B']. Either may repeat."""
        is_same = sentences.tolist() == list(range(self.output.shape[1]))
        memories = self.memories if is_same else [one.select(sentences) for one in self.memories]
        cache = self.cache.select(sentences, hypotheses)
        output = self.output[:, sentences[:, None], hypotheses]
        choice = self.choice.select(sentences) if self.choice else None
        return Decoding(self.ensemble, memories, cache, output, choice)

    def advance(self, pieces: Tensor) -> "Decoding":
        """Appends `pieces`, [B, K]."""
        decoded = self.ensemble.stack.decode(pieces[..., None], self.memories, self.cache)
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
        device = self.output.device
        rows = torch.tensor([row], device=device)
        state = self.select(rows, rows.new_zeros(1, 1))
        if shortlist := self.ensemble.shortlist:
            written = pad(continuations, device).view(1, -1)
            state = replace(state, choice=shortlist.for_inputs(state.memories, written))
        scores = [torch.zeros(0, len(self.memories))] * len(continuations)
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
        stack, outputs = self.ensemble.stack, self.output  # [M, 1, nodes, D]
        as_tensor = partial(torch.tensor, device=outputs.device)
        if trie.pieces:
            read, layout = as_tensor(trie.pieces).view(1, -1, 1), trie.lay_out(self.cache)
            decoded = stack.decode(
                read, self.memories, self.cache, should_stop=should_stop, layout=layout
            )
            outputs = torch.cat([outputs, decoded.output[:, :, :, 0]], 2)
        nodes = as_tensor([node for path in trie.paths.values() for node in path])
        pieces = as_tensor([piece for own in continuations for piece in own])
        columns = self.choice.columns[pieces] if self.choice else pieces
        log_probs = (self.choice or stack).log_probs
        return torch.stack([log_probs(output)[0, nodes, columns] for output in outputs], 1)
