"""Simplemma's lists of word forms, which ship with it and are loaded at their first use."""

from collections.abc import Mapping
from functools import cache, lru_cache

_LISTS = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}


@lru_cache(maxsize=2**16)
def lemma(word: str, language: str) -> str | None:
    """None for an unknown word. Case counts, and a form of several words has only one's lemma."""
    try:
        return _forms(language).get(word)
    except UnicodeEncodeError:
        return None


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def has_list(language: str) -> bool:
    return bool(_forms(language))


@cache
def _forms(language: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    try:
        return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(_LISTS.get(language, language))
    except ValueError:
        return {}
