"""Each rule in a translator's words, which `explanations.toml` holds."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from apeqe_core.rules.rule import Rule


class Explanation(NamedTuple):
    title: str
    sentence: str


def explanation_of(rule: Rule) -> Explanation:
    return Explanation(*_table().get(rule.name, (rule.name, f"{rule.finds}.")))


@cache
def _table() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("explanations.toml").read_text("utf-8"))
