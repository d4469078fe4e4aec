"""The glossary's terms that stand in a source, for a translator to see beside it."""

from typing import NamedTuple

from apeqe_core.glossary.code import Code
from apeqe_core.glossary.glossary import Glossary
from apeqe_core.morphology.tokens import extent, tokenise
from apeqe_core.pairs import Pair
from apeqe_core.spans import OBJECT


class SourceTerm(NamedTuple):
    words: str
    """As the source has them."""
    approved: tuple[str, ...]
    forbidden: tuple[str, ...]


def terms_in(pair: Pair, glossary: Glossary) -> list[SourceTerm]:
    """In text order, and each once."""
    source = pair.source.replace(OBJECT, "")
    tokens, found = tokenise(source), dict[object, SourceTerm]()
    termbase = glossary.termbase(*pair.languages)
    for mention in termbase.mentions(source, tokens, Code(source, "", ())):
        words = extent(tokens[mention.tokens.start : mention.tokens.end]).of(source)
        term = SourceTerm(words, mention.approved, mention.forbidden)
        found.setdefault(term[1:], term)
    return list(found.values())
