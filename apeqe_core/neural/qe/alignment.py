"""What an encoder says of each word: how well it is matched on the other side.

L layers, N words and P pieces of one side, M words of the other, D width of the model.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.neural.runtime.batching import membership
from apeqe_core.neural.sentence import Word

_SHARPNESS = 20
"""Turns cosines into shares."""
_PRIOR_WORDS = 3
"""What a side's words share is mostly their language, but in a short string it is their meaning."""


@dataclass(frozen=True)
class EncodedText:
    states: Tensor  # [L, N, D]
    words: Tensor  # [L, N, D]: of length 1, less what they share
    pieces: Tensor  # [L, P, D]: likewise
    shares: Tensor  # [N, P]: each word's pieces, adding up to 1


def encoded_text(words: Sequence[Word], states: Tensor) -> EncodedText:
    """`states` is [L, P and an end mark, D]."""
    owns = membership([word.pieces for word in words], states.shape[1], states.device)
    shares = owns / owns.sum(1, keepdim=True)
    by_word = shares @ states
    shared = by_word.sum(1, keepdim=True) / (len(words) + _PRIOR_WORDS)
    of_words, of_pieces = (functional.normalize(own - shared, dim=-1) for own in (by_word, states))
    return EncodedText(by_word, of_words, of_pieces, shares)


@dataclass(frozen=True)
class Alignment:
    signals: tuple[Tensor, Tensor]  # for the words of each side, [N, few]
    cosines: Tensor  # [L, N, M]
    links: Tensor  # [N, M]: near 1 where two words are each other's best match


def align(one: EncodedText, other: EncodedText) -> Alignment:
    cosines = one.words @ other.words.mT
    mass = (cosines * _SHARPNESS).softmax(1) * (cosines * _SHARPNESS).softmax(2)
    by_piece = one.pieces[:, :-1] @ other.pieces[:, :-1].mT
    signals = (
        _signals(one, other, cosines, mass, by_piece),
        _signals(other, one, cosines.mT, mass.mT, by_piece.mT),
    )
    return Alignment(signals, cosines, mass[1:].mean(0))


def _signals(
    own: EncodedText, other: EncodedText, cosines: Tensor, mass: Tensor, by_piece: Tensor
) -> Tensor:
    best, partners = functional.pad(cosines, (0, 1)).topk(2, 2)
    offers = functional.pad(cosines.amax(1), (0, 1)).gather(1, partners[..., 0])
    # A compound is as wrong as its worst part. The end mark, which a word may borrow, has no match.
    pieces = functional.pad(functional.pad(by_piece, (0, 1)).amax(2), (0, 1))  # [L, P]
    worst = (pieces[:, None] + (own.shares == 0)).amin(2)
    # How far a word pulls its sentence's mean away from the other's.
    means = own.states.mean(1, keepdim=True), other.states.mean(1, keepdim=True)
    apart = functional.normalize(means[0] - means[1], dim=-1)
    signals = [
        best[..., 0],
        best[..., 0] - best[..., 1],
        offers - best[..., 0],
        mass.sum(2),
        pieces @ own.shares.T,
        worst,
        (own.words * apart).sum(2),
        functional.cosine_similarity(*means, dim=-1).expand_as(worst),
    ]
    return torch.cat(signals).T
