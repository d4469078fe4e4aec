"""The language, script and region that a lesson belongs to."""

from functools import lru_cache
from typing import NamedTuple

from apeqe_core.languages import base_language, likely_subtags, stated_subtags
from apeqe_core.pairs import Pair

_LIKELY_OF = {"pt": "pt-BR", "zh": "zh-Hans"}
"""Languages with two standards of like weight: the bare code may stand for either."""


class Varieties(NamedTuple):
    """The source's language, and the target's variety. An unknown one is empty."""

    source: str
    target: str

    @classmethod
    def of(cls, pair: Pair) -> "Varieties":
        return cls(base_language(pair.source_lang or ""), _variety(pair.target_lang or ""))

    def serve(self, text: "Varieties") -> bool:
        """Whether lessons in these languages are offered for a text in those."""
        sources = {stated_subtags(each.source).language for each in (self, text) if each.source}
        is_same_target = _variety(self.target) == text.target or self.is_guess_for(text)
        return len(sources) < 2 and is_same_target

    def is_guess_for(self, text: "Varieties") -> bool:
        """Whether they leave open which standard they follow, and the text has the likelier."""
        return _LIKELY_OF.get(self.target) == text.target


@lru_cache(maxsize=256)
def _variety(tag: str) -> str:
    """The shortest tag for it: `de` for `de-DE`, `de-CH`, `zh-Hant` for `zh_TW`."""
    if not tag:
        return ""
    language, script, region, variant = likely_subtags(tag)
    if script == likely_subtags(language).script and language != "zh":
        script = ""
    if language == "pt":
        # CLDR takes a bare `pt` for Brazil's, and gettext's catalogues for Portugal's.
        region = stated_subtags(tag).region
    elif region == likely_subtags(f"{language}-{script}".rstrip("-")).region:
        region = ""
    return "-".join(filter(None, (language, script, region, variant)))
