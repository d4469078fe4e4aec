"""Draws `en-de`'s precision against its recall, with a dot for each sensitivity.

python benchmarks/curves.py corpora docs/images/precision-recall.png
"""

import sys
from dataclasses import asdict
from pathlib import Path

from matplotlib.figure import Figure

from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.assembly import load_model
from apeqe_core.reviewer import Device
from training.data.corpora import read_triples
from training.qe.calibration import cuts, scored_tags

CORPORA = {
    "Wikipedia (MLQE-PE test20)": "mlqe-pe/en-de/test20",
    "Software manuals (WMT19 APE dev)": "wmt19-it-nmt/dev",
}
FEWEST_HITS = 20


def main(data: str, picture: str) -> None:
    bundle = open_bundle("en-de")
    model = load_model(bundle, Device.AUTO)
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for label, stem in CORPORA.items():
        words, _ = scored_tags(model, read_triples(Path(data, stem), "en", "de"))
        points = [(p, c.recall, c.precision) for p, c in cuts(words) if c.hits >= FEWEST_HITS]
        [line] = axes.plot(*list(zip(*points, strict=True))[1:], label=label)
        for name, threshold in asdict(bundle.manifest.word_thresholds).items():
            dot = min(points, key=lambda point: abs(point[0] - threshold))[1:]
            axes.plot(*dot, "o", color=line.get_color())
            axes.annotate(name, dot, xytext=(5, 5), textcoords="offset points")
    axes.set(xlabel="Recall of edited words", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
