"""Each word's features from an encoder's pass over source and target.

W target words with the end mark, V source words, D width of the model.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.models.estimators import ExtractorSpec
from apeqe_core.neural.ape.ensemble import Encoded
from apeqe_core.neural.backbones.lora import Adapter
from apeqe_core.neural.backbones.protocols import Encoder
from apeqe_core.neural.member_qe.features import WordFeatures
from apeqe_core.neural.runtime.batching import membership
from apeqe_core.neural.sentence import Sentence, Word
from apeqe_core.reviewer import ShouldStop, never
from apeqe_core.spans import Span

_SHARPNESS = 20
"""Turns cosines into shares."""


class EncoderFeatures:
    def __init__(self, encoder: Encoder, adapter: Adapter, spec: ExtractorSpec) -> None:
        self.tokeniser = encoder.tokeniser
        self._encoder, self._adapter = encoder, adapter
        self._layers = spec.attention_layer, *spec.state_layers

    def extract(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop = never
    ) -> tuple[list[WordFeatures], Encoded]:
        states = self._encoder.encode_pairs(sentences, self._adapter, self._layers, should_stop)
        return [_features(s, *sides) for s, sides in zip(sentences, states, strict=True)], ()


def _features(sentence: Sentence, source: Tensor, target: Tensor) -> WordFeatures:
    words = _means(sentence.words, target)  # [layers, W, D]
    # The mark that ends the source stands for no word, and is left out of the links.
    sources = _means(sentence.source_words, source[0]).detach()
    cosines = _directions(words[0].detach()) @ _directions(sources).T  # [W, V + 1]
    links, claims = (cosines * _SHARPNESS).softmax(1), (cosines * _SHARPNESS).softmax(0)
    likeness = [cosines.amax(1), links.amax(1), (links * claims).sum(1), claims.sum(1).log1p()]
    signals = torch.cat([torch.stack(likeness, 1), target.new_tensor(_looks(sentence))], 1)
    return WordFeatures(signals, torch.cat(words[1:].unbind(), 1), (links * claims)[:, :-1])


def _means(words: Sequence[Word], states: Tensor) -> Tensor:
    """Of each word's pieces, and last the end mark's."""
    length = states.shape[-2]
    owns = membership([*(w.pieces for w in words), Span(length - 1, length)], length, states.device)
    return owns / owns.sum(1, keepdim=True) @ states


def _directions(states: Tensor) -> Tensor:
    """What all words of one side share is mostly their language."""
    return functional.normalize(states - states.mean(0))


def _looks(sentence: Sentence) -> list[list[float]]:
    source = {word.of(sentence.source.view).lower() for word in sentence.source_words}
    words = [word.of(sentence.target.view) for word in sentence.words]
    ratio = math.log((len(sentence.target.ids) + 1) / (len(sentence.source.ids) + 1))
    return [
        [word.lower() in source, word[:1].isalnum(), not word, words.count(word) > 1, ratio]
        for word in [*words, ""]
    ]
