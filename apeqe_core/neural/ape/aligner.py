"""MT-aligned's factor: the source piece that the SRC member looks at most, made to write the MT."""

from collections.abc import Sequence

import torch
from torch import Tensor

from apeqe_core.models.manifest import AlignmentSpec, MemberInput
from apeqe_core.neural.ape.ensemble import Ensemble, Member
from apeqe_core.neural.backbones.lora import Adapter
from apeqe_core.neural.backbones.protocols import Translator
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import ShouldStop, never


class Aligner:
    def __init__(self, backbone: Translator, guide: Adapter, spec: AlignmentSpec) -> None:
        """`guide` is the SRC member's adapter."""
        shape = backbone.shape
        fits = spec.heads and set(spec.heads) <= set(range(shape.heads))
        if not (fits and 0 <= spec.layer < shape.layers):
            raise ValueError("the backbone has no such layer or heads as the alignment names")
        self._alone = Ensemble(backbone, [Member(MemberInput.SRC, guide)])
        self.guide, self.spec = guide, spec

    def __call__(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop = never
    ) -> list[list[list[int]]]:
        known = [sentence.peaks for sentence in sentences if sentence.peaks is not None]
        if len(known) < len(sentences):
            known = self.peaks(self.attention(sentences, should_stop)[-1], sentences)
        tokeniser, columns = self._alone.tokeniser, []
        for peaks, sentence in zip(known, sentences, strict=True):
            source = sentence.source.ids or (tokeniser.end,)
            aligned = (source[n] for n in peaks)
            columns.append([[*tokeniser.prompt, tokeniser.separator, *aligned, tokeniser.end]])
        return columns

    def peaks(self, attention: Tensor, sentences: Sequence[Sentence]) -> list[tuple[int, ...]]:
        """From the guide's attention in the chosen layer, shaped as `attention` gives it."""
        means = attention[:, list(self.spec.heads)].mean(1)
        return [
            tuple(mean[: len(s.target.ids), : max(len(s.source.ids), 1)].argmax(1).tolist())
            for mean, s in zip(means, sentences, strict=True)
        ]

    @torch.no_grad()
    def attention(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop = never
    ) -> list[Tensor]:
        """For each layer up to the chosen one, [B, H, target pieces, source pieces], padded."""
        alone, depth = self._alone, self.spec.layer + 1
        encodings = alone.encode(sentences, should_stop)
        rows = [[alone.tokeniser.start, *s.target.ids[:-1]] for s in sentences]
        pieces = pad(rows, alone.backbone.device, alone.tokeniser.pad)
        decoded = alone.stack.decode(pieces[:, None], encodings, None, None, should_stop, depth)
        return [layer[0][..., len(alone.tokeniser.prompt) :] for layer in decoded.attention]
