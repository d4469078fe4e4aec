"""A `QualityEstimator` that reads the members' states, and can be blended with their post-edits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from torch import Tensor

from apeqe_core.alignment import Tags
from apeqe_core.models.estimators import MemberEstimatorSpec
from apeqe_core.neural.ape.ensemble import Encoded
from apeqe_core.neural.ape.post_editor import PostEditor
from apeqe_core.neural.estimate import ErrorProbabilities, Estimate, Highlight, highlights
from apeqe_core.neural.member_qe.blending import blended
from apeqe_core.neural.member_qe.features import FeatureExtractor, extract_all
from apeqe_core.neural.member_qe.network import Network, mean_probabilities
from apeqe_core.neural.member_qe.omissions import missing_words
from apeqe_core.neural.member_qe.polarity import weigh_negations
from apeqe_core.neural.member_qe.thresholds import segment_score, tags_by_threshold
from apeqe_core.neural.sentence import Sentence, prepare
from apeqe_core.reviewer import Passage, ReviewOptions, ShouldStop, Tagger
from apeqe_core.text.negations import NEGATIONS


@dataclass
class MemberEstimator:
    spec: MemberEstimatorSpec
    target_lang: str
    extractors: Sequence[FeatureExtractor]
    networks: Sequence[Network]
    editor: PostEditor | None
    """Its members adapt the first extractor's backbone."""

    def prepare(self, passage: Passage) -> Sentence:
        return prepare(passage, self.extractors[0].tokeniser)

    def estimate(
        self, sentences: Sequence[Sentence], options: ReviewOptions, should_stop: ShouldStop
    ) -> tuple[list[Estimate], Encoded]:
        features, encoded = extract_all(self.extractors, sentences, should_stop)
        sentences = [replace(s, peaks=f.peaks) for s, f in zip(sentences, features, strict=True)]
        probabilities = mean_probabilities(self.networks, features)
        beams: Sequence[Sequence[Tags]] = [()] * len(sentences)
        if self.editor and (self.spec.blend or options.tagger is Tagger.APE):
            beams = self.editor.tags(encoded, sentences, should_stop)
        rows = zip(sentences, probabilities, (own.links for own in features), beams, strict=True)
        return [self._estimate(*row, options) for row in rows], encoded

    def _estimate(
        self,
        sentence: Sentence,
        own: ErrorProbabilities,
        links: Tensor,
        beam: Sequence[Tags],
        options: ReviewOptions,
    ) -> Estimate:
        spec = self.spec
        words = [p * word.is_open for word, p in zip(sentence.words, own.words, strict=True)]
        own = replace(own, words=words)
        own = weighed = blended(spec.blend, own, beam) if spec.blend and beam else own
        if spec.negation_odds:
            weighed = weigh_negations(own, sentence, self.target_lang, spec.negation_odds)
        if options.tagger is Tagger.APE:
            found = highlights(own, beam[0])
        else:
            sure = {one.words for one in highlights(own, tags_by_threshold(spec, own, options))}
            found = highlights(weighed, tags_by_threshold(spec, weighed, options))
            found = [replace(one, is_hunch=one.words not in sure) for one in found]
        named = [self._named(highlight, sentence, links) for highlight in found]
        return Estimate(sentence, own, links, named, segment_score(spec, weighed), beam=beam)

    def _named(self, highlight: Highlight, sentence: Sentence, links: Tensor) -> Highlight:
        """Only a translator's attention tells which source words a gap lacks."""
        gap, negation = highlight.words.start, NEGATIONS.get(self.target_lang)
        if gap < highlight.words.end or not (self.editor and negation):
            return highlight
        return replace(highlight, missing=missing_words(gap, sentence, links, negation))
