"""Propose, then verify: the edits for a sentence's findings, and other wordings on request."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from apeqe_core.neural.ape.proofreading import makes_up_a_word
from apeqe_core.neural.ape.reranker import CandidateFeatures
from apeqe_core.neural.estimate import (
    LIKELY_EDIT,
    Estimate,
    Highlight,
    QualityEstimator,
    linked_sources,
)
from apeqe_core.neural.runtime.batching import BATCH_PIECES, batches_by_length
from apeqe_core.neural.suggestions import proposals
from apeqe_core.neural.suggestions.dictionary import Dictionary
from apeqe_core.neural.suggestions.proposals import Proposal
from apeqe_core.neural.suggestions.search import ON_REQUEST, Effort
from apeqe_core.neural.suggestions.verifier import Comparison, proposer_features, with_rivalry
from apeqe_core.neural.suggestions.wordings import other_wordings
from apeqe_core.neural.suggestions.writer import Reading, Writer
from apeqe_core.reviewer import Passage, ReviewOptions, ShouldStop
from apeqe_core.spans import Edit, Span, apply_edits

Candidates = dict[Highlight, list[tuple[Edit, CandidateFeatures]]]

_VERIFIED, _VERIFIED_FOR_EDIT, _VERIFIED_UNWEIGHED = 3, 2, 8
"""How many of a finding's proposals are read: for an error, a likely edit, and with no writer."""
_LEAST_GAIN, _LEAST_GAIN_FOR_EDIT = -3.0, 0.0
_SURE_COST = 2.0
"""Up to this surprisal, a word that no list has is taken to be a rare one."""
_MOST_FINDINGS = 6
"""In one passage. One with more needs translating anew."""
_MOST_WORDINGS = 5


@dataclass(frozen=True)
class Suggester:
    estimator: QualityEstimator
    languages: tuple[str, str]
    writer: Writer | None
    dictionary: Dictionary | None = None
    """It stands in where there is no writer."""

    def candidates(
        self, estimate: Estimate, options: ReviewOptions, should_stop: ShouldStop
    ) -> Candidates:
        """Only those that lower the doubt, raise no other, and do not go against the source."""
        if not estimate.highlights:
            return {}
        highlights = sorted(estimate.highlights, key=lambda one: (one.rule, -one.confidence))
        highlights = highlights[:_MOST_FINDINGS]
        reading = self.writer.read(estimate.sentence, should_stop) if self.writer else None
        proposed = self._propose(estimate, highlights, reading, options)
        chosen = {one: _promising(one, own) for one, own in zip(highlights, proposed, strict=True)}
        found = self._verified(estimate, chosen, options, should_stop)
        if reading:
            again = {
                one: _promising(one, self._by_phrase(estimate, one, reading, should_stop))
                for one in highlights
                if not found[one] and one.rule != LIKELY_EDIT
            }
            found |= self._verified(estimate, again, options, should_stop)
        return {one: found.get(one, []) for one in estimate.highlights}

    def wordings(
        self, estimate: Estimate, place: Span, options: ReviewOptions, should_stop: ShouldStop
    ) -> list[Edit]:
        """For the words there, or for the gap. They need not be better, but may raise no doubt."""
        words = estimate.sentence.words
        first = sum(word.end <= place.start for word in words)
        highlight = Highlight(Span(first, first + sum(map(place.overlaps, words))), 0.0)
        reading = self.writer.read(estimate.sentence, should_stop) if self.writer else None
        [proposed] = self._propose(estimate, [highlight], reading, options, ON_REQUEST)
        languages = self._languages(options)
        other = other_wordings(
            proposed, highlight.place(estimate.sentence), estimate.sentence, languages[1]
        )
        edits = list(islice(other, 2 * _MOST_WORDINGS))
        after = self._estimates(estimate, edits, options, should_stop)
        compared = ((edit, Comparison(estimate, after[edit], highlight, edit)) for edit in after)
        kept = [e for e, c in compared if not (c.raises_doubt() or c.lacks_evidence(languages))]
        return kept[:_MOST_WORDINGS]

    def _propose(
        self,
        estimate: Estimate,
        highlights: Sequence[Highlight],
        reading: Reading | None,
        options: ReviewOptions,
        effort: Effort | None = None,
    ) -> list[list[Proposal]]:
        languages, dictionary = self._languages(options), self.dictionary
        if reading:
            passage, found = (
                estimate.sentence.passage,
                proposals.by_writer(reading, estimate, highlights, effort),
            )
            return [
                [one for one in own if not _is_made_up(one, passage, languages[1])] for own in found
            ]
        return [
            [
                *proposals.deletion(estimate, one),
                *(
                    proposals.by_dictionary(dictionary, estimate, one, languages)
                    if dictionary
                    else ()
                ),
            ]
            for one in highlights
        ]

    def _by_phrase(
        self, estimate: Estimate, highlight: Highlight, reading: Reading, should_stop: ShouldStop
    ) -> list[Proposal]:
        sentence = estimate.sentence
        spans = highlight.missing or linked_sources(highlight, sentence, estimate.links)
        if not (spans and self.writer):
            return []
        phrase = " ".join(span.of(sentence.passage.source) for span in spans)
        alone = self.writer.read_alone(phrase, sentence, should_stop)
        return proposals.by_phrase(reading, alone, highlight.place(sentence))

    def _verified(
        self,
        estimate: Estimate,
        proposed: dict[Highlight, list[Proposal]],
        options: ReviewOptions,
        should_stop: ShouldStop,
    ) -> Candidates:
        edits = [one.edit for one in chain(*proposed.values())]
        after = self._estimates(estimate, edits, options, should_stop)
        passage, languages = estimate.sentence.passage, self._languages(options)
        voices = self.writer.voices if self.writer else ()
        text, found = f"{passage.source} {passage.target}", Candidates()
        for highlight, own in proposed.items():
            kept: dict[Edit, CandidateFeatures] = {}
            for one in (one for one in own if one.edit in after):
                change = Comparison(estimate, after[one.edit], highlight, one.edit)
                if change.lowers_doubt() and not (
                    change.raises_doubt() or change.lacks_evidence(languages)
                ):
                    said = proposer_features(one, voices, text, languages[1])
                    kept.setdefault(one.edit, change.features() | said)
            found[highlight] = list(zip(kept, with_rivalry(list(kept.values())), strict=True))
        return found

    def _estimates(
        self,
        estimate: Estimate,
        edits: Sequence[Edit],
        options: ReviewOptions,
        should_stop: ShouldStop,
    ) -> dict[Edit, Estimate]:
        """In their order, but for any that leaves no word."""
        source, target = estimate.sentence.passage.source, estimate.sentence.passage.target
        edited = {
            e: self.estimator.prepare(Passage(source, apply_edits(target, [e]))) for e in edits
        }
        edits = [edit for edit, sentence in edited.items() if sentence.words]
        found: dict[Edit, Estimate] = {}
        for batch in batches_by_length([edited[e].length for e in edits], 2 * BATCH_PIECES):
            own = [edits[n] for n in batch]
            estimates, _ = self.estimator.estimate([edited[e] for e in own], options, should_stop)
            found.update(zip(own, estimates, strict=True))
        return {edit: found[edit] for edit in edits}

    def _languages(self, options: ReviewOptions) -> tuple[str, str]:
        source, _, target = (options.pair or "").partition("-")
        return (source, target) if target else self.languages


def _promising(highlight: Highlight, proposed: Sequence[Proposal]) -> list[Proposal]:
    is_edit = highlight.rule == LIKELY_EDIT
    least = _LEAST_GAIN_FOR_EDIT if is_edit else _LEAST_GAIN
    kept = [one for one in proposed if not one.weighing or one.merit > least]
    most = _VERIFIED if kept and kept[0].weighing else _VERIFIED_UNWEIGHED
    return kept[: _VERIFIED_FOR_EDIT if is_edit else most]


def _is_made_up(proposal: Proposal, passage: Passage, language: str) -> bool:
    is_unsure = proposal.weighing is not None and proposal.weighing.cost > _SURE_COST
    return is_unsure and makes_up_a_word(proposal.edit, passage, language)
