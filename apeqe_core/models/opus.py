"""Language pairs as names of models, and where OPUS-MT publishes a pair's translator."""

import re
from typing import NamedTuple

from apeqe_core.languages import base_language, likely_subtags, normalize_language

USUAL_BYTES = 310_000_000

_OWNER = "Helsinki-NLP"
_SIDE = r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?"
_PAIR = re.compile(rf"({_SIDE})-({_SIDE})")
_IRREGULAR = {
    ("en", "pl"): "en-zlw",
    ("en", "pt"): "tc-big-en-pt",
    ("pt", "en"): "ROMANCE-en",
    ("en", "tr"): "tc-big-en-tr",
    ("en", "nb"): "tc-big-en-gmq",
    ("nb", "en"): "gmq-en",
}
"""Pairs that have no model of their own name."""


class Candidate(NamedTuple):
    repository: str
    is_backwards: bool
    """Whether it translates the other way."""


def parse_pair(text: str) -> tuple[str, str] | None:
    """The two languages of `en-nl`, `en-pt-BR` or `zh-Hant-en`."""
    match = _PAIR.fullmatch(text)
    source, target = map(normalize_language, match.groups()) if match else (None, None)
    return (source, target) if source and target and source != target else None


def model_name(source_lang: str, target_lang: str) -> str:
    """A script counts, as a translator knows only one. A region does not."""

    def side(tag: str) -> str:
        base, script = base_language(tag), likely_subtags(tag).script
        return base if script == likely_subtags(base).script else f"{base}-{script}"

    return f"{side(source_lang)}-{side(target_lang)}"


def candidates(source_lang: str, target_lang: str) -> list[Candidate]:
    """The repositories to ask for, in turn. Not all exist."""
    pair = likely_subtags(source_lang).language, likely_subtags(target_lang).language
    found = [Candidate(_repository(*pair), False), Candidate(_repository(*pair[::-1]), True)]
    if pair not in _IRREGULAR:
        found.append(Candidate(f"{_OWNER}/opus-mt-tc-big-{'-'.join(pair)}", False))
    return found


def _repository(source: str, target: str) -> str:
    return f"{_OWNER}/opus-mt-{_IRREGULAR.get((source, target), f'{source}-{target}')}"
