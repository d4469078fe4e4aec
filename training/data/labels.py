"""A triple's tags as what a network is to predict."""

from collections.abc import Sequence

import torch
from torch import Tensor

from apeqe_core.neural.sentence import Sentence
from training.data.corpora import Triple, gaps_between


def labels_of(sentence: Sentence, opinions: Sequence[Triple]) -> Tensor:
    """Carries the tags of each post-edit of the sentence over to the model's words."""
    gaps = gaps_between(sentence.words, len(sentence.passage.target))
    votes = []
    for triple in opinions:
        bad_tokens, bad_gaps = triple.bad_tokens(), triple.bad_gaps()
        words = [any(word.overlaps(token) for token in bad_tokens) for word in sentence.words]
        votes.append([[*words, False], [any(map(gap.touches, bad_gaps)) for gap in gaps]])
    return torch.tensor(votes).float().mean(0).T


def tagging_loss(logits: Tensor, labels: Sequence[Tensor]) -> Tensor:
    goals = torch.cat(list(labels)).to(logits.device)
    return torch.nn.functional.binary_cross_entropy_with_logits(logits, goals, reduction="none")
