"""Which rules are on. A selector is a rule's name, a kind, `default` or `all`."""

from collections.abc import Collection
from difflib import get_close_matches

from apeqe_core.findings import Kind
from apeqe_core.rules.registry import RULES
from apeqe_core.rules.rule import Rule

_SELECTORS = (*RULES, *map(str, Kind), "default", "all")


def enabled_rules(select: Collection[str], ignore: Collection[str]) -> frozenset[str]:
    """The narrower selector wins, and of two alike, `ignore`."""
    return frozenset(
        name
        for name, rule in RULES.items()
        if _narrowness(rule, select or ["default"]) > _narrowness(rule, ignore)
    )


def check_selector(selector: str) -> None:
    """Raises `ValueError`, as a misspelt name would leave a rule on or off unnoticed."""
    if selector not in _SELECTORS:
        near = get_close_matches(selector, _SELECTORS, 1)
        hint = f"did you mean {near[0]}?" if near else "apeqe rules lists them"
        raise ValueError(f"there is no rule {selector!r} ({hint})")


def _narrowness(rule: Rule, selectors: Collection[str]) -> int:
    own = ("all", "default" if rule.is_default else None, rule.kind, rule.name)
    return max((n for n, selector in enumerate(own, 1) if selector in selectors), default=0)
