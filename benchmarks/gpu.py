"""A bundle's speed on a GPU, with no download: its backbones have real shapes and random weights.

    python benchmarks/gpu.py [--model en-de] [--device cuda] [--seconds 30]

Random weights judge at random, so each segment is given one doubted word. They seldom end a
phrase, so a search takes all the steps that it may: real suggestions come sooner.
"""

import argparse
import io
import itertools
import os
import random
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import sentencepiece
import torch
from transformers import BertConfig, BertModel, T5Config, T5ForConditionalGeneration

from apeqe_core.models import backbone_folder
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.parsers import missing_parser_message
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.qe.decisions import Answers
from apeqe_core.neural.qe.estimator import Estimator
from apeqe_core.neural.qe.features import PairFeatures
from apeqe_core.neural.runtime.devices import choose_device, device_name, inference_dtype
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import Device, Passage, Reviewer, ReviewOptions

SHAPES = {
    "google-t5/t5-small": T5Config(),
    "google-t5/t5-base": T5Config(d_model=768, d_ff=3072, num_heads=12, num_layers=12),
    # Its table of pieces stays on the host, so its length makes no difference.
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": BertConfig(
        vocab_size=32_128, hidden_size=384, intermediate_size=1536
    ),
}
SYLLABLES = [first + second for first in "bdklmnrt" for second in "aeiu"]
WORDS = ["".join(three) for three in itertools.product(SYLLABLES, repeat=3)][:31_990]
"""Each is one piece, and together they fill T5's vocabulary."""
SOURCE_WORDS, TARGET_WORDS, BATCH = 25, 30, 64


class OneDoubt(Estimator):
    def answer(
        self, sentences: Sequence[Sentence], features: Sequence[PairFeatures]
    ) -> list[Answers]:
        answers = super().answer(sentences, features)
        for one in answers:
            for chances in (one.by_question, one.doubts):
                chances.zero_()[one.source_words + TARGET_WORDS // 2] = 0.9
        return answers


def write_backbone(config: T5Config | BertConfig, folder: Path) -> None:
    is_t5 = isinstance(config, T5Config)
    (T5ForConditionalGeneration if is_t5 else BertModel)(config).save_pretrained(folder)
    marks: dict[str, Any] = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1} if is_t5 else {}
    vocabulary = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*WORDS, "translate English to German:"]),
        model_writer=vocabulary,
        model_type="word",
        vocab_size=32_000,
        character_coverage=1.0,
        hard_vocab_limit=False,
        minloglevel=2,
        **marks,
    )
    name = "spiece.model" if is_t5 else "sentencepiece.bpe.model"
    (folder / name).write_bytes(vocabulary.getvalue())


def seconds(model: Reviewer, segments: int, suggest: bool, budget: float) -> float:
    """The median, after a run that warms up. No text comes twice, and results reach the host."""
    times: list[float] = []
    while len(times) < 2 or sum(times[1:]) < budget:
        passages = [
            Passage(*(" ".join(random.sample(WORDS, n)) for n in (SOURCE_WORDS, TARGET_WORDS)))
            for _ in range(segments)
        ]
        start = time.perf_counter()
        reviews = model.review(passages, ReviewOptions(suggest=suggest))
        times.append(time.perf_counter() - start)
        assert all(len(review.findings) == 1 for review in reviews)
    return median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en-de")
    parser.add_argument("--device", type=Device, default=Device.CUDA)
    parser.add_argument("--seconds", type=float, default=30, help="for each of the four figures")
    parser.add_argument("--batch", type=int, default=BATCH)
    options = parser.parse_args()
    bundle, place = open_bundle(options.model), choose_device(options.device)
    specs = {spec.repository: spec for spec in bundle.manifest.backbones.values()}
    if bundle.manifest.estimator is None or specs.keys() - SHAPES.keys():
        parser.error(f"the model must have an estimator, and build only on {', '.join(SHAPES)}")
    random.seed(0)
    torch.manual_seed(0)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["APEQE_MODEL_DIR"] = scratch
        for repository, spec in specs.items():
            write_backbone(SHAPES[repository], backbone_folder(spec))
        model = load_model(bundle, options.device)  # with no fallback, which would hide a failure
        model.estimator = OneDoubt(**vars(model.estimator))

        print(f"{bundle.name} on {device_name(Device(place.type))} in {inference_dtype(place)}")
        if lack := missing_parser_message(bundle.manifest):
            print(lack)
        for title, suggest in (("Underlines", False), ("With suggestions", True)):
            alone = seconds(model, 1, suggest, options.seconds)
            rate = options.batch / seconds(model, options.batch, suggest, options.seconds)
            print(f"{title}: {1000 * alone:.1f} ms; {rate:.1f} segments/s by {options.batch}")


if __name__ == "__main__":
    main()
