"""A target that is empty, or is still its source, in whole or in part."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, islice

from apeqe_core.findings import Finding, Kind
from apeqe_core.languages import base_language, likely_subtags
from apeqe_core.morphology.lexicon import has_list, lemma, word_set
from apeqe_core.pairs import Languages, Pair
from apeqe_core.rules.copying.kept_terms import without_kept_terms
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.places import item_at
from apeqe_core.rules.rule import MAX_FINDINGS, Item, PairFamily, Rule, Severity
from apeqe_core.spans import OBJECT
from apeqe_core.text.messages import Message, read_pair
from apeqe_core.text.scripts import HAN_AND_KANA, HANGUL

_rule = partial(Rule, kind=Kind.UNTRANSLATED, severity=Severity.WARNING)
EMPTY = _rule("target-empty", finds="No translation at all", message="The translation is empty.")
_COPIED = _rule(
    "untranslated",
    finds="The source's own text, where that is more than a name or a loanword",
    message="The translation is the same as the source.",
    confidence=0.9,
)
_SAME = _rule(
    "same-as-source",
    finds="Any other target that is the same as its source",
    message=_COPIED.message,
    confidence=0.3,
    is_default=False,
)
_PARTLY = _rule(
    "partly-untranslated",
    finds="Several of the source's words in a row, or words in its script, outside quotes",
    message="These words are still in the source's language.",
    confidence=0.8,
)

_NEVER_BORROWED = word_set(
    """add again allow already apply are browse cancel cannot change choose close confirm continue
    copy could create delete deny disable disabled discard dismiss done enable enabled failed
    finish from has have hide language loading move name's please previous quit refresh remove
    rename reply retry save search select send settings should show skip submit that the these this
    try undo unknown warning welcome were what when which will with yes you your"""
)
"""English words that show a text to be untranslated even in a label, or in title case."""
_WORD = re.compile(r"(?<![^\s(])[^\W\d_]+(?:['’][a-z]+)?(?=[,.:;!?…)]*+(?:\s|$))")
_LATIN_WORD = re.compile(r"[A-Za-z\xc0-\u024f\u0370-\u052f]+(?:['’][a-z]+)?|\S")
_CODE = re.compile(r"[=|<>\[\]{}_\\]|(?:^| )-\w")
_CITED = re.compile(r"""["„“”«»‘「『《(（][^"„“”«»’」』》()（）]{1,300}+["“”«»’」』》)）]""")
_RUN, _RUN_IN_OTHER_SCRIPT = 4, 3
_BINDS_A_SENTENCE = _NEVER_BORROWED | word_set(
    "a an and as at be but by can for if in is it not on or to was we"
)
"""A run of English words without one of these is more likely a command, a list or a name."""
_SCRIPTS = {
    **dict.fromkeys(("Hans", "Hant", "Jpan"), f"[{HAN_AND_KANA}]{{2,}}"),
    "Kore": f"[{HANGUL}]{{2,}}(?: [{HANGUL}]+)*",
    "Cyrl": "[а-яёіїєґ]{3,}(?: [а-яёіїєґ]+)*",
    "Grek": "[ά-ώ]{4,}(?: [ά-ώ]+)*",
    "Arab": "[\u0621-\u064a]{3,}(?: [\u0621-\u064a]+)*",
    "Hebr": "[א-ת]{3,}(?: [א-ת]+)*",
    "Deva": "[\u0900-\u0963]{3,}(?: [\u0900-\u0963]+)*",
    "Thai": "[\u0e01-\u0e4e]{3,}",
}


def _check(pair: Pair, options: RuleOptions) -> Iterator[Finding]:
    if not pair.target.replace(OBJECT, "").strip():
        if any(map(str.isalnum, pair.source)):
            yield EMPTY.finding(Item(0, len(pair.target), ""))
        return
    languages, script = _contrast(pair.languages)
    for message in read_pair(pair) if languages else ():
        source, target = message.source.text, message.target
        if source == target.text:
            own = without_kept_terms(source, options.do_not_translate)
            if any(map(str.isalpha, own)):
                is_prose = script.search(own) if script else _is_prose(own, *languages)
                yield (_COPIED if is_prose else _SAME).finding(item_at(target, 0, len(source)))
        elif script:
            yield from _in_script(message, script, options)
        elif sum(map(str.islower, set(source.split()).intersection(target.text.split()))) >= 2:
            yield from _runs(message, languages, options)


@lru_cache(maxsize=64)
def _contrast(languages: Languages) -> tuple[Sequence[str], re.Pattern[str] | None]:
    """The two languages unless they are one, and the source's words if only it has their script."""
    source, target = (base_language(language or "") for language in languages)
    if source == target != "":
        return (), None
    scripts = [likely_subtags(language).script if language else "" for language in languages]
    own, other = (_SCRIPTS.get(script) for script in scripts)
    is_apart = own and own != other and scripts[1] and scripts[1] != "Kore"
    return (source or "en", target), re.compile(own) if own and is_apart else None


def _is_prose(text: str, source_lang: str, target_lang: str) -> bool:
    words = _WORD.findall(text)
    telling = [word for word in map(str.lower, words) if word in _NEVER_BORROWED]
    if source_lang == "en" and telling and not _CODE.search(text):
        return words[0][0].isupper() or len(words) > 2
    if len(words) == 2 and source_lang == "en" and not _CODE.search(text):
        return _is_plain_label(words, target_lang)
    if len(words) < 3 or _CODE.search(text):
        return False
    return _count_foreign(words, source_lang, target_lang) >= max(2, len(words) // 2)


def _is_plain_label(words: Sequence[str], target_lang: str) -> bool:
    """As `Shipping address` is. A name would have two capitals, and a command none."""
    if not (words[0].istitle() and words[1].islower() and min(map(len, words)) > 2):
        return False
    plain = [word.lower() for word in words]
    if not (target_lang and all(lemma(word, "en") for word in plain)):
        return False
    if likely_subtags(target_lang).script != "Latn":
        return True
    return has_list(target_lang) and not any(
        lemma(word, target_lang) or lemma(word.title(), target_lang) for word in plain
    )


def _count_foreign(words: Sequence[str], source_lang: str, target_lang: str) -> int:
    """The plain words that the source's language has, and the target's has not."""
    plain = {word for word in words if word.islower() and len(word) > 1}
    if len(plain) < 2 or not has_list(source_lang):
        return len(plain) // 2
    own = [word for word in plain if lemma(word, source_lang)]
    if source_lang == "en":
        return len(own)  # Every language's list holds English words.
    return sum(not lemma(word, target_lang) for word in own)


def _runs(message: Message, languages: Sequence[str], options: RuleOptions) -> Iterator[Finding]:
    source, target = message.source.text, message.target
    originals = _LATIN_WORD.findall(without_kept_terms(source, options.do_not_translate))
    is_latin = not languages[1] or likely_subtags(languages[1]).script == "Latn"
    least = _RUN if is_latin else _RUN_IN_OTHER_SCRIPT
    known = set(zip(*(originals[at:] for at in range(least)), strict=False))
    tokens = list(_LATIN_WORD.finditer(_uncited(target.text)))
    grams = zip(*([token[0] for token in tokens[at:]] for at in range(least)), strict=False)
    copied = {at + step for at, gram in enumerate(grams) if gram in known for step in range(least)}
    for is_copied, places in groupby(range(len(tokens)), copied.__contains__):
        run = [tokens[at] for at in places if is_copied and tokens[at][0][0].isalpha()]
        if len(run) < least or _CODE.search(text := target.text[run[0].start() : run[-1].end()]):
            continue
        words = _WORD.findall(text)
        is_bound = languages[0] != "en" or not _BINDS_A_SENTENCE.isdisjoint(map(str.lower, words))
        is_plain = sum(map(str.islower, words)) >= max(_RUN - 1, 0.6 * len(words))
        if is_bound and is_plain and _count_foreign(words, *languages) >= 2:
            yield _PARTLY.finding(item_at(target, run[0].start(), run[-1].end()))


def _in_script(
    message: Message, script: re.Pattern[str], options: RuleOptions
) -> Iterator[Finding]:
    if script.search(message.target.text):
        source = without_kept_terms(message.source.text, options.do_not_translate)
        for match in islice(script.finditer(_uncited(message.target.text)), MAX_FINDINGS):
            if match[0] in source:
                yield _PARTLY.finding(item_at(message.target, *match.span()))


def _uncited(text: str) -> str:
    """A title or a term in quotes or brackets is often left as it is. Offsets stay."""
    return _CITED.sub(lambda cited: "\0" * len(cited[0]), text)


FAMILY = PairFamily((EMPTY, _COPIED, _SAME, _PARTLY), _check)
