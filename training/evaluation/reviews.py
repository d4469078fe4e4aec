"""Measures a model through the code that checks users' files."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import StatisticsError, correlation

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.ter import TER

from apeqe_core.findings import Review
from apeqe_core.pairs import Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.reviewer import Reviewer, ReviewOptions
from training.data.corpora import Triple, words_of
from training.evaluation.metrics import Confusion, confusion, mcc_interval, progress_of, total
from training.progress import track

_CHUNK = 100


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, float]
    signatures: dict[str, str]
    """sacreBLEU's settings. It reads the text as cut into words by our tokeniser."""


def review_all(
    reviewer: Reviewer,
    triples: Sequence[Triple],
    languages: tuple[str, str],
    options: ReviewOptions,
) -> list[Review]:
    order = sorted(range(len(triples)), key=lambda index: len(triples[index].mt))
    reviews: dict[int, Review] = {}
    for start in track(range(0, len(order), _CHUNK), "checking"):
        chunk = order[start : start + _CHUNK]
        pairs = [Pair(triples[index].source, triples[index].mt, *languages) for index in chunk]
        reviews.update(zip(chunk, check_pairs(pairs, reviewer, options), strict=True))
    return [reviews[index] for index in range(len(triples))]


def score_reviews(
    triples: Sequence[Triple], reviews: Sequence[Review], with_fixes: bool
) -> Evaluation:
    scores = _highlight_scores(triples, reviews)
    if not all(triple.pe for triple in triples):
        return Evaluation(_rounded(scores), {})
    ter, bleu = TER(case_sensitive=True), BLEU(tokenize="none", force=True)
    goals = [_spaced(triple.pe) for triple in triples]
    before = [_spaced(triple.mt) for triple in triples]
    hter = [
        min(ter.sentence_score(mt, [pe]).score, 100) for mt, pe in zip(before, goals, strict=True)
    ]
    with suppress(StatisticsError):  # undefined where either side is constant
        scores["segment_pearson"] = correlation([review.score for review in reviews], hter)
    signatures = {"ter": str(ter.get_signature())}
    if with_fixes:
        scores |= _fix_scores(triples, reviews)
        after = [_spaced(r.post_edit(t.mt)) for t, r in zip(triples, reviews, strict=True)]
        for name, metric in (("ter", ter), ("bleu", bleu)):
            scores[f"{name}_before"] = metric.corpus_score(before, [goals]).score
            scores[f"{name}_after"] = metric.corpus_score(after, [goals]).score
            signatures[name] = str(metric.get_signature())
    return Evaluation(_rounded(scores), signatures)


def _rounded(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in scores.items()}


def _spaced(text: str) -> str:
    return " ".join(words_of(text))


def _highlight_scores(triples: Sequence[Triple], reviews: Sequence[Review]) -> dict[str, float]:
    """A token counts as flagged if any finding covers a part of it."""
    by_source: dict[str, list[Confusion]] = defaultdict(list)
    for triple, review in zip(triples, reviews, strict=True):
        marks = [finding for finding in review.findings if finding.start < finding.end]
        flagged = [any(map(token.overlaps, marks)) for token in triple.tokens]
        by_source[triple.source].append(confusion(flagged, triple.tags.words))
    sentences = [total(translations) for translations in by_source.values()]
    words = total(sentences)
    low, high = mcc_interval(sentences)
    return {
        "segments": len(triples),
        "segments_flagged": sum(bool(review.findings) for review in reviews) / len(reviews),
        "word_mcc": words.mcc,
        "word_mcc_low": low,
        "word_mcc_high": high,
        "word_precision": words.precision,
        "word_recall": words.recall,
        "f1_mult": words.f1_mult,
        "accuracy": words.accuracy,
    }


def _fix_scores(triples: Sequence[Triple], reviews: Sequence[Review]) -> dict[str, float]:
    steps = [
        progress_of(fix, triple)
        for triple, review in zip(triples, reviews, strict=True)
        for fix in review.preferred_fixes()
    ]
    findings = [finding for review in reviews for finding in review.findings]
    return {
        "findings_with_suggestion": sum(bool(f.suggestions) for f in findings)
        / max(len(findings), 1),
        "fixes_per_100": 100 * len(steps) / len(triples),
        "fixes_closer": sum(step > 0 for step in steps) / max(len(steps), 1),
        "fixes_further": sum(step < 0 for step in steps) / max(len(steps), 1),
    }
