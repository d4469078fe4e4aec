"""Checkpoints from the second half of a member's last stage, and the mean of the best four."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from sacrebleu.metrics.bleu import BLEU

from apeqe_core.neural.backbones.lora import Adapter, load_adapter, save_adapter
from training import ranks
from training.ape.likelihood import Learner
from training.data.corpora import Triple
from training.evaluation.decoding import decode

BEST = 4
_CHECKPOINTS = 6


def _checkpoint(stem: Path, number: int) -> Path:
    return Path(f"{stem}.{number}.safetensors")


def keep_checkpoints(adapter: Adapter, stem: Path, done: int, steps: int) -> None:
    """Number 0 is the last, and each other lies a tenth of the stage before the next."""
    for number in range(_CHECKPOINTS):
        if done == steps - steps * number // 10 and ranks.is_leader():
            save_adapter(adapter, _checkpoint(stem, number))


def rank_checkpoints(learner: Learner, stage: Path, dev: Sequence[Triple], path: Path) -> None:
    """Writes each one's number and the BLEU of its greedy output as CSV, the best first."""
    rows, passages = [], [triple.passage for triple in dev]
    for number in range(_CHECKPOINTS):
        file = _checkpoint(stage.with_suffix(""), number)
        candidate = replace(learner, adapter=load_adapter(file, learner.builder.backbone))
        texts = [best.text for [best] in decode(candidate.ensemble(), passages, file.stem, width=1)]
        rows.append((number, BLEU(force=True).corpus_score(texts, [[t.pe for t in dev]]).score))
    with path.open("w", newline="", encoding="utf-8") as table:
        csv.writer(table).writerows([("checkpoint", "bleu"), *sorted(rows, key=lambda r: -r[1])])


def best_checkpoints(stage: Path, ranking: Path) -> list[Path]:
    with ranking.open(newline="", encoding="utf-8") as table:
        numbers = [int(row["checkpoint"]) for row in csv.DictReader(table)]
    return [_checkpoint(stage.with_suffix(""), number) for number in numbers[:BEST]]


def average(adapters: Sequence[Adapter]) -> Adapter:
    """Parameter by parameter, which makes sense only for checkpoints of one run."""
    names = adapters[0].down
    return Adapter(
        {name: torch.stack([one.down[name] for one in adapters]).mean(0) for name in names},
        {name: torch.stack([one.up[name] for one in adapters]).mean(0) for name in names},
    )
