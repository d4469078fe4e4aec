"""A `QualityEstimator` over frozen backbones, for any pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from apeqe_core.models.estimators import EstimatorSpec
from apeqe_core.neural.ape.ensemble import Encoded
from apeqe_core.neural.estimate import ErrorProbabilities, Estimate
from apeqe_core.neural.qe.decisions import Answers, calibrated, decide, limits_for
from apeqe_core.neural.qe.features import FeatureExtractor, PairFeatures
from apeqe_core.neural.qe.network import Network, mean_log_odds
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import Passage, ReviewOptions, ShouldStop


@dataclass
class Estimator:
    spec: EstimatorSpec
    extractor: FeatureExtractor
    networks: Sequence[Network]

    def prepare(self, passage: Passage) -> Sentence:
        return self.extractor.prepare(passage)

    def estimate(
        self, sentences: Sequence[Sentence], options: ReviewOptions, should_stop: ShouldStop
    ) -> tuple[list[Estimate], Encoded]:
        limits = limits_for(self.spec, options)
        estimates = list(map(_unread, sentences))
        if rows := [n for n, one in enumerate(sentences) if one.words and one.source_words]:
            readable = [sentences[n] for n in rows]
            features = self.extractor.extract(readable, should_stop)
            for n, own, answers in zip(
                rows, features, self.answer(readable, features), strict=True
            ):
                estimates[n] = decide(sentences[n], own, answers, *limits)
        return estimates, ()

    def answer(
        self, sentences: Sequence[Sentence], features: Sequence[PairFeatures]
    ) -> list[Answers]:
        features = list(map(self.readable, features))
        log_odds = mean_log_odds(self.networks, features, self.spec.specialists)
        return [
            calibrated(self.spec, own, _are_open(sentence), len(sentence.source_words))
            for sentence, own in zip(sentences, log_odds, strict=True)
        ]

    def readable(self, features: PairFeatures) -> PairFeatures:
        return features if self.spec.reads_decoder_states else features.without_decoder_states()


def _are_open(sentence: Sentence) -> Tensor:
    return torch.tensor([word.is_open for word in (*sentence.source_words, *sentence.words)])


def _unread(sentence: Sentence) -> Estimate:
    """For a passage of which the encoder cannot read one side."""
    words = len(sentence.words)
    links = torch.zeros(words + 1, len(sentence.source_words))
    return Estimate(
        sentence, ErrorProbabilities([0.0] * words, [0.0] * (words + 1)), links, (), 0.0
    )
