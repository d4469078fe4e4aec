"""Addresses that a translation may rightly change."""

import re

from apeqe_core.languages import base_language, likely_subtags

_EXAMPLE = re.compile(
    r"\w+://(?:server|host\w*)/.*|(?:[\w.]+[@.])?example\.\w+|/?path/to/.*|.*@(?:domain|email|company)\.com"
)


def is_example(address: str) -> bool:
    return bool(_EXAMPLE.fullmatch(address))


def is_localised(address: str, original: str, language: str | None) -> bool:
    """Whether it names the target's language or country where the original does not."""
    if not language or ("@" in address and "/" not in address):
        return False
    codes = f"{re.escape(base_language(language))}|{likely_subtags(language).region or '$^'}"
    marker = re.compile(rf"(?<=[/=.])(?:{codes})(?:[-_]\w{{2,4}})?(?![^/.&#?])", re.IGNORECASE)
    return len(marker.findall("/" + address)) > len(marker.findall("/" + original))
