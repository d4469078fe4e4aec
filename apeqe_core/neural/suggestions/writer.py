"""The pair's translator and the paper's members, which write the target together."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from apeqe_core.models.estimators import TRANSLATOR
from apeqe_core.neural.ape.ensemble import Ensemble
from apeqe_core.neural.backbones.protocols import OutputTokeniser, Scorer
from apeqe_core.neural.decoding.tree import CachedPrefixTree, Prefix, PrefixTree
from apeqe_core.neural.runtime.batching import shared_length
from apeqe_core.neural.sentence import Pieces, Sentence, prepare
from apeqe_core.reviewer import ShouldStop
from apeqe_core.spans import Edit, apply_edits

_LOOK_AHEAD = 4
"""Pieces after an edit whose probability counts for or against it."""
_SCORED_AT_ONCE = 48


@dataclass(frozen=True, slots=True)
class Weighing:
    gains: tuple[float, ...]
    """By each voice, how many nats likelier the target is with an edit than without."""
    gain: float
    """Their weighted sum."""
    cost: float
    """The surprisal of the new pieces and of the next, in nats."""


class Writer:
    def __init__(
        self, translator: Scorer | None, members: Ensemble | None, names: Sequence[str] = ()
    ) -> None:
        """`names` are the members'. The translator has the weight that they leave of 1."""
        self._translator, self._members = translator, members
        weights = [member.weight for member in members.members] if members else []
        self.voices = [TRANSLATOR, *names] if translator else names
        self.weights = [1 - sum(weights), *weights] if translator else weights
        if translator:
            self.tokeniser = translator.output_tokeniser
        elif members:
            self.tokeniser = members.tokeniser

    def read(self, sentence: Sentence, should_stop: ShouldStop) -> "Reading":
        trees: list[PrefixTree] = []
        if translator := self._translator:
            source = translator.input_tokeniser.encode(sentence.passage.source)
            trees.append(translator.prefix_tree(source, should_stop))
        if members := self._members:
            encodings = members.encode([prepare(sentence.passage, members.tokeniser)], should_stop)
            start = members.tokeniser.start
            trees.append(CachedPrefixTree(members.stack, encodings, start, should_stop))
        return Reading(sentence, self.tokeniser, trees, self.weights)

    def read_alone(self, source: str, sentence: Sentence, should_stop: ShouldStop) -> "Reading":
        """Some of the sentence's source, by the translator alone. There must be one."""
        assert self._translator
        pieces = self._translator.input_tokeniser.encode(source)
        tree = self._translator.prefix_tree(pieces, should_stop)
        return Reading(sentence, self.tokeniser, [tree], [1.0])


class Reading:
    """What the voices make of one source."""

    def __init__(
        self,
        sentence: Sentence,
        tokeniser: OutputTokeniser,
        trees: Sequence[PrefixTree],
        weights: Sequence[float],
    ) -> None:
        self.sentence, self.tokeniser = sentence, tokeniser
        self.target: Pieces = tokeniser.encode(sentence.passage.target)
        self.written: Prefix = (*self.target.ids, tokeniser.end)
        self._trees, self._weights = trees, torch.tensor(weights, dtype=torch.float32)
        self._scores: dict[Prefix, list[float]] = {}
        """Each voice's log-probability of a prefix's last piece."""

    def next_scores(self, prefixes: Sequence[Prefix]) -> Tensor:
        """[prefixes, vocabulary], on the CPU: the weighted sum of the log-probabilities."""
        log_probs = self._log_probs(prefixes)
        if len(log_probs) == 1:
            return log_probs[0].cpu()
        scores: Tensor = torch.tensordot(self._weights.to(log_probs.device), log_probs, 1)
        return scores.cpu()

    def surprisals(self, end: int) -> list[float]:
        """Of the target's pieces before `end`."""
        [own] = self._score([(self.written[:end], 0)])
        found: list[float] = (-own @ self._weights).tolist()
        return found

    def weigh(self, edits: Sequence[Edit]) -> list[Weighing]:
        target, old = self.sentence.passage.target, self.written
        stretches: list[tuple[Prefix, int]] = []
        for edit in edits:
            new = (*self.tokeniser.encode(apply_edits(target, [edit])).ids, old[-1])
            most = min(len(old), len(new))
            start = shared_length([old, new], most - 1)
            kept = shared_length([old[::-1], new[::-1]], most - start)
            unread = max(kept - _LOOK_AHEAD, 0)
            stretches += [(own[: len(own) - unread], start) for own in (old, new)]
            stretches.append((new[: len(new) - kept + 1], start))
        sums = [own.sum(0) for own in self._score(stretches)]
        return [
            Weighing(
                tuple((after - before).tolist()),
                float((after - before) @ self._weights),
                -float(own @ self._weights),
            )
            for before, after, own in zip(sums[::3], sums[1::3], sums[2::3], strict=True)
        ]

    def _score(self, stretches: Sequence[tuple[Prefix, int]]) -> list[Tensor]:
        """[pieces, voices] for each prefix, from the piece that is named with it."""
        steps = [[own[: n + 1] for n in range(start, len(own))] for own, start in stretches]
        new = sorted({step for own in steps for step in own} - self._scores.keys())
        if new:
            # One pass of the decoder, but only some rows of the vocabulary's width at a time.
            for tree in self._trees:
                tree.prepare([step[:-1] for step in new])
        for first in range(0, len(new), _SCORED_AT_ONCE):
            some = new[first : first + _SCORED_AT_ONCE]
            log_probs = self._log_probs([step[:-1] for step in some])
            chosen = log_probs[:, range(len(some)), [step[-1] for step in some]]
            self._scores.update(zip(some, chosen.T.tolist(), strict=True))
        voices = len(self._weights)
        return [torch.tensor([self._scores[s] for s in own]).view(-1, voices) for own in steps]

    def _log_probs(self, prefixes: Sequence[Prefix]) -> Tensor:
        parts = [tree.log_probs(prefixes) for tree in self._trees]
        return parts[0] if len(parts) == 1 else torch.cat(parts)
