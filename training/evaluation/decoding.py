"""Whole post-edits of a corpus, as the paper makes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from apeqe_core.neural.ape.candidates import BEAM_WIDTH
from apeqe_core.neural.ape.ensemble import Ensemble
from apeqe_core.neural.ape.rewriting import post_edit, rewrite
from apeqe_core.neural.runtime.batching import batches_by_length
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Passage
from apeqe_core.spans import apply_edits
from training.progress import track

_BATCH_PIECES = 700


@dataclass(frozen=True, slots=True)
class Output:
    text: str
    scores: tuple[float, ...]
    """Each member's log-probability, for each piece: their weighted sum ranks a beam."""


@torch.inference_mode()
def decode(
    ensemble: Ensemble, passages: Sequence[Passage], name: str, width: int = BEAM_WIDTH
) -> list[list[Output]]:
    """Each passage's beam, the best first."""
    tokeniser = ensemble.tokeniser
    sentences = [prepare(passage, tokeniser) for passage in passages]
    outputs: list[list[Output]] = [[] for _ in passages]
    for batch in track(batches_by_length([s.length for s in sentences], _BATCH_PIECES), name):
        own = [sentences[index] for index in batch]
        beams = post_edit(ensemble, own, ensemble.encode(own), width=width)
        for index, sentence, beam in zip(batch, own, beams, strict=True):
            outputs[index] = [
                Output(
                    apply_edits(sentence.passage.target, rewrite(sentence, one.pieces, tokeniser)),
                    tuple(part / len(one.pieces) for part in one.parts),
                )
                for one in beam
            ]
    return outputs
