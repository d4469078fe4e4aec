"""What apeqe is compared with: its own backbone, run by CTranslate2 and by transformers."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sentencepiece import SentencePieceProcessor

_PROMPT = "translate English to German: "
_BEAM = 4
_LONGEST = 128
_BATCH = 32
_MEMBERS = 5


class Peer(NamedTuple):
    seconds: float
    """The median for one segment at a time."""
    rate: float
    """Segments a second, in batches."""


def time_ctranslate2(backbone: Path, sources: Sequence[str], threads: int) -> Peer:
    """One model in int8, from text to text."""
    import ctranslate2

    _quieten_transformers()
    with TemporaryDirectory() as folder:
        converter = ctranslate2.converters.TransformersConverter(str(backbone))
        converter.convert(folder, quantization="int8", force=True)
        model = ctranslate2.Translator(folder, "cpu", compute_type="int8", intra_threads=threads)
    pieces = _pieces(backbone)

    def translate(texts: Sequence[str]) -> list[str]:
        batch = [[*pieces.encode(_PROMPT + text, out_type=str), "</s>"] for text in texts]
        results = model.translate_batch(
            batch, beam_size=_BEAM, max_batch_size=_BATCH, max_decoding_length=_LONGEST
        )
        return [pieces.decode(result.hypotheses[0]) for result in results]

    translate(sources[:1])
    single = median(_timed(partial(translate, [source])) for source in sources)
    return Peer(single, len(sources) / _timed(partial(translate, sources)))


def time_transformers(backbone: Path, sources: Sequence[str], threads: int) -> float:
    """The median for five fp32 models, each of which decodes the segment in turn."""
    import torch
    from transformers import T5ForConditionalGeneration

    _quieten_transformers()
    torch.set_num_threads(threads)
    models = [T5ForConditionalGeneration.from_pretrained(backbone) for _ in range(_MEMBERS)]
    pieces = _pieces(backbone)

    def translate(source: str, longest: int = _LONGEST) -> None:
        ids = torch.tensor([[*pieces.encode(_PROMPT + source), pieces.eos_id()]])
        for model in models:
            model.generate(ids, num_beams=_BEAM, max_new_tokens=longest)

    translate(sources[0], longest=2)
    return median(_timed(partial(translate, source)) for source in sources)


def _pieces(backbone: Path) -> Any:
    return SentencePieceProcessor(model_file=str(backbone / "spiece.model"))


def _quieten_transformers() -> None:
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
