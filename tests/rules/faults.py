"""What the rules say of a pair, in short."""

from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.registry import DEFAULT_RULES, apply_rules, rule_of
from apeqe_core.spans import apply_edits
from tests.scripted import pair

ENABLED = DEFAULT_RULES.enabled - {"spelling"}


def flagged(source, target, language="de", flags="", **fields):
    return pair(source, target, target_lang=language, flags=frozenset(flags.split()), **fields)


def findings(checked, also=(), **options):
    return apply_rules(checked, RuleOptions(ENABLED | set(also), **options))


def rules(checked, also=(), **options):
    return [finding.rule for finding in findings(checked, also, **options)]


def has_error(checked):
    return any(rule_of(finding).severity == "error" for finding in findings(checked))


def mended(checked, also=(), safe=False, **options):
    """The target after the preferred fixes, or only the safe ones."""
    fixes = [fix for each in findings(checked, also, **options) for fix in each.suggestions]
    return apply_edits(checked.target, [f for f in fixes if (f.safe if safe else f.preferred)])
