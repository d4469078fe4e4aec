"""The kinds of backbone. Shapes are named in `decoding.decoder`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from torch import Tensor

from apeqe_core.neural.backbones.lora import Adaptable, Adapter
from apeqe_core.neural.decoding.cache import EncoderOutput
from apeqe_core.neural.decoding.decoder import Decoder, OutputLayer, Shape, SpecialPieces
from apeqe_core.neural.decoding.tree import PrefixTree
from apeqe_core.neural.sentence import Pieces, Sentence, Tokeniser
from apeqe_core.reviewer import ShouldStop, never


class OutputTokeniser(Tokeniser, Protocol):
    """For the language that a translator writes."""

    end: int

    def spell(self, ids: Sequence[int]) -> list[str]:
        """Each piece's text, with its leading space. A piece that has none gives `OBJECT`."""
        ...

    def can_read(self, word: str) -> bool: ...


class TranslatorTokeniser(OutputTokeniser, SpecialPieces, Protocol):
    """For one language pair."""

    prompt: tuple[int, ...]
    """What every input begins with."""
    separator: int
    """A piece that no text contains, which stands before the MT in a member's input."""
    missing_capitals: str
    """Those that it writes as its unknown piece."""
    unknown: int


class EncoderTokeniser(Tokeniser, Protocol):
    size: int

    def whole_word(self, piece: int) -> str:
        """Its letters, if it can be a word by itself. Else empty."""
        ...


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


@dataclass(frozen=True)
class ForcedDecoding:
    """A translator's view of a given output. T counts its pieces and the end mark."""

    written: Tensor  # [T]
    log_probs: Tensor  # [T, vocabulary], all finite
    attention: Tensor  # [T, S]: on the input's own pieces, in the `aligning_layers`' mean
    states: Tensor  # [T, D]: the decoder's last, from which it predicts each piece


def aligning_layers(layers: int) -> range:
    """Those of a decoder whose attention follows the words best: the upper ones, but the last."""
    return range(layers // 2, max(layers - 1, layers // 2 + 1))


class Scorer(Protocol):
    """A translator for one language pair, as far as the estimator and a search need it."""

    input_tokeniser: Tokeniser
    output_tokeniser: OutputTokeniser
    output_embedding: Tensor  # [vocabulary, D]

    def force(
        self, pairs: Sequence[tuple[Pieces, Pieces]], should_stop: ShouldStop = never
    ) -> Iterable[ForcedDecoding]:
        """For each input and its output, in their order. An input may have no pieces."""
        ...

    def prefix_tree(self, given: Pieces, should_stop: ShouldStop = never) -> PrefixTree: ...


class Translator(Adaptable, Protocol):
    """An encoder and a decoder that members can adapt, set up for one language pair."""

    tokeniser: TranslatorTokeniser
    shape: Shape
    embedding: Tensor  # [vocabulary, D]
    output_layer: OutputLayer

    def stack(self, adapters: Sequence[Adapter]) -> Stack: ...


class Encoder(Adaptable, Protocol):
    """Reads text in many languages."""

    tokeniser: EncoderTokeniser

    def table_rows(self, pieces: Sequence[int]) -> Tensor:
        """[pieces, D], standardised and on the CPU."""
        ...

    def encode_texts(
        self, texts: Sequence[Pieces], layers: Sequence[int], should_stop: ShouldStop = never
    ) -> list[Tensor]:
        """Each by itself, as [layers, pieces and an end mark, D]. Layer 0 is the table's rows."""
        ...

    def encode_pairs(
        self,
        sentences: Sequence[Sentence],
        adapter: Adapter,
        layers: Sequence[int],
        should_stop: ShouldStop = never,
    ) -> list[tuple[Tensor, Tensor]]:
        """Each source and its target, read together: [layers, pieces and an end mark, D]."""
        ...
