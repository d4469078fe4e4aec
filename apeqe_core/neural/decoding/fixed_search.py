"""Beam search for a GPU: all state stays on the device, in tensors that keep their shapes.

So a step asks nothing of the host, and CUDA can replay it as one graph. It finds what
`beam_search` does. Shapes are named in `decoder`; L is the most steps, and V the vocabulary.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from apeqe_core.errors import Stopped
from apeqe_core.neural.decoding.beam_search import Goal, Hypothesis, beam_search
from apeqe_core.neural.decoding.cache import EncoderOutput, FixedKeyValueCache
from apeqe_core.neural.decoding.decoder import Decoder, SpecialPieces
from apeqe_core.neural.decoding.state import DecoderEnsemble, DecoderState
from apeqe_core.reviewer import ShouldStop, never

_STEPS_BETWEEN_LOOKS = 8
"""Asking whether all beams have ended makes the host wait for the device."""
_KEPT_SHAPES = 12
_MASKED = -1e9


class _Sizes(NamedTuple):
    """Rounded up, so that few graphs serve all searches."""

    sentences: int
    hypotheses: int
    inputs: int
    prefix: int
    steps: int


_searches: WeakKeyDictionary[DecoderEnsemble, Callable[[_Sizes], "_Search"]] = WeakKeyDictionary()


def search(
    state: DecoderState, goals: Sequence[Goal], width: int, should_stop: ShouldStop = never
) -> list[list[Hypothesis]]:
    """`beam_search`, in the way that suits the device."""
    way = fixed_search if state.output.is_cuda else beam_search
    return way(state, goals, width, should_stop)


@torch.inference_mode()
def fixed_search(
    state: DecoderState, goals: Sequence[Goal], width: int, should_stop: ShouldStop = never
) -> list[list[Hypothesis]]:
    ensemble, steps = state.ensemble, max(goal.max_steps for goal in goals)
    inputs = max(encoding.pieces.shape[1] for encoding in state.encodings)
    lengths = (max(32, _rounded(n)) for n in (inputs, len(state.cache.places), steps))
    if ensemble not in _searches:
        make = partial(_Search, ensemble.decoder, ensemble.weights, ensemble.special)
        _searches[ensemble] = lru_cache(_KEPT_SHAPES)(make)
    own = _searches[ensemble](_Sizes(_rounded(len(goals)), width, *lengths))
    own.load(state, goals)
    for step in range(1, steps + 1):
        if should_stop():
            raise Stopped
        own.step()
        if step % _STEPS_BETWEEN_LOOKS == 0 and own.has_ended():
            break
    return own.beams()[: len(goals)]


def _rounded(count: int) -> int:
    return 1 << (count - 1).bit_length()


class _Search:
    def __init__(
        self, decoder: Decoder, weights: Tensor, special: SpecialPieces, sizes: _Sizes
    ) -> None:
        self._decoder, self._weights, self._sizes = decoder, weights, sizes
        self._end, self._pad = special.end, special.pad
        sentences, width, inputs, prefix, steps = sizes
        shape, members, device = decoder.shape, len(weights), weights.device
        floats, slots = weights.new_zeros, prefix + steps * width
        whole = partial(torch.zeros, dtype=torch.long, device=device)
        flags = partial(torch.zeros, dtype=torch.bool, device=device)

        def keys_values(length: int, *outer: int) -> list[Tensor]:
            size = *outer, sentences, 2, shape.heads, length, shape.head_width
            return [floats(size) for _ in range(shape.layers)]

        self._encodings = [
            EncoderOutput(floats(0), keys_values(inputs), floats(sentences, 1, 1, inputs), whole(0))
            for _ in range(members)
        ]
        visible = flags(sentences, width, slots)
        self._cache = FixedKeyValueCache(
            keys_values(slots, members), visible, whole(slots), whole(width)
        )
        self._output = floats(members, sentences, width, shape.width)
        self._is_barred = flags(sentences, 1, len(decoder.output_layer.table))
        self._avoid, self._avoid_lengths = whole(sentences, steps), whole(sentences, 1)
        self._most_steps, self._done = whole(sentences, 1), whole(1)
        # Of each hypothesis. Its scores are the ensemble's, and then each member's.
        self._pieces, self._lengths = whole(sentences, width, steps), whole(sentences, width)
        self._scores = floats(sentences, width, 1 + members)
        self._is_complete, self._follows = flags(sentences, width), flags(sentences, width)
        self.step = _as_graph(self._step) if weights.is_cuda else self._step

    def load(self, state: DecoderState, goals: Sequence[Goal]) -> None:
        """`state` has one hypothesis for each goal."""
        count, sizes, cache = len(goals), self._sizes, self._cache
        for own, encoding in zip(self._encodings, state.encodings, strict=True):
            length = encoding.pieces.shape[1]
            own.padding.fill_(_MASKED)[:count, ..., :length] = encoding.padding
            for layer, given in zip(own.keys_values, encoding.keys_values, strict=True):
                layer[:count, ..., :length, :] = given
        read = len(state.cache.places)
        for layer, given in zip(cache.keys_values, state.cache.keys_values, strict=True):
            layer[:, :count, ..., :read, :] = given
        cache.visible.zero_()[:count, :, :read] = state.cache.visible
        later = torch.arange(sizes.steps * sizes.hypotheses, device=cache.places.device)
        cache.places[:read] = state.cache.places
        cache.places[sizes.prefix :] = state.cache.places[-1] + 1 + later // sizes.hypotheses
        cache.slots.copy_(sizes.prefix + later[: sizes.hypotheses])
        self._output[:, :count] = state.output

        self._is_barred.zero_()
        if choice := state.choice:
            listed = len(choice.shortlist.pieces)
            self._is_barred[:count] = True
            self._is_barred[:count, 0, choice.pieces[:listed]] = False
            self._is_barred[:count, 0, choice.pieces[listed:]] = ~choice.is_own
        padded = [*goals, *[Goal(0)] * (sizes.sentences - count)]
        avoid = [[*goal.avoid, *[self._pad] * sizes.steps][: sizes.steps] for goal in padded]
        self._avoid.copy_(torch.tensor(avoid))
        self._avoid_lengths.copy_(torch.tensor([[len(goal.avoid)] for goal in padded]))
        self._most_steps.copy_(torch.tensor([[goal.max_steps] for goal in padded]))
        for tensor in (self._done, self._lengths, self._is_complete):
            tensor.zero_()
        self._follows.fill_(True)
        self._scores.zero_()[:, 1:, 0] = -torch.inf

    def has_ended(self) -> bool:
        return bool((self._rests() | self._scores[..., 0].isinf()).all())

    def beams(self) -> list[list[Hypothesis]]:
        rows = zip(
            self._pieces.tolist(), self._lengths.tolist(), self._scores.tolist(), strict=True
        )
        return [
            [
                Hypothesis(
                    tuple(pieces[:length]), score, tuple(parts), self._end in pieces[:length]
                )
                for pieces, length, (score, *parts) in zip(*row, strict=True)
                if score > -torch.inf
            ]
            for row in rows
        ]

    def _rests(self) -> Tensor:
        return self._is_complete | (self._lengths >= self._most_steps)

    def _step(self) -> None:
        width, rests = self._sizes.hypotheses, self._rests()[..., None]
        pieces, gains = self._continuations()  # [B, K, K + 1], and with a score for each member
        is_later = torch.arange(width + 1, device=pieces.device) > 0
        follows = self._follows[..., None] & (pieces == self._avoid[:, self._done, None])
        is_avoided = follows & (self._done + 1 == self._avoid_lengths[..., None])
        is_past = ((self._avoid_lengths > 0) & (self._done > self._avoid_lengths))[..., None]
        # A hypothesis that rests has one continuation, which leaves it as it is.
        is_out = (is_avoided & ~rests) | (is_later & (rests | is_past))
        scores = self._scores[:, :, None] + gains.masked_fill(rests[..., None], 0)
        scores[..., 0].masked_fill_(is_out, -torch.inf)
        lengths = (self._lengths[..., None] + ~rests).expand_as(pieces)
        chosen = (scores[..., 0] / lengths.clamp(min=1)).flatten(1).topk(width).indices

        rows = torch.arange(len(chosen), device=chosen.device)[:, None]
        parents = rows, chosen // (width + 1)
        places = *parents, chosen % (width + 1)
        written = pieces.masked_fill(rests, self._pad)[places]
        self._scores.copy_(scores[places])
        self._lengths.copy_(lengths[places])
        self._follows.copy_(follows[places])
        self._is_complete.copy_(self._is_complete[parents] | (written == self._end))
        self._pieces.copy_(self._pieces[parents].index_copy_(2, self._done, written[..., None]))
        self._read(written, parents)

    def _continuations(self) -> tuple[Tensor, Tensor]:
        log_probs = self._decoder.output_layer.log_probs(self._output).masked_fill(
            self._is_barred, _MASKED
        )
        log_probs = log_probs.log_softmax(-1)  # among what is not barred
        scores = torch.tensordot(self._weights, log_probs, 1)
        scores.masked_fill_(self._is_barred, -torch.inf)[..., self._pad].fill_(-torch.inf)
        best = scores.topk(self._sizes.hypotheses + 1)
        parts = log_probs.gather(3, best.indices.expand(len(log_probs), -1, -1, -1))
        return best.indices, torch.cat([best.values[..., None], parts.movedim(0, 3)], -1)

    def _read(self, written: Tensor, parents: tuple[Tensor, Tensor]) -> None:
        cache = self._cache
        is_own = torch.arange(len(cache.places), device=written.device) == cache.slots[:, None]
        cache.visible.copy_(cache.visible[parents] | is_own)
        decoded = self._decoder.decode(written[..., None], self._encodings, cache)
        self._output.copy_(decoded.output[:, :, :, 0])
        cache.slots.add_(self._sizes.hypotheses)
        self._done.add_(1)


def _as_graph(step: Callable[[], None]) -> Callable[[], None]:
    """Runs `step` a few times, on state that means nothing yet, and then records it."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.current_stream().wait_stream(stream)
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        step()
    return graph.replay
