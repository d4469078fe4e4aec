"""What a translator says of each word, in terms that do not depend on which translator it is.

T pieces of its output with the end mark, W words of it; S pieces and V words of its input.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.neural.backbones.protocols import ForcedDecoding
from apeqe_core.neural.runtime.batching import membership, top_pieces
from apeqe_core.neural.sentence import Word

_RIVALS = 4
_ENTROPY_WEIGHT = 3
"""A surprise counts as far as the translator was sure, which spares free translations."""


@dataclass(frozen=True)
class Surprisal:
    of_output: Tensor  # [W, few]
    of_input: Tensor  # [V, few]
    links: Tensor  # [W, V]: the attention with which a word is written
    states: Tensor  # [W, D]
    total: float
    """Of the whole output, in nats."""


def read_surprisal(
    decoding: ForcedDecoding,
    embedding: Tensor,
    centre: Tensor,
    input_words: Sequence[Word],
    output_words: Sequence[Word],
) -> Surprisal:
    """`centre` is the mean of the `embedding`'s rows."""
    (length, input_length), device = decoding.attention.shape, decoding.written.device
    owns = membership([word.pieces for word in output_words], length, device)  # [W, T]
    mean = owns / owns.sum(1, keepdim=True)
    starts = [word.pieces.start for word in output_words]
    nexts = [min(word.pieces.end, length - 1) for word in output_words]
    by_piece = _by_piece(decoding, embedding, centre)  # [T, few]
    highest = (by_piece + (owns[..., None] - 1) * 1e3).amax(1)

    sources = membership([word.pieces for word in input_words], input_length, device)
    focus = decoding.attention @ (sources / sources.sum(0).clamp(min=1)).T  # [T, V]
    on_words = focus.sum(1, keepdim=True)
    shares = focus / on_words.clamp(min=1e-4)
    looks = torch.cat([on_words, shares.amax(1, keepdim=True)], 1)
    total = _squash(owns @ by_piece[:, :1].mul(2).expm1())
    of_output = [by_piece[starts], mean @ by_piece, highest, by_piece[nexts], mean @ looks, total]

    # Where the translator looks at a word and wants what is never written, that word is missing.
    received = shares.sum(0)
    of_input = [
        torch.stack([received.log1p(), focus.sum(0).log1p(), shares.amax(0), shares[-1]], 1),
        shares.T @ by_piece / (received[:, None] + 0.1),
        (shares[..., None] * by_piece[:, None]).amax(0),
    ]
    states = functional.layer_norm(mean @ decoding.states, decoding.states.shape[1:])
    nats = -float(decoding.log_probs.gather(1, decoding.written[:, None]).sum())
    return Surprisal(torch.cat(of_output, 1), torch.cat(of_input, 1), mean @ shares, states, nats)


def _by_piece(decoding: ForcedDecoding, embedding: Tensor, centre: Tensor) -> Tensor:
    log_probs, written = decoding.log_probs, decoding.written
    chances = log_probs.exp()
    everywhere = log_probs[:, written]  # [places, pieces]
    surprisal = -everywhere.diagonal()
    entropy = -torch.linalg.vecdot(chances, log_probs)
    rivals, rival_pieces = top_pieces(chances, _RIVALS)
    rank = (log_probs > -surprisal[:, None]).sum(1)

    # A free translation has the expected words in other places, or words that are like them.
    is_written = (rival_pieces[..., None] == written).any(2)
    unmet = (rivals * ~is_written).amax(1)
    met = chances[:, written.unique()].sum(1)
    own = functional.normalize(embedding[written] - centre, dim=-1)  # [T, D]
    others = functional.normalize(embedding[rival_pieces] - centre, dim=-1)  # [T, rivals, D]
    likeness = others @ own.T  # [places, rivals, pieces]
    weights = rivals / rivals.sum(1, keepdim=True)
    expected = (likeness * weights[..., None]).sum(1)  # [places, pieces]
    signals = [
        _squash(surprisal),
        (surprisal + 1e-3).log() / 4,
        _squash(entropy),
        _squash(surprisal - _ENTROPY_WEIGHT * entropy),
        rivals[:, 0],
        rank.log1p() / 4,
        _squash(-everywhere.amax(0)),
        -everywhere.mean(0) / 10,
        unmet,
        met,
        expected.diagonal(),
        expected.amax(0),
        expected.amax(1),
        unmet * (1 - expected.amax(1)),
    ]
    return torch.stack(signals, 1)


def _squash(nats: Tensor) -> Tensor:
    return nats.sign() * nats.abs().log1p() / 2
