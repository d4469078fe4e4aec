"""The rules of the job, the glossary, the memory and the model, which word their own findings."""

from functools import partial

from apeqe_core.findings import Kind
from apeqe_core.rules.rule import Rule, Severity

_rule = partial(Rule, severity=Severity.WARNING, fix="A guess")
_of_job = partial(_rule, kind=Kind.CONSISTENCY)

INCONSISTENT_TRANSLATION = _of_job(
    "inconsistent-translation", finds="A source that has another translation elsewhere in the job"
)
SHARED_TRANSLATION = _of_job(
    "shared-translation",
    finds="A translation that also stands for a different source",
    fix="None",
    risk=0.5,
)
POSSIBLE_INCONSISTENCY = _of_job(
    "possible-inconsistency",
    finds="A difference that is often right: labels in other contexts, synonyms, dialogue, prose",
    is_default=False,
    risk=0.15,
)
INCONSISTENT_TERM = _of_job(
    "inconsistent-term",
    finds="A word that the job nearly always translates in another way",
    confidence=0.7,
)
TM_MISMATCH = _of_job(
    "tm-mismatch", finds="A source that has another translation in the translation memory"
)

RULES = (
    INCONSISTENT_TRANSLATION,
    SHARED_TRANSLATION,
    POSSIBLE_INCONSISTENCY,
    INCONSISTENT_TERM,
    TM_MISMATCH,
    _rule("glossary-term", Kind.TERM, finds="A required term that is missing, or a forbidden one"),
    _rule("earlier-correction", Kind.MEMORY, finds="Words that you have corrected before"),
    _rule("doubtful-word", Kind.WORD, finds="Words that the model doubts"),
    _rule("doubtful-gap", Kind.OMISSION, finds="A place where the model misses words"),
    _rule(
        "likely-edit", Kind.WORD, finds="At `high`: words that a post-editor would probably touch"
    ),
)
"""A finding that names no rule has the first of its kind."""
