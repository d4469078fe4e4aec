import random

from training.data.corpora import make_triple
from training.recipes.estimator import Labels
from training.recipes.verifier import CaseSource
from training.suggestions.cases import Case
from training.suggestions.collection import Judged
from training.suggestions.tuning import tune_members

SOURCE = CaseSource("Toy", "CC0-1.0", "generated", Labels.POST_EDITS)


def findings(clarity):
    """Each voice sees whether an edit helps through noise. `twin` repeats `good`."""
    generator, found = random.Random(0), []
    for n in range(300):
        edits = []
        for step in generator.choices([1, 0, -1], k=2):
            gains = {f"gain {v}": c * step + generator.gauss(0, 1) for v, c in clarity.items()}
            edits.append((gains | {"bias": 1.0, "gain twin": gains["gain good"]}, step))
        found.append(Judged(Case(make_triple(str(n), "a", "b"), ("en", "de"), SOURCE), edits))
    return found


def test_only_a_member_that_adds_something_gets_a_weight():
    names = ["noise", "good", "twin"]
    tuning = tune_members(findings({"translator": 0.5, "good": 1.0, "noise": 0.0}), names)
    [(name, weight)] = tuning.weights.items()
    assert name in ("good", "twin") and 0.5 < weight < 1
    assert tuning.losses["good"] < 0.9 * min(tuning.losses["translator"], tuning.losses["noise"])
    assert not tune_members(findings({"translator": 1, "good": 0, "noise": 0}), names).weights
