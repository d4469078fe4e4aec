"""Which of the SRC member's layers and heads align words best, against MLQE-PE's alignments.

    python benchmarks/attention.py corpora/mlqe-pe/en-de/dev [MODEL]

A word agrees if the peak of its first piece's attention lies in a source word that the corpus links
it with. Those links come from the attention of the system that wrote the MT, and not from people.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from apeqe_core.models import backbone_folder
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.manifest import AlignmentSpec
from apeqe_core.neural.ape.aligner import Aligner
from apeqe_core.neural.ape.builder import load_members
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.registry import load_translator
from apeqe_core.neural.sentence import Pieces, prepare
from training.data.corpora import read_triples

SENTENCES = 200


def word_numbers(pieces: Pieces, text: str) -> list[int]:
    """In tokenised text."""
    return [len(text[: span.end + 1].split()) - 1 for span in pieces.spans]


def agreement(cases: Sequence[tuple[Tensor, Tensor]], layer: int, heads: Sequence[int]) -> float:
    hits = [
        is_linked.gather(1, attention[layer, list(heads)].mean(0).argmax(1, keepdim=True))
        for attention, is_linked in cases
    ]
    return float(torch.cat(hits).float().mean())


def main(stem: str, model: str = "en-de-wmt16") -> None:
    bundle = open_bundle(model)
    checkpoint = Checkpoint(backbone_folder(bundle.manifest.members_backbone), torch.device("cpu"))
    backbone = load_translator(checkpoint, "en", "de")
    shape, (_, members) = backbone.shape, load_members(bundle, backbone)
    deepest = AlignmentSpec(shape.layers - 1, (0,))
    aligner = Aligner(backbone, members["src"].adapter, deepest)
    triples = read_triples(Path(stem), "en", "de", stays_tokenised=True)[:SENTENCES]
    lines = Path(f"{stem}.src-mt.alignments").read_text(encoding="utf-8").splitlines()
    cases = []
    for triple, line in zip(triples, lines, strict=False):
        sentence = prepare(triple.passage, backbone.tokeniser)
        links = {tuple(map(int, link.split("-"))) for link in line.split()}
        sources = word_numbers(sentence.source, triple.source)
        targets = word_numbers(sentence.target, triple.mt)
        words = sorted({word for _, word in links} & set(targets))
        attention = torch.cat(aligner.attention([sentence]))[..., : len(sources)]
        is_linked = torch.tensor(
            [[(source, word) in links for source in sources] for word in words]
        )
        cases.append((attention[:, :, [targets.index(word) for word in words]], is_linked))
    for layer in range(shape.layers):
        alone = {head: agreement(cases, layer, [head]) for head in range(shape.heads)}
        ranked = sorted(alone, key=lambda head: -alone[head])
        sets = [sorted(ranked[:count]) for count in range(1, len(ranked) + 1)]
        score, heads = max((agreement(cases, layer, heads), heads) for heads in sets)
        whole = agreement(cases, layer, ranked)
        print(f"layer {layer}: all heads {whole:.3f}, heads {heads} {score:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
