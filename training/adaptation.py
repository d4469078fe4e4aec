"""Fine-tunes a bundle on a user's post-edits, and keeps the result only if it is better."""

import shutil
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.models import Bundle
from apeqe_core.models.manifest import Manifest, MemberSpec, read_manifest, write_manifest
from apeqe_core.neural.decoding.shortlist import SHORTLIST_FILE
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.reviewer import Device, ReviewOptions, Sensitivity
from training.data.corpora import Triple
from training.evaluation.reviews import review_all, score_reviews
from training.recipes.schema import CorpusRecipe, EstimatorRecipe, MemberRecipe, Recipe, Schedule
from training.run import Run

FEWEST_SENTENCES = 200
FEWEST_EDITED = 40
_MOST_SET_ASIDE = 500
"""For tuning, and as many again for testing. More would only cost time."""

_MEMBER_RANK = 4
_MEMBER_SCHEDULE = Schedule(learning_rate=2e-3, epochs=2, batch_size=600)
_ESTIMATOR_DROPOUT = 0.3
_ESTIMATOR_SCHEDULE = Schedule(learning_rate=1e-3, epochs=6, batch_size=400)
_FULL_BATCHES_FROM = 25_000
"""In words of MT."""

_REPORTED = {
    "word_mcc": "Word MCC, high sensitivity",
    "word_precision": "Precision of underlines, normal",
    "word_recall": "Recall of underlines, normal",
    "fixes_per_100": "Preferred fixes per 100 sentences",
    "fixes_closer": "Share of them that move closer to your text",
    "ter_after": "TER after them",
}

Scores = dict[str, float]


@dataclass(frozen=True)
class Split:
    """No source sentence is in two parts."""

    train: list[Triple]
    tune: list[Triple]
    test: list[Triple]


@dataclass(frozen=True)
class Outcome:
    before: Scores
    after: Scores

    @property
    def is_better(self) -> bool:
        return self.after["word_mcc"] > self.before["word_mcc"]

    def table(self) -> str:
        rows = [f"{'On the held-out part':44} before   after"]
        for name, title in _REPORTED.items():
            rows.append(f"{title:44}{self.before[name]:7.3f} {self.after[name]:7.3f}")
        return "\n".join(rows)


def split(triples: Sequence[Triple]) -> Split:
    """Sets aside a tenth of the sources for tuning, and a tenth for testing."""
    distinct = list(dict.fromkeys(triples))
    sources = sorted({t.source for t in distinct}, key=lambda s: (zlib.crc32(s.encode()), s))
    edited = sum(triple.mt != triple.pe for triple in distinct)
    if len(sources) < FEWEST_SENTENCES or edited < FEWEST_EDITED:
        raise ApeqeError(
            f"the files hold {len(sources)} different sentences, {edited} of them edited; adapting "
            f"needs {FEWEST_SENTENCES} and {FEWEST_EDITED}. `apeqe learn` works from one correction"
        )
    count = min(len(sources) // 10, _MOST_SET_ASIDE)
    parts = Split([], [], [])
    homes = dict.fromkeys(sources[:count], parts.test)
    homes |= dict.fromkeys(sources[count : 2 * count], parts.tune)
    for triple in distinct:
        homes.get(triple.source, parts.train).append(triple)
    return parts


def adapt(base: Bundle, parts: Split, output: Path, device: Device) -> Outcome:
    """Writes `output` only if the outcome is better. Until then, its stages lie beside it."""
    if not base.manifest.members or len(base.manifest.estimator.extractors) > 1:
        raise ApeqeError(
            f"{base.name} cannot be adapted: add your files to its recipe, and run that"
        )
    work = output.with_name(f".{output.name}.apeqe-stages")
    trial = work / "bundle"
    before = _measure(base, parts.test, device)
    recipe = _recipe(base.manifest, output.name, sum(len(t.tokens) for t in parts.train))
    Run(recipe, [parts.train], work, device, base).make_bundle(parts.tune, trial)
    manifest = read_manifest(trial)
    outcome = Outcome(before, _measure(Bundle(trial, manifest), parts.test, device))
    if outcome.is_better:
        scores = {"held out, before": outcome.before, "held out, after": outcome.after}
        write_manifest(trial, replace(manifest, scores=scores))
        shutil.copytree(trial, output, dirs_exist_ok=True)
    shutil.rmtree(work)
    return outcome


def _recipe(base: Manifest, name: str, words: int) -> Recipe:
    [extractor] = base.estimator.extractors

    def sized(schedule: Schedule) -> Schedule:
        """A small job gets smaller batches, or it would be over in too few steps."""
        share = max(min(words / _FULL_BATCHES_FROM, 1), 0.1)
        return replace(schedule, batch_size=round(schedule.batch_size * share))

    def member_recipe(member: MemberSpec) -> MemberRecipe:
        """Only those learn that the estimator reads. The others would treble the time."""
        rank = _MEMBER_RANK if member.name in extractor.members else 0
        return MemberRecipe(**asdict(member), rank=rank, schedule=sized(_MEMBER_SCHEDULE))

    terms = "those of the files that it was adapted on"
    return Recipe(
        name=name,
        description=f"{base.name}, adapted on its user's post-edits",
        source_lang=base.source_lang,
        target_lang=base.target_lang,
        terms=f"{base.terms}, and {terms}",
        seed=1,
        folds=2,
        dev="",
        backbone=base.first_backbone,
        corpora=(CorpusRecipe("Own post-edits", "private", "the user", path=""),),
        is_research=base.is_research,
        has_shortlist=any(file.name == SHORTLIST_FILE for file in base.files),
        alignment=base.alignment,
        parser=base.parser,
        negation_odds=base.negation_odds,
        members=tuple(map(member_recipe, base.members)),
        estimator=EstimatorRecipe(
            extractor.state_layers,
            extractor.attention_layer,
            base.estimator.width,
            base.estimator.networks,
            members=extractor.members,
            dropout=_ESTIMATOR_DROPOUT,
            schedule=sized(_ESTIMATOR_SCHEDULE),
        ),
    )


def _measure(bundle: Bundle, triples: Sequence[Triple], device: Device) -> Scores:
    """The MCC at high sensitivity, and all else at normal."""
    reviewer = load_reviewer(bundle, device)
    languages = bundle.manifest.source_lang, bundle.manifest.target_lang

    def scores(options: ReviewOptions) -> Scores:
        reviews = review_all(reviewer, triples, languages, options)
        return score_reviews(triples, reviews, with_fixes=options.suggest).scores

    high = scores(ReviewOptions(Sensitivity.HIGH, suggest=False))
    return scores(ReviewOptions()) | {name: high[name] for name in high if "mcc" in name}
