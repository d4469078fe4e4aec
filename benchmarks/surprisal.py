"""What a bundle has to beat: its untrained T5 doubts each word by how surprising it is.

    python benchmarks/surprisal.py corpora/bio-mqm/en-fr.dev.jsonl en-fr

The threshold is the best one on the set itself, which flatters this baseline.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from apeqe_core.models import backbone_folder
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.ape.ensemble import Ensemble, bare_member
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.registry import load_translator
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.runtime.devices import inference_dtype
from apeqe_core.neural.runtime.parallel import map_in_batches
from apeqe_core.neural.sentence import Sentence, prepare
from training.ape.likelihood import piece_scores
from training.data.annotations import read_annotations
from training.evaluation.metrics import confusion
from training.qe.calibration import fit_thresholds

CPU = torch.device("cpu")


def main(corpus: str, model: str) -> None:
    manifest = open_bundle(model).manifest
    checkpoint = Checkpoint(backbone_folder(manifest.first_backbone), CPU, inference_dtype(CPU))
    backbone = load_translator(checkpoint, manifest.source_lang, manifest.target_lang)
    tokeniser, bare = backbone.tokeniser, Ensemble(backbone, [bare_member(backbone)])

    def surprisals(sentences: Sequence[Sentence]) -> list[list[float]]:
        pieces = pad([sentence.target.ids for sentence in sentences], CPU, tokeniser.pad)[:, None]
        nats: list[list[float]] = (-piece_scores(bare, bare.encode(sentences), pieces))[
            :, 0
        ].tolist()
        return nats

    triples = read_annotations(Path(corpus))
    sentences = [prepare(triple.passage, tokeniser) for triple in triples]
    scored = []
    for index, nats in map_in_batches(surprisals, sentences, CPU):
        triple, pieces = (
            triples[index],
            list(zip(sentences[index].target.spans, nats, strict=False)),
        )
        for token, is_bad in zip(triple.tokens, triple.tags.words, strict=True):
            scored.append((sum(own for span, own in pieces if span.overlaps(token)), is_bad))
    threshold = fit_thresholds(scored).high
    counts = confusion((nats >= threshold for nats, _ in scored), (bad for _, bad in scored))
    print(f"Word MCC {counts.mcc:.3f}, from {threshold:.2f} nats")


if __name__ == "__main__":
    main(*sys.argv[1:])
