from apeqe_core.models.manifest import RerankerSpec
from apeqe_core.neural.ape.reranker import rerank
from apeqe_core.spans import Edit


def offered(**logits):
    reranker = RerankerSpec({"logit": 1.0}, offer_from=0.2, prefer_from=0.7)
    candidates = [(Edit(0, 1, text), {"logit": logit}) for text, logit in logits.items()]
    return [(suggestion.text, suggestion.preferred) for suggestion in rerank(reranker, candidates)]


def test_only_the_best_of_three_suggestions_is_preferred():
    assert offered(a=2, b=4, c=1, d=3) == [("b", True), ("d", False), ("a", False)]


def test_an_unsure_suggestion_is_not_preferred_and_an_unlikely_one_not_offered():
    assert offered(a=0, b=-5) == [("a", False)]


def test_an_edit_that_may_well_do_harm_gives_way_to_a_safer_one():
    reranker = RerankerSpec({"helps": 1.0}, 0.1, prefer_from=0.4, harm_weights={"harms": 1.0})
    risky = Edit(0, 1, "risky"), {"helps": 0.7, "harms": -0.7}
    safe = Edit(0, 1, "safe"), {"helps": 0.2, "harms": -4}
    assert [(s.text, s.preferred) for s in rerank(reranker, [risky, safe])] == [
        ("safe", True),
        ("risky", False),
    ]
    assert [s.preferred for s in rerank(reranker, [risky])] == [False]
