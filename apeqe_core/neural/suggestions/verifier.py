"""Compares the estimates of a sentence before and after an edit."""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher

from apeqe_core.morphology.lexicon import has_list, lemma
from apeqe_core.neural.ape.reranker import CandidateFeatures, squash
from apeqe_core.neural.estimate import LIKELY_EDIT, Estimate, Highlight
from apeqe_core.neural.suggestions.proposals import Proposal, forms_beyond, words_beyond
from apeqe_core.spans import Edit, Span
from apeqe_core.text.negations import negation_gap
from apeqe_core.text.words import word_spans

_RENDERS_FROM = 0.5
"""The share of a source word's links from which a word is taken to render it."""
_CONTENT_LETTERS = 4


class Comparison:
    def __init__(self, before: Estimate, after: Estimate, highlight: Highlight, edit: Edit) -> None:
        self._before, self._after, self._highlight, self._edit = before, after, highlight, edit
        self._place = highlight.place(before.sentence)
        start, end = min(edit.start, self._place.start), max(edit.end, self._place.end)
        growth = len(edit.text) - (edit.end - edit.start)
        self._old, self._new = Span(start, end), Span(start, end + growth)
        """All that was doubted or has changed."""

    def raises_doubt(self) -> bool:
        """Whether an error of meaning is now reported on words that had none."""
        before, after = self._before, self._after
        missing = [span for one in before.highlights for span in one.missing]
        known = [self._moved(one.place(before.sentence)) for one in before.highlights]
        return any(
            not any(old.overlaps(span) for span in one.missing for old in missing)
            and not any(map(one.place(after.sentence).touches, known))
            for one in after.highlights
            if one.rule != LIKELY_EDIT
        )

    def lowers_doubt(self) -> bool:
        if self._highlight.rule == LIKELY_EDIT:
            return self._edits(self._after, self._new) < self._edits(self._before, self._old)
        return self._doubt(self._after, self._new) < self._doubt(self._before, self._old)

    def lacks_evidence(self, languages: tuple[str, str]) -> bool:
        """Whether it changes a negation against the source, or drops a source word's rendering."""
        before, after = self._before.sentence.passage, self._after.sentence.passage
        gaps = (negation_gap(one.source, one.target, languages) for one in (before, after))
        if next(gaps) < next(gaps):
            return True
        if len(word_spans(self._edit.text)) >= len(word_spans(self._edit.of(before.target))):
            return False
        was, now = (one.links.sum(0).tolist() for one in (self._before, self._after))
        return any(
            word.end - word.start >= _CONTENT_LETTERS and old >= _RENDERS_FROM and new < old / 2
            for word, old, new in zip(self._before.sentence.source_words, was, now, strict=True)
        )

    def features(self) -> CandidateFeatures:
        before, after, edit = self._before, self._after, self._edit
        sentence = before.sentence
        old, new = edit.of(sentence.passage.target), edit.text
        replaced = _within(before.probabilities.words, before, edit)
        written = Span(edit.start, edit.start + len(new))
        growth = len(word_spans(new)) - len(word_spans(old))
        was, now = self._doubt(before, self._old), self._doubt(after, self._new)
        covered = [float(one.links.sum(0).clamp(max=1).sum()) for one in (before, after)]
        sources = len(sentence.source_words)
        return {
            "bias": 1.0,
            "doubt before": _log_odds(was),
            "doubt after": _log_odds(now),
            "source's doubt rises": _log_odds(max(after.doubts[:sources]))
            - _log_odds(max(before.doubts[:sources])),
            "risk falls": _log_odds(before.risk) - _log_odds(after.risk),
            "edits before": _log_odds(max(replaced, default=was)),
            "edits after": _log_odds(
                max(_within(after.probabilities.words, after, written), default=now)
            ),
            "least edit": min(replaced, default=was),
            "expected gain": squash(sum(p - 0.5 for p in replaced)),
            "edits fall": squash(sum(before.probabilities.words) - sum(after.probabilities.words)),
            "coverage rises": squash(covered[1] - covered[0]),
            "surprisal falls": squash(before.surprisal - after.surprisal),
            "insertion": float(not replaced),
            "deletion": float(not new),
            "words replaced": math.log1p(len(replaced)),
            "words added": math.log1p(max(growth, 0)),
            "words dropped": math.log1p(max(-growth, 0)),
            "words beyond": math.log1p(words_beyond(edit, self._place, sentence)),
            "forms beyond": math.log1p(forms_beyond(edit, self._place, sentence)),
            "words left": math.log1p(
                words_beyond(Edit(self._place.start, self._place.end, ""), edit, sentence)
            ),
            "likeness": SequenceMatcher(None, old.lower(), new.lower()).ratio(),
        }

    def _doubt(self, estimate: Estimate, place: Span) -> float:
        """The highest there, or in the source words that are missing."""
        sentence, missing = estimate.sentence, self._highlight.missing
        own = _within(estimate.doubts[len(sentence.source_words) :], estimate, place, reach=1)
        sources = zip(sentence.source_words, estimate.doubts, strict=False)
        is_gap = self._place.start == self._place.end
        own += [
            p for word, p in sources if is_gap and (not missing or any(map(word.overlaps, missing)))
        ]
        return max(own, default=0.0)

    def _edits(self, estimate: Estimate, place: Span) -> float:
        return sum(_within(estimate.probabilities.words, estimate, place, reach=1))

    def _moved(self, place: Span) -> Span:
        if place.touches(self._old):
            return Span(
                min(place.start, self._old.start), self._new.end + max(place.end - self._old.end, 0)
            )
        shift = (self._new.end - self._old.end) * (place.start > self._old.start)
        return Span(place.start + shift, place.end + shift)


def proposer_features(
    proposal: Proposal, voices: Sequence[str], passage_text: str, language: str
) -> CandidateFeatures:
    """What its proposer says of it. `voices` names the writer's."""
    new = [span.of(proposal.edit.text) for span in word_spans(proposal.edit.text)]
    is_made_up = has_list(language) and any(
        word.isalpha() and word not in passage_text and not _is_listed(word, language)
        for word in new
    )
    found = {"unlisted word": float(is_made_up)}
    if (weighing := proposal.weighing) is None:
        is_copy = proposal.nearness == 1
        return found | {
            "nearness": proposal.nearness * (not is_copy),
            "copy": float(is_copy),
            "need": proposal.need,
        }
    gains = zip(voices, weighing.gains, strict=True)
    found |= {f"gain {name}": squash(gain) for name, gain in gains}
    return found | {"cost": math.log(weighing.cost + 0.1), "gain": proposal.merit / 10}


def with_rivalry(rivals: Sequence[CandidateFeatures]) -> list[CandidateFeatures]:
    """Adds how each stands to the best of the other edits for the same finding."""
    found = []
    for own in rivals:
        others = [one for one in rivals if one is not own]
        more = {}
        for name, scale in (("gain", 10), ("risk falls", 1), ("nearness", 10)):
            if name in own:
                best = max([0.0, *(one[name] for one in others)])
                more[f"lead in {name}"] = squash(scale * (own[name] - best))
        found.append(own | more)
    return found


def _is_listed(word: str, language: str) -> bool:
    return bool(lemma(word.lower(), language) or lemma(word.capitalize(), language))


def _within(
    values: Sequence[float], estimate: Estimate, place: Span, reach: int = 0
) -> list[float]:
    """Those of the target's words there. `reach` takes in the neighbours of an empty place."""
    wide = (
        Span(place.start - 2 * reach, place.end + 2 * reach) if place.start == place.end else place
    )
    return [
        p for word, p in zip(estimate.sentence.words, values, strict=True) if word.overlaps(wide)
    ]


def _log_odds(probability: float) -> float:
    kept = min(max(probability, 1e-3), 1 - 1e-3)
    return math.log(kept / (1 - kept)) / 2
