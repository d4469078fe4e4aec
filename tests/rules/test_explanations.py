from apeqe_core.rules.explanations import explanation_of
from apeqe_core.rules.registry import RULES


def test_each_rule_has_a_title_of_its_own_in_explanations_toml():
    titles = {explanation_of(rule).title for rule in RULES.values()}
    assert len(titles) == len(RULES) and titles.isdisjoint(RULES)
