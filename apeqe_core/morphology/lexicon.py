"""Simplemma's lists of word forms, which ship with it and are loaded at their first use."""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product
from string import ascii_lowercase

_LISTS = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}
_ALPHABETS = ascii_lowercase + "'éèăąę", "абвгдеийклмнотухшщыьюяєії", "αεηιονςυωάέήίόύώ"
"""The letters of endings."""
_MOST_FORMS = 12


@lru_cache(maxsize=2**16)
def lemma(word: str, language: str) -> str | None:
    """None for an unknown word. Case counts, and a form of several words has only one's lemma."""
    try:
        return _forms(language).get(word)
    except UnicodeEncodeError:
        return None


@lru_cache(maxsize=2**12)
def forms(word: str, language: str) -> tuple[str, ...]:
    """The word, and those with its lemma that end otherwise. The lists cannot be searched by it."""
    listed = next((one for one in (word, word.lower()) if lemma(one, language)), None)
    letters = next((own for own in _ALPHABETS if set(own) & set(word.lower())), None)
    if listed is None or letters is None:
        return (word,)
    known, base = _forms(language), lemma(listed, language) or listed
    stems = dict.fromkeys(one[: len(one) - cut] for one in (listed, base) for cut in (0, 1, 2))
    endings = dict.fromkeys(map("".join, product(["", *letters], repeat=2)))
    guesses = dict.fromkeys(stem + ending for stem in stems for ending in endings)
    found = [guess for guess in guesses if guess and known.get(guess) == base]
    found = found if listed == word else [one.capitalize() for one in found]
    return tuple(dict.fromkeys([word, *found]))[:_MOST_FORMS]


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
