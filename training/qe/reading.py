"""Examples as a network takes them: the backbones' features, and each word's labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import torch
from torch import Tensor

from apeqe_core.models import backbone_folder
from apeqe_core.models.manifest import BackboneSpec
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.protocols import Encoder
from apeqe_core.neural.backbones.registry import load_encoder, load_scorer
from apeqe_core.neural.qe.features import FeatureExtractor
from apeqe_core.neural.qe.questions import Question
from apeqe_core.neural.runtime.devices import inference_dtype
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Span
from training.data.examples import Change, Example, Mark
from training.qe.store import Stored, stored_features
from training.recipes.estimator import EstimatorRecipe
from training.stages import fingerprint

_ALIGNED_FROM = 0.4
"""The share of a word's links that must lead to the changed words, for it to render them."""


@dataclass(frozen=True)
class Labelled:
    example: Example
    stored: Stored
    labels: Tensor  # [source words and then target words, questions], -1 where none is known


def read_examples(
    recipe: EstimatorRecipe, examples: Sequence[Example], folder: Path, device: torch.device
) -> dict[Example, Labelled]:
    """A planted error is left out if it cannot be told which words it has made wrong."""

    def checkpoint(spec: BackboneSpec) -> Checkpoint:
        return Checkpoint(backbone_folder(spec), device, inference_dtype(device))

    @cache
    def encoder() -> Encoder:
        return load_encoder(checkpoint(recipe.encoder), max(recipe.layers))

    def extractor(language: str) -> FeatureExtractor:
        spec = recipe.translator if language else None
        translator = load_scorer(checkpoint(spec), "en", language) if spec else None
        return FeatureExtractor(encoder(), recipe.layers, translator)

    wanted: dict[str, set[Passage]] = {}
    for example in examples:
        language, is_swapped = _reading(recipe, example)
        own = [example.passage, *([example.change.correct] if example.change else [])]
        wanted.setdefault(language, set()).update(p.swapped() if is_swapped else p for p in own)
    stores = {}
    for language, passages in wanted.items():
        causes = recipe.encoder, recipe.layers, language and recipe.translator
        place = folder / f"features-{language or 'any'}-{fingerprint(causes)}"
        stores[language] = stored_features(place, passages, partial(extractor, language), device)

    def stored(example: Example, passage: Passage) -> Stored | None:
        language, is_swapped = _reading(recipe, example)
        found = stores[language].get(passage.swapped() if is_swapped else passage)
        return found.swapped() if found and is_swapped else found

    labelled = {}
    for example in examples:
        own_features, marks = stored(example, example.passage), example.marks
        if change := example.change:
            correct = stored(example, change.correct)
            marks = marks_of(change, correct) if correct else ()
        if own_features and (marks or not change):
            labelled[example] = label(example, own_features, marks)
    return labelled


def _reading(recipe: EstimatorRecipe, example: Example) -> tuple[str, bool]:
    """The language that the translator writes, if it can, and whether that is the source's."""
    is_swapped = example.languages[1] == "en"
    first, second = example.languages[::-1] if is_swapped else example.languages
    return second if first == "en" and second in recipe.translated_langs else "", is_swapped


def marks_of(change: Change, correct: Stored) -> tuple[Mark, ...]:
    """In the target, words are wrong. Only where it has none to show are the source's missing."""
    edit, question = change.edit, Question.CONTRADICTION
    old = edit.of(change.correct.source if change.is_in_source else change.correct.target)
    if not old.strip() if change.is_in_source else edit.text.strip():
        return (Mark(edit.start, edit.start + len(edit.text), question, 1, change.is_in_source),)
    spans = [change.counterpart] if change.counterpart else _counterparts(change, correct)
    return tuple(Mark(s.start, s.end, question, 1, not change.is_in_source) for s in spans)


def _counterparts(change: Change, correct: Stored) -> list[Span]:
    seen = correct if change.is_in_source else correct.swapped()
    links = seen.features.alignment.float()  # [the other side's words, the changed side's]
    own = links[:, _overlapping(seen.source_words, change.edit)].sum(1)
    is_aligned = own >= _ALIGNED_FROM * links.sum(1).clamp(min=0.5)
    return [Span(start, end) for start, end, _ in seen.words[is_aligned].tolist()]


def label(example: Example, stored: Stored, marks: Sequence[Mark]) -> Labelled:
    first = len(stored.source_words)
    labels = torch.full((first + len(stored.words), len(Question)), -1.0)
    labels[:, list(example.questions)] = 0
    labels[:first, Question.EDIT] = -1
    for mark in marks:
        words, own = (
            (stored.source_words, labels[:first])
            if mark.is_in_source
            else (stored.words, labels[first:])
        )
        own[:, mark.question] += _overlapping(words, mark) * mark.share
    return Labelled(example, stored, labels.clamp_(max=1))


def _overlapping(words: Tensor, span: Span) -> Tensor:
    return (words[:, 0] < span.end) & (span.start < words[:, 1])
