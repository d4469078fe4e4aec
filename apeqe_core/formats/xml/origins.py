"""Where a CAT tool says that it got a target from, in the words that translators use."""

import re

from apeqe_core.formats.xml.tree import Node

_MT, _CONTEXT, _REPEATED = "Machine translation", "Context match", "Repetition"
_QUALIFIERS = {
    "exact-match": "100% match",
    "fuzzy-match": "Fuzzy match",
    "id-match": _CONTEXT,
    "leveraged-tm": "Match",
    "tm-suggestion": "Match",
    "leveraged-mt": _MT,
    "mt-suggestion": _MT,
}
_TRADOS = {
    "mt": _MT,
    "nmt": _MT,
    "automatic-translation": _MT,
    "document-match": "Perfect match",
    "auto-propagated": _REPEATED,
}


def standard(qualifier: str) -> str:
    return _QUALIFIERS.get(qualifier, "")


def trados(segment: Node) -> str:
    if (origin := segment.get("origin")) != "tm":
        return _TRADOS.get(origin, "")
    is_in_context = segment.get("text-match") == "SourceAndTarget"
    return _CONTEXT if is_in_context else _match(segment.get("percent"))


def memoq(unit: Node, prefix: str) -> str:
    if unit.get(f"{prefix}status") == "MachineTranslated":
        return _MT
    return _match(unit.get(f"{prefix}percent"))


def phrase(unit: Node, prefix: str) -> str:
    origin = unit.get(f"{prefix}trans-origin")
    return _match(unit.get(f"{prefix}score"), 100) if origin == "tm" else _MT * (origin == "mt")


def _match(rate: str, scale: int = 1) -> str:
    """Tools rate a match in its context above 100."""
    percent = round(float(rate) * scale) if re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", rate) else 0
    return _CONTEXT if percent > 100 else f"{percent}% match" if percent else ""
