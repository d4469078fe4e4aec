"""A project's own layout: `"texts/{lang}/*.json" = "texts/master/*.json"`."""

import re
from collections.abc import Iterable
from pathlib import Path

from apeqe_core.formats.sources.marks import language_of

_WILDCARD = re.compile(r"(\{lang\}|\*\*/|\*)")
_MEANINGS = {"{lang}": r"(?P<lang>[\w@-]+)", "**/": r"((?:[^/]+/)*?)", "*": r"([^/]*?)"}


def source_by_pattern(path: Path, patterns: Iterable[tuple[str, str]]) -> tuple[Path, str] | None:
    """The source and the translation's language. A pattern stands for the end of a path."""
    written = path.as_posix()
    for translations, source in patterns:
        parts = _WILDCARD.split(translations)
        expression = "".join(_MEANINGS.get(part) or re.escape(part) for part in parts)
        found = re.search(rf"(?<=/){expression}\Z", written)
        if found and (language := language_of(found["lang"])):
            values = [
                found[n] for n in range(1, found.re.groups + 1) if parts[2 * n - 1] != "{lang}"
            ]
            pieces = _WILDCARD.split(source)
            pieces[1::2] = values
            return Path(written[: found.start()] + "".join(pieces)), language
    return None
