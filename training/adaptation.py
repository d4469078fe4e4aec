"""Fine-tunes a bundle on a user's post-edits, and keeps the result only if it is better."""

import shutil
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from apeqe_core.errors import ApeqeError
from apeqe_core.models import Bundle
from apeqe_core.models.estimators import MEMBERS
from apeqe_core.models.manifest import (
    DataCredit,
    Manifest,
    read_manifest,
    write_manifest,
)
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.decoding.shortlist import SHORTLIST_FILE
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.neural.qe.estimator import Estimator
from apeqe_core.neural.qe.network import network_file
from apeqe_core.reviewer import Device, ReviewOptions, Sensitivity
from training.ape.run import Run
from training.bundling import calibrating, write_bundle
from training.data.corpora import Triple
from training.evaluation.reviews import review_all, score_reviews
from training.member_qe.run import make_member_bundle
from training.qe.adaptation import OWN_POST_EDITS, adapt_estimator
from training.recipes.estimator import Schedule
from training.recipes.members import CorpusRecipe, MemberEstimatorRecipe, MemberRecipe, Recipe

FEWEST_SENTENCES = 200
FEWEST_EDITED = 40
_MOST_SET_ASIDE = 250
"""For tuning, and as many again for testing. More would only cost time."""
_MOST_TAUGHT, _MOST_FOR_MEMBERS = 3000, 1000
"""Sentences for the estimator and for the members, which keeps it to a quarter of an hour."""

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
    for triple in sorted(distinct, key=lambda triple: zlib.crc32(triple.mt.encode())):
        homes.get(triple.source, parts.train).append(triple)
    return parts


def adapt(base: Bundle, parts: Split, output: Path, device: Device) -> Outcome:
    """Writes `output` only if the outcome is better. Until then, its stages lie beside it."""
    older = base.manifest.member_estimator
    if base.is_for_any_pair or (older and (not base.manifest.members or older.extractors[1:])):
        raise ApeqeError(f"{base.name} cannot be adapted: start from a shipped model for one pair")
    work = output.with_name(f".{output.name}.apeqe-stages")
    trial = work / "bundle"
    before = _measure(base, parts.test, device)
    if older:
        recipe = _recipe(base.manifest, output.name, parts.train)
        make_member_bundle(Run(recipe, [parts.train], work, device, base), parts.tune, trial)
    else:
        _make_bundle(base, output.name, parts, trial, device)
    manifest = read_manifest(trial)
    outcome = Outcome(before, _measure(Bundle(trial, manifest), parts.test, device))
    if outcome.is_better:
        scores = {"held out, before": outcome.before, "held out, after": outcome.after}
        write_manifest(trial, replace(manifest, scores=scores))
        shutil.copytree(trial, output, dirs_exist_ok=True)
    shutil.rmtree(work)
    return outcome


def _make_bundle(base: Bundle, name: str, parts: Split, output: Path, device: Device) -> None:
    manifest, work, train = base.manifest, output.parent, parts.train[:_MOST_TAUGHT]
    estimator = load_model(base, device).estimator
    assert isinstance(estimator, Estimator)
    schedule = _sized(_ESTIMATOR_SCHEDULE, train)
    spec, files = adapt_estimator(base, estimator, train, parts.tune, schedule, work)
    credit = DataCredit(OWN_POST_EDITS.name, OWN_POST_EDITS.terms, OWN_POST_EDITS.credit)
    credits = (*manifest.training_data, credit)
    draft = replace(manifest, **_heading(manifest, name), estimator=spec, training_data=credits)
    writers = {network_file(n): partial(shutil.copyfile, file) for n, file in enumerate(files)}
    if not manifest.members:
        write_bundle(draft, writers, output)
        return
    members = Run(_recipe(manifest, name, train), [train], work, device, base).train(parts.tune)
    draft = members.added_to(draft, MEMBERS)
    write_bundle(
        draft, {**writers, **members.writers}, output, calibrating(members.fit_reranker, device)
    )


def _heading(base: Manifest, name: str) -> dict[str, Any]:
    return {
        "name": name,
        "description": f"{base.name}, adapted on its user's post-edits",
        "terms": f"{base.terms}, and those of the files that it was adapted on",
    }


def _sized(schedule: Schedule, triples: Sequence[Triple]) -> Schedule:
    """A small job gets smaller batches, or it would be over in too few steps."""
    share = max(min(sum(len(triple.tokens) for triple in triples) / _FULL_BATCHES_FROM, 1), 0.1)
    return replace(schedule, batch_size=round(schedule.batch_size * share))


def _recipe(base: Manifest, name: str, triples: Sequence[Triple]) -> Recipe:
    """Only the members that search learn. The others would treble the time."""
    schedule, older, estimator = _sized(_MEMBER_SCHEDULE, triples), base.member_estimator, None
    if older:
        [read] = older.extractors
        shape = read.state_layers, read.attention_layer, older.width, older.networks
        own = _sized(_ESTIMATOR_SCHEDULE, triples)
        estimator = MemberEstimatorRecipe(*shape, _ESTIMATOR_DROPOUT, own, members=read.members)
    members = tuple(
        MemberRecipe(
            **asdict(member),
            rank=_MEMBER_RANK if member.name in base.searchers else 0,
            schedule=schedule,
            examples=None if older else _MOST_FOR_MEMBERS,
        )
        for member in base.members
    )
    return Recipe(
        **_heading(base, name),
        source_lang=base.source_lang,
        target_lang=base.target_lang,
        seed=1,
        folds=2 if older else 1,
        dev="",
        backbone=base.members_backbone,
        corpora=(CorpusRecipe(OWN_POST_EDITS.name, OWN_POST_EDITS.terms, OWN_POST_EDITS.credit),),
        is_research=base.is_research,
        has_shortlist=any(file.name == SHORTLIST_FILE for file in base.files),
        alignment=base.alignment,
        parser=base.parser,
        members=members,
        estimator=estimator,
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
