"""How each language's words inflect, as far as finding and writing a term needs it."""

from apeqe_core.glossary.grammar.english import English
from apeqe_core.glossary.grammar.general import Fit, Grammar
from apeqe_core.glossary.grammar.german import German
from apeqe_core.languages import base_language

__all__ = ["Fit", "Grammar", "grammar_for"]

_GRAMMARS: dict[str, type[Grammar]] = {"en": English, "de": German}


def grammar_for(tag: str | None) -> Grammar:
    language = base_language(tag or "")
    return _GRAMMARS.get(language, Grammar)(language)
