"""Slips of the keyboard in the words themselves: one typed twice, a stray letter, no capital."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import ne

from apeqe_core.findings import Finding, Kind
from apeqe_core.languages import base_language
from apeqe_core.morphology.lexicon import word_set
from apeqe_core.pairs import Pair
from apeqe_core.rules.places import guess_at, item_at
from apeqe_core.rules.rule import MAX_FINDINGS, Family, Rule, Severity
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message

_REPEATED = Rule(
    "repeated-word",
    Kind.TYPOGRAPHY,
    Severity.WARNING,
    "The same word twice in a row, where the language has no use for that",
    fix="A guess",
    message="The word {found} is repeated.",
    confidence=0.8,
    risk=0.2,
)
_MIXED = Rule(
    "mixed-script",
    Kind.TYPOGRAPHY,
    Severity.WARNING,
    "A Latin letter in a Cyrillic word, or the reverse, that looks like the right one",
    fix="A guess",
    message="The word {found} has both Latin and Cyrillic letters.",
    confidence=0.9,
)
_CAPITAL = Rule(
    "initial-capital",
    Kind.TYPOGRAPHY,
    Severity.WARNING,
    "A small first letter where the source has a capital",
    fix="A guess",
    message="The source starts with a capital letter.",
    confidence=0.5,
    is_default=False,
)

_LATIN, _CYRILLIC = "aceiopxyABCEHIKMOPTX", "асеіорхуАВСЕНІКМОРТХ"
_SCRIPTS_MEET = re.compile("[А-яі](?:[A-Za-z]|(?<=[A-Za-z].))")
_STRANGERS = (
    (re.compile(f"[\u0400-\u04ff{_LATIN}]+"), str.maketrans(_LATIN, _CYRILLIC)),
    (re.compile(f"[A-Za-z{_CYRILLIC}]+"), str.maketrans(_CYRILLIC, _LATIN)),
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_TWICE = re.compile(r" ([^\W\d_]++) (\1)(?![\w'’-])", re.IGNORECASE)
_RIGHTLY_TWICE = {
    "en": word_set("that had is do her very no so"),
    "de": word_set("sie ihr ist sein"),
    "fr": word_set("nous vous en faire très"),
    "nl": word_set("dat die je het is zijn ze was dan er in op aan voor om te"),
    "af": word_set("nie dat die is het"),
    "es": word_set("muy la"),
    "pt": word_set("se muito"),
    "it": word_set("piano man via passo"),
    "ro": word_set("mai a o"),
    "sv": word_set("om det den på för till var i är så"),
    "da": word_set("om det den på for til var i er så der"),
    "nb": word_set("om det den på for til var i er så"),
    "cs": word_set("je se to"),
    "sk": word_set("je si to"),
    "pl": word_set("to nie"),
    "hu": word_set("az a"),
    "fi": word_set("on"),
}
_DOUBLES_WORDS = word_set(
    "hi bn ur pa gu mr ne si ta te kn ml tr az uz kk ky id ms fil tl vi th lo km my ko ja zh "
    "sw yo ig zu xh ha am fa he ar mn eu mi haw ht"
)
"""Languages that repeat a word to make a plural, an adverb or an emphasis."""
_RELATIVE = re.compile(r"(?:[,–(] ?(?:\w+ )?|(?:und|oder) )(?:d(?:er|ie|as|en|em))$")
"""German's `die Frau, die die Tür öffnet`."""


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    source, target = message.source, message.target
    if _TWICE.search(f" {target.text}") and not _TWICE.search(f" {source.text}"):
        yield from _repeats(target, base_language(pair.target_lang or ""))
    if not target.text.isascii() and _SCRIPTS_MEET.search(target.text):
        yield from islice(_mixed_words(target, source.text), MAX_FINDINGS)
    if source.text[:1].isupper() and (first := target.text[:1]).islower():
        word = target.text.partition(" ")[0]
        if word.islower() and word not in source.text and first.title() != first:
            yield _CAPITAL.finding(
                item_at(target, 0, 1), None, guess_at(target, 0, 1, first.title())
            )


def _mixed_words(target: MaskedText, source: str) -> Iterator[Finding]:
    """A name of the source's may take a Cyrillic ending."""
    names = set(_WORD.findall(source))
    for match in _WORD.finditer(target.text):
        word = match[0]
        if not _SCRIPTS_MEET.search(word) or not names.isdisjoint((word, word[:-1], word[:-2])):
            continue
        for pattern, table in _STRANGERS:
            meant = word.translate(table)
            if pattern.fullmatch(word) and 2 * sum(map(ne, word, meant)) < len(word):
                fix = guess_at(target, *match.span(), meant)
                yield _MIXED.finding(item_at(target, *match.span()), None, fix)


def _repeats(target: MaskedText, language: str) -> Iterator[Finding]:
    if language in _DOUBLES_WORDS:
        return
    for match in islice(_TWICE.finditer(f" {target.text}"), MAX_FINDINGS):
        first, second = match.groups()
        start, middle, end = match.start(), match.end(1) - 1, match.end() - 1
        is_other_word = first != second and (second[0].isupper() or first.isupper() or start > 0)
        if is_other_word or first.lower() in _RIGHTLY_TWICE.get(language, ()):
            continue
        if language == "de" and _RELATIVE.search(target.text, max(0, start - 20), middle):
            continue
        written = item_at(target, start, end, f"“{second}”")
        is_one_line = "\n" not in written.of(target.original)
        if (fix := guess_at(target, middle, end, "")) and is_one_line and len(first) > 1:
            yield _REPEATED.finding(written, None, fix)


FAMILY = Family((_REPEATED, _MIXED, _CAPITAL), _check)
