"""Whether two texts may well share a translation, or well have different ones."""

import re
from enum import Enum, auto
from itertools import product, starmap

from apeqe_core.consistency.words import WORD, folded, running_text, stem_of, term_of, units
from apeqe_core.morphology.tokens import is_unspaced

_LABEL_WORDS = 2
_LABEL_CHARACTERS = 6
_ACTIONS = """open, close exit quit, save, delete remove clear erase discard, cancel abort, add
    create new, edit change rename, copy, paste, cut, next forward, back previous, yes, no, on in
    enable, off out disable, import, export, start play resume, stop pause, show, hide, upload,
    download, print, send, receive, accept allow, reject deny decline, undo, redo, left, right, up,
    down, first, last, min minimum, max maximum, increase, decrease, width, height, input, output,
    before, after, login, logout, search find, replace, help"""
_ACTION_OF = {word: n for n, words in enumerate(_ACTIONS.split(",")) for word in words.split()}
"""English labels. Those of different groups never mean the same."""
_NEGATING = re.compile(r"un|in|im|non|de|dis|dé|des|ent")
_DECISIVE = re.compile(
    r"\b(?:not?|never|without|all|only|nicht|kein\w*|pas|non|sans)\b|n['’]t\b|\d+"
)
_VARIANT = re.compile(
    r"[._-]?(?:singular|dual|paucal|plural|few|many|(?:fe)?male|masculine|feminine|neuter|short"
    r"|abbr[a-z]*|(?:in)?formal)\Z",
    re.IGNORECASE,
)


class Difference(Enum):
    SLIGHT = auto()
    """One only has more words, or one is a single word. Most such sources are synonyms."""
    LIKELY = auto()
    """Other words, as where a fuzzy match was left unedited."""
    SURE = auto()
    """Alike but for a negation, a number or an opposite. Either may be the wrong one."""


def is_label(source: str) -> bool:
    """So short that its sense and its grammar depend on where it is shown."""
    text = running_text(source)
    if is_unspaced(text):
        return len(text) <= _LABEL_CHARACTERS
    return len(WORD.findall(text.replace("&", "").replace("_", ""))) <= _LABEL_WORDS


def are_variants(key: str, other: str) -> bool:
    """As `friend_male` and `friend_female` are, which only English has one text for."""
    return key != other and _VARIANT.sub("", key) == _VARIANT.sub("", other)


def are_inflections(one: str, other: str) -> bool:
    """As a label's translations are that agree with different nouns."""
    first, second = (units(folded(text)) for text in (one, other))
    return len(first) == len(second) and all(map(_is_same_word, first, second))


def difference_in_sense(one: str, other: str, language: str | None) -> Difference:
    texts = [folded(text).replace("cannot", "can not") for text in (one, other)]
    decisive = [[w if w.isdigit() else "" for w in _DECISIVE.findall(text)] for text in texts]
    first, second = (dict.fromkeys(units(text)) for text in texts)
    changed = product(
        *([w for w in a if w not in b][:9] for a, b in [(first, second), (second, first)])
    )
    stems, others = ({stem_of(w) for w in side if term_of(w, language)} for side in (first, second))
    if min(len(stems - others), len(others - stems)) > max(2, 2 * len(stems & others)):
        return Difference.LIKELY
    if decisive[0] != decisive[1] or any(starmap(_are_opposed, changed)):
        return Difference.SURE
    is_slight = stems <= others or others <= stems or min(len(stems), len(others)) == 1
    return Difference.SLIGHT if is_slight else Difference.LIKELY


def _is_same_word(one: str, other: str) -> bool:
    return one.startswith(other[: max(3, len(other) - 2)]) or one[:-1] == other[:-1] != ""


def _are_opposed(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and long.endswith(short) and _NEGATING.fullmatch(long[: -len(short)]):
        return True
    actions = {_ACTION_OF.get(word, _ACTION_OF.get(word[:-1])) for word in (one, other)}
    return len(actions) == 2 and None not in actions
