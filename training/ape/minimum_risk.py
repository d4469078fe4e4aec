"""Minimum-risk training (Shen et al. 2016): raises the expected BLEU of a few outputs."""

from collections.abc import Sequence
from pathlib import Path

import torch
from sacrebleu.metrics.bleu import BLEU
from torch import Tensor

from apeqe_core.neural.ape.rewriting import post_edit
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.sentence import prepare
from training.ape.likelihood import Learner, piece_scores
from training.data.corpora import Triple
from training.recipes.members import RiskRecipe


def minimise_risk(
    learner: Learner, triples: Sequence[Triple], recipe: RiskRecipe, seed: int, stem: Path
) -> None:
    """The outputs are the human's post-edit and the member's beam, which is found anew each step.

    A beam is used in place of samples, as a member that copies well draws the same one each time.
    """
    tokeniser, device = learner.builder.backbone.tokeniser, learner.builder.backbone.device
    sentences = [prepare(triple.passage, tokeniser) for triple in triples]
    goals = [(*tokeniser.encode(triple.pe).ids, tokeniser.end) for triple in triples]
    bleu = BLEU(effective_order=True, smooth_method="add-k")

    def spelled(pieces: Sequence[int]) -> str:
        return "".join(tokeniser.spell([piece for piece in pieces if piece != tokeniser.end]))

    def risk(pieces: Sequence[int], goal: Sequence[int]) -> float:
        return 1 - float(bleu.sentence_score(spelled(pieces), [spelled(goal)]).score) / 100

    def loss_of(batch: list[int]) -> Tensor:
        ensemble, own = learner.ensemble(), [sentences[index] for index in batch]
        encodings = ensemble.encode(own)
        with torch.no_grad():
            beams = post_edit(ensemble, own, encodings, width=recipe.beam)
        outputs, risks, is_first = [], [], []
        for index, beam in zip(batch, beams, strict=True):
            found = [goals[index], *(hypothesis.pieces for hypothesis in beam)]
            outputs += found
            risks.append([risk(pieces, goals[index]) for pieces in found])
            is_first.append([found.index(pieces) == place for place, pieces in enumerate(found)])
        pieces = pad(outputs, device, tokeniser.pad).view(len(batch), recipe.beam + 1, -1)
        scores = piece_scores(ensemble, encodings, pieces).where(pieces != tokeniser.pad, 0).sum(2)
        scores = scores.where(torch.tensor(is_first, device=device), -torch.inf)
        return ((scores * recipe.sharpness).softmax(1) * scores.new_tensor(risks)).sum(1)

    lengths = [s.length + len(goal) for s, goal in zip(sentences, goals, strict=True)]
    learner.fit(lengths, loss_of, recipe.schedule, seed, stem)
