"""The grammar of each language that has its own. The others share a general one."""

from apeqe_core.languages import base_language
from apeqe_core.morphology.english import English
from apeqe_core.morphology.german.grammar import German
from apeqe_core.morphology.grammar import Grammar

_GRAMMARS: dict[str, type[Grammar]] = {"en": English, "de": German}


def grammar_for(tag: str | None) -> Grammar:
    language = base_language(tag or "")
    return _GRAMMARS.get(language, Grammar)(language)
