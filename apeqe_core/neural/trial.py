"""An estimator that has no bundle yet, and says only how much it doubts each passage."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import SafetensorError

from apeqe_core.errors import ModelError
from apeqe_core.models.estimators import EstimatorSpec
from apeqe_core.neural.assembly import load_estimator
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.runtime.batching import BATCH_PIECES, batches_by_length
from apeqe_core.neural.runtime.devices import inference_dtype
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Span


class Trial:
    """On the processor, which every machine has."""

    def __init__(
        self,
        spec: EstimatorSpec,
        networks: Path,
        languages: tuple[str, str],
        encoder: Path,
        translator: Path | None,
    ) -> None:
        device = torch.device("cpu")
        dtype = inference_dtype(device)
        backbones = (
            Checkpoint(encoder, device, dtype),
            Checkpoint(translator, device, dtype) if translator else None,
        )
        with _explained("cannot load the model"):
            self._estimator = load_estimator(spec, networks, languages, *backbones)

    def words(self, passage: Passage) -> list[Span]:
        """Those of the target that may be doubted."""
        return [word for word in self._estimator.prepare(passage).words if word.is_open]

    @torch.inference_mode()
    def peaks(self, passages: Sequence[Passage]) -> Iterator[tuple[int, float]]:
        """Each passage's index and highest doubt, the shortest first."""
        sentences = list(map(self._estimator.prepare, passages))
        readable = [n for n, one in enumerate(sentences) if one.words and one.source_words]
        yield from ((n, 0.0) for n in sorted(set(range(len(passages))) - set(readable)))
        for batch in batches_by_length([sentences[n].length for n in readable], BATCH_PIECES):
            own = [sentences[readable[n]] for n in batch]
            with _explained("the model does not run"):
                answers = self._estimator.answer(own, self._estimator.extractor.extract(own))
            yield from ((readable[n], one.peak) for n, one in zip(batch, answers, strict=True))


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, LookupError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"{what}: {' '.join(str(error).split())}") from error
