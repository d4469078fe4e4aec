"""Addresses that a translation may rightly change."""

import re

from apeqe_core.languages import base_language, likely_subtags

_EXAMPLE = re.compile(
    r"\w+://(?:server|host\w*)/.*|(?:[\w.]+[@.])?example\.\w+|/?path/to/.*|.*@(?:domain|email|company)\.com"
)
_ANYONE = re.compile(r"(?i)name|user|you|mail|address|john|jane|doe|some|example|first|test|^me$")


def is_example(address: str, translation: str) -> bool:
    """`you@example.org` is anyone's. `sales@example.org` is someone's while its domain is kept."""
    if not _EXAMPLE.fullmatch(address):
        return False
    mailbox, at, domain = address.partition("@")
    return not at or bool(_ANYONE.search(mailbox)) or f"@{domain}" not in translation


def is_localised(address: str, original: str, language: str | None) -> bool:
    """Whether it names the target's language or country where the original does not."""
    if not language or ("@" in address and "/" not in address):
        return False
    codes = f"{re.escape(base_language(language))}|{likely_subtags(language).region or '$^'}"
    marker = re.compile(rf"(?<=[/=.])(?:{codes})(?:[-_]\w{{2,4}})?(?![^/.&#?])", re.IGNORECASE)
    return len(marker.findall("/" + address)) > len(marker.findall("/" + original))
