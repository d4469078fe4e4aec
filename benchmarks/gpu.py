"""A bundle's speed on a GPU, with no download: its backbone has the real shape and random weights.

    python benchmarks/gpu.py [--model en-de-wmt16] [--device cuda] [--repeats 50]

Random weights write nonsense, so each segment gets one search of a fixed number of steps.
"""

import argparse
import io
import os
import random
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import sentencepiece
import torch
from transformers import T5Config, T5ForConditionalGeneration

from apeqe_core.models import backbone_folder
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.ape.candidates import BEAM_WIDTH
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.decoding.beam_search import Goal
from apeqe_core.neural.decoding.fixed_search import search
from apeqe_core.neural.runtime.devices import choose_device, inference_dtype
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Device, Passage, ReviewOptions

WORDS = [first + second for first in "bdfgklmnprst" for second in ("ar", "en", "il", "os", "ut")]
SOURCE_PIECES, TARGET_PIECES, PREFIX, STEPS, BATCH = 25, 30, 12, 10, 64


def write_backbone(folder: Path) -> None:
    """transformers' default sizes are t5-small's."""
    T5ForConditionalGeneration(T5Config()).save_pretrained(folder)
    vocabulary = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*WORDS, "translate English to German:"]),
        model_writer=vocabulary,
        model_type="word",
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    (folder / "spiece.model").write_bytes(vocabulary.getvalue())


def seconds(work: Callable[[list[Passage]], object], segments: int, repeats: int) -> float:
    """The median, after a run that warms up. No text comes twice, and results reach the host."""
    times = []
    for _ in range(repeats + 1):
        passages = [
            Passage(*(" ".join(random.choices(WORDS, k=n)) for n in (SOURCE_PIECES, TARGET_PIECES)))
            for _ in range(segments)
        ]
        start = time.perf_counter()
        work(passages)
        times.append(time.perf_counter() - start)
    return median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en-de-wmt16")
    parser.add_argument("--device", type=Device, default=Device.CUDA)
    parser.add_argument("--repeats", type=int, default=50)
    options = parser.parse_args()
    bundle, place = open_bundle(options.model), choose_device(options.device)
    with TemporaryDirectory() as scratch:
        os.environ["APEQE_MODEL_DIR"] = scratch
        write_backbone(backbone_folder(bundle.manifest.members_backbone))
        # With a blend, random weights would decode to the length limit.
        older = bundle.manifest.member_estimator
        manifest = replace(bundle.manifest, member_estimator=older and replace(older, blend=None))
        model = load_model(replace(bundle, manifest=manifest), options.device)
    assert model.editor
    ensemble = model.editor.correcting

    def underline(passages: list[Passage]) -> None:
        model.review(passages, ReviewOptions(suggest=False))

    @torch.inference_mode()
    def suggest(passages: list[Passage]) -> None:
        underline(passages)
        sentences = [prepare(passage, ensemble.tokeniser) for passage in passages]
        prefixes = [sentence.target.ids[:PREFIX] for sentence in sentences]
        state = ensemble.start(ensemble.encode(sentences), prefixes)
        search(state, [Goal(STEPS)] * len(sentences), BEAM_WIDTH)

    name = torch.cuda.get_device_name() if place.type == "cuda" else place.type
    print(f"{bundle.name}, {len(ensemble.members)} members, on {name} in {inference_dtype(place)}")
    print(f"Underlines: {1000 * seconds(underline, 1, options.repeats):.1f} ms")
    print(f"Underlines and a search: {1000 * seconds(suggest, 1, options.repeats):.1f} ms")
    rate = BATCH / seconds(suggest, BATCH, max(options.repeats // 10, 1))
    print(f"The same in batches of {BATCH}: {rate:.1f} segments/s")


if __name__ == "__main__":
    main()
