"""The rules of the glossary, the memory and the model, which word their own findings."""

from functools import partial

from apeqe_core.findings import Kind
from apeqe_core.rules.rule import Rule, Severity

_rule = partial(Rule, severity=Severity.WARNING, fix="A guess")

RULES = (
    _rule("glossary-term", Kind.TERM, finds="A required term that is missing, or a forbidden one"),
    _rule("earlier-correction", Kind.MEMORY, finds="Words that you have corrected before"),
    _rule("doubtful-word", Kind.WORD, finds="Words that the model doubts"),
    _rule("doubtful-gap", Kind.OMISSION, finds="A place where the model misses words"),
)
"""A finding that names no rule has the first of its kind."""
