"""Makes a bundle whose estimator reads its members.

That estimator must learn how members behave on sentences that are new to them. So it reads each
fold's members on the sentences that they were not trained on. With a single fold, a share of the
sentences is kept from the members. A base bundle's estimator goes on learning.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.models.estimators import MemberEstimatorSpec
from apeqe_core.models.manifest import Manifest, RerankerSpec
from apeqe_core.models.migration import ONLY_BACKBONE
from apeqe_core.neural.member_qe.network import network_file, save_network
from apeqe_core.neural.model import Model
from training import ranks
from training.ape.run import Run
from training.bundling import calibrating, write_bundle
from training.data.corpora import Triple
from training.member_qe.calibration import calibrate
from training.member_qe.stages import EstimatorStages, Fold


def make_member_bundle(run: Run, dev: Sequence[Triple], output: Path) -> None:
    recipe, base = run.recipe, run.base and run.base.manifest
    if (own := recipe.estimator) is None:
        raise ApeqeError(f"the recipe of {recipe.name} has no estimator")
    members = run.train(dev)
    folds = [Fold(run.members([paths]), paths) for paths in members.stages]
    stages = EstimatorStages(recipe, own, run.serving, run.folder, run.base)
    networks = stages.networks(run.corpora, folds, run.fold_of)
    if not ranks.is_leader():
        return
    odds = base.member_estimator.negation_odds if base and base.member_estimator else None
    draft = Manifest(
        name=recipe.name,
        description=recipe.description,
        source_lang=recipe.source_lang,
        target_lang=recipe.target_lang,
        terms=recipe.terms,
        backbones={ONLY_BACKBONE: recipe.backbone},
        members=(),
        reranker=base.reranker if base else RerankerSpec({}, 1.0, 1.0),
        files=(),
        training_data=base.training_data if base else (),
        is_research=recipe.is_research,
        ensembles=base.ensembles if base else {},
        unparsed_reranker=base.unparsed_reranker if base else None,
        member_estimator=MemberEstimatorSpec(
            (recipe.extractor,), own.width, own.networks, negation_odds=odds
        ),
    )

    def finish(model: Model) -> None:
        calibrate(model, dev, recipe.normal_precision, dev[::-1][: recipe.blend_sentences])
        members.fit_reranker(model)

    writers = {network_file(n): partial(save_network, one) for n, one in enumerate(networks)}
    draft = members.added_to(draft, ONLY_BACKBONE)
    write_bundle(draft, {**writers, **members.writers}, output, calibrating(finish, run.device))
