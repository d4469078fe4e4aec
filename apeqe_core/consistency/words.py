"""Words as a job's statistics count them: in any language, with no model and no dictionary."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from apeqe_core.memory.function_words import is_function_word
from apeqe_core.morphology.tokens import is_unspaced
from apeqe_core.spans import Span

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
WORD = re.compile(rf"{_LETTER}++(?:[{_MARKS}]++{_LETTER}*+)*+")
UNSPACED_WORD = re.compile("[\u30a1-\u30fa\u30fc]{2,}|[\u3400-\u9fff]{2,}|[\u0e00-\u0eff]{2,}")
"""A run of katakana, of Han characters or of Thai. Hiragana is mostly grammar."""
_WRITTEN_WORD = re.compile(rf"{WORD.pattern}(?:[&~_]{WORD.pattern})?|{UNSPACED_WORD.pattern}")
_ASCII_LETTERS_ONLY = bytes(n if n > 127 or chr(n).isalpha() else 32 for n in range(256))
_NO_EUROPEAN_LETTER = re.compile("[^ A-z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0388-\u0481]")
"""Most texts have none, and are split far faster than a pattern finds their words."""
_CATEGORY = "(?:zero|one|two|few|many|other)"
_NO_TEXT = re.compile(
    r"<[^<>]*>|\{[^{}]*\}|%(?:\(\w+\)|[\d$.]*)[a-zA-Z@]|&\w+;|(?<!\S)(?=\S*?(?:://|\w@\w))\S+"
    rf"|\{{ *+\$?\w++(?: *+->|, *+(?:plural|select))|\[{_CATEGORY}\]|\b{_CATEGORY}(?= ?\{{)"
)
_SIGN_OF_NO_TEXT = re.compile(r"[<{%&@]")
_ACCELERATOR = re.compile(r"[&~_\xad]")
_ARABIC_ARTICLE = re.compile("^[وبكف]?ال|^لل")
_NO_NOUN = re.compile(r"\w{3,}(?:ed|ly|ical|est|able)|using")
_HANGUL = "\uac00"


def running_text(text: str) -> str:
    """With spaces in place of placeholders, markup and addresses."""
    if not (_SIGN_OF_NO_TEXT.search(text) or "://" in text):
        return text
    return _NO_TEXT.sub(lambda found: " " * len(found[0]), text)


def folded(text: str) -> str:
    return _ACCELERATOR.sub("", unicodedata.normalize("NFC", running_text(text))).lower()


def units(text: str) -> list[str]:
    """The words of a folded text. Where there are no spaces, each two characters are one."""
    text = text.encode("utf-8", "replace").translate(_ASCII_LETTERS_ONLY).decode()
    if text.isascii() or not _NO_EUROPEAN_LETTER.search(text):
        return text.split()
    found = WORD.findall(text)
    for run in UNSPACED_WORD.findall(text):
        found += [run] if "\u30a0" < run < "\u3100" else map(str.__add__, run, run[1:])
    return found


def written_words(text: str) -> list[Span]:
    return [Span(*found.span()) for found in _WRITTEN_WORD.finditer(running_text(text))]


@lru_cache(maxsize=2**17)
def term_of(word: str, language: str | None) -> str:
    """A word less a plural's ending. Empty if it is too slight to be a term."""
    if is_function_word(word, language or ""):
        return ""
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 4 and word[-1] == "s" and word[-2] not in "siu" else word


def stem_of(word: str) -> str:
    """What a word's other forms and its compounds are likely to hold."""
    if is_unspaced(word):
        return word[:4]
    if word >= _HANGUL:
        return word[:2]
    word = _ARABIC_ARTICLE.sub("", word)
    return word[: max(3, min(len(word) - 2, 5))]


def is_noun(term: str, sources: Sequence[str]) -> bool:
    """By its English ending, and its neighbours in these folded texts. True in other languages."""
    verb = re.compile(rf"\b(?:to|can|will|not) {term}\b|\b{term}s? (?:the|an?|your?|this|up|out)\b")
    as_verb = sum(bool(verb.search(source)) for source in sources)
    return 4 * as_verb < len(sources) and not _NO_NOUN.fullmatch(term)


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
