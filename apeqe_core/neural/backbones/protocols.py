"""The two kinds of backbone. Shapes are named in `decoding.decoder`."""

from collections.abc import Sequence
from typing import Protocol

from torch import Tensor

from apeqe_core.neural.backbones.lora import Adaptable, Adapter
from apeqe_core.neural.decoding.cache import EncoderOutput
from apeqe_core.neural.decoding.decoder import Decoder, OutputLayer, Shape, SpecialPieces
from apeqe_core.neural.sentence import Sentence, Tokeniser
from apeqe_core.reviewer import ShouldStop, never


class TranslatorTokeniser(Tokeniser, SpecialPieces, Protocol):
    """For one language pair."""

    prompt: tuple[int, ...]
    """What every input begins with."""
    separator: int
    """A piece that no text contains, which stands before the MT in a member's input."""
    missing_capitals: str
    """Those that it writes as its unknown piece."""
    unknown: int

    def spell(self, ids: Sequence[int]) -> list[str]:
        """Each piece's text, with its leading space. A piece that has none gives `OBJECT`."""
        ...

    def can_read(self, word: str) -> bool: ...


class Stack(Decoder, Protocol):
    """A translator's forward pass for several members at once, each with its own adapter."""

    def encode(
        self,
        inputs: Sequence[Tensor],
        members: Sequence[int] | None = None,
        should_stop: ShouldStop = never,
    ) -> list[EncoderOutput]:
        """`inputs` has a [B, S] for each of `members`, or of all, padded on the right.

        A member with factors has [B, S, 1 + factors].
        """
        ...


class Translator(Adaptable, Protocol):
    """An encoder and a decoder, set up for one language pair."""

    tokeniser: TranslatorTokeniser
    shape: Shape
    embedding: Tensor  # [vocabulary, D]
    output_layer: OutputLayer

    def stack(self, adapters: Sequence[Adapter]) -> Stack: ...


class Encoder(Adaptable, Protocol):
    """Reads a source and its target together."""

    tokeniser: Tokeniser

    def encode_pairs(
        self,
        sentences: Sequence[Sentence],
        adapter: Adapter,
        layers: Sequence[int],
        should_stop: ShouldStop = never,
    ) -> list[tuple[Tensor, Tensor]]:
        """The states of each source and target, [layers, pieces and an end mark, D]."""
        ...
