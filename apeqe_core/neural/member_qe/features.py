"""What the estimator reads of each word. W counts the target's words and its end mark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import torch
from torch import Tensor

from apeqe_core.neural.ape.ensemble import Encoded
from apeqe_core.neural.sentence import Sentence, Tokeniser, retokenise
from apeqe_core.reviewer import ShouldStop, never


@dataclass(frozen=True)
class WordFeatures:
    signals: Tensor  # [W, few]: probabilities, attention and the look of the word
    states: Tensor  # [W, many]: a backbone's hidden states
    links: Tensor  # [W, source words]: how much a word renders each
    peaks: tuple[int, ...] | None = None  # as in `Sentence`


class FeatureExtractor(Protocol):
    @property
    def tokeniser(self) -> Tokeniser: ...

    def extract(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop = never
    ) -> tuple[list[WordFeatures], Encoded]:
        """Also gives the members that have read the sentences, and can go on to decode."""
        ...


def extract_all(
    extractors: Sequence[FeatureExtractor], sentences: Sequence[Sentence], should_stop: ShouldStop
) -> tuple[list[WordFeatures], Encoded]:
    """Signals and states side by side. The links, like the pieces, are the first one's."""
    features, encoded = extractors[0].extract(sentences, should_stop)
    for other in extractors[1:]:
        more, _ = other.extract([retokenise(s, other.tokeniser) for s in sentences], should_stop)
        features = list(map(_joined, features, more))
    return features, encoded


def _joined(first: WordFeatures, second: WordFeatures) -> WordFeatures:
    signals = torch.cat([first.signals, second.signals], 1)
    return replace(first, signals=signals, states=torch.cat([first.states, second.states], 1))
