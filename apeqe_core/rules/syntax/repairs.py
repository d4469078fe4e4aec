"""How a broken placeholder is mended, and how sure that is. No repair takes a letter of a word."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

from apeqe_core.findings import Suggestion
from apeqe_core.languages import base_language
from apeqe_core.morphology.lexicon import lemma
from apeqe_core.rules.rule import MAX_FINDINGS
from apeqe_core.spans import Span
from apeqe_core.text.messages import Message
from apeqe_core.text.protected import Protected, Role

_LETTER = r"[A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u052f\u1e00-\u1eff]"
"""Of the scripts in which a word would run on from a placeholder's last letter."""
_LETTERS = re.compile(f"{_LETTER}*")
_PRINTF = re.compile(r"(?P<head>%(?:\d+\$)?)(?P<type>[A-Za-z]{1,3}|@)")
_PLAIN_TYPE = re.compile(r"[sS@]|[hlLzjt]*[dDuf]")
"""Those that are no field of a date, but for `%d`, which goes with no other of these."""
_NAMED = re.compile(r"(?P<opening>[{$%#(]+)(?P<name>[^\W\d]\w*)(?P<closing>[}%$]*|\)\w)")
_CUT_SHORT = re.compile(r"[.'’/-](?=\s?\w)")
_TO_FULL_WIDTH = 0xFEE0
_WORDS_OF_NAME = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")


def restore_mangled(
    code: Protected, message: Message, added: Sequence[Protected]
) -> Iterator[Suggestion]:
    """One for each place where the placeholder got spaces or other case, as `% s` or `%Lld`.

    A piece of it may have been read as one of the `added` placeholders.
    """
    text = message.target.original
    if len(code.label) < 2 or code.role is not Role.PLACEHOLDER:
        return
    pattern = "[ \xa0]?".join(map(_in_any_width, code.label.replace(" ", "")))
    following = message.source.original[code.end : code.end + 1]
    # A word may run on from a closing sign, but `% s` is not in `5 % sind` or `5 % s'ajoutent`.
    ending = rf"(?!{_LETTER}|\d|['’]{_LETTER}{{3}})" if code.label[-1].isalnum() else ""
    is_date_field = (printf := _PRINTF.fullmatch(code.key)) and not _is_plain(printf)
    for match in islice(re.finditer(pattern + ending, text, re.IGNORECASE), MAX_FINDINGS):
        if _is_free(Span(*match.span()), message, added):
            is_sure = not (is_date_field or _may_be_prose(match, following))
            yield Suggestion(*match.span(), code.label, is_sure, is_sure)


def _in_any_width(sign: str) -> str:
    """Chinese and Japanese MT makes signs as wide as its characters."""
    wide = chr(ord(sign) + _TO_FULL_WIDTH) if "!" <= sign <= "~" else ""
    return f"[{re.escape(sign)}{wide}]"


def _may_be_prose(mangled: re.Match[str], following: str) -> bool:
    """`following` is the character after the source's placeholder.

    After a number a percent sign is itself, `$ {price}` is how some write money, and the letter
    after a space may be a word, cut short as in `% d. Umsatzes` or `% s'il`.
    """
    text, sign = mangled.string, unicodedata.normalize("NFKC", mangled[0][0])
    if mangled[0][0] == sign and not mangled[0][1].isspace():
        return False
    before = text[max(0, mangled.start() - 2) : mangled.start()].rstrip()
    cut = _CUT_SHORT.match(text, mangled.end())
    is_word = mangled[0][-2].isspace() and mangled[0][-1].isalpha() and cut and cut[0] != following
    return bool(sign == "$" or (sign == "%" and before[-1:].isdigit()) or is_word)


def _is_free(place: Span, message: Message, added: Sequence[Protected]) -> bool:
    inside = [item for item in message.target.protected if item.overlaps(place)]
    return all(item in added and place.covers(item) for item in inside)


def replace_stand_in(
    code: Protected, stand_in: Protected, message: Message, language: str | None, is_alone: bool
) -> Suggestion | None:
    """For a placeholder in the place of `code`. `is_alone`: nothing else is missing or added."""
    text, spelling = message.target.original, _spelling(code, stand_in)
    ending = re.search("[A-Za-z_]+$", stand_in.label) if stand_in.label[0] == "%" else None
    word = ending and _LETTERS.match(text, stand_in.start + ending.start())
    if word and (end := _before_unit(code, word, message)):
        is_sure = is_alone and end == stand_in.end
        return Suggestion(stand_in.start, end, spelling, is_alone, is_sure)
    if word and word.end() >= stand_in.end and _is_word(word, stand_in):
        return _before_word(code, stand_in, word[0], message, is_alone)
    is_preferred = is_alone and not _loses_a_word(code, stand_in)
    is_safe = is_preferred and _is_misspelt(code, stand_in, language)
    return Suggestion(stand_in.start, stand_in.end, spelling, is_preferred, is_safe)


def _spelling(code: Protected, stand_in: Protected) -> str:
    """The source's placeholder, with a position if the target's have one."""
    position = re.match(r"%\d+\$", code.key)
    if position and "$" in stand_in.label and "$" not in code.label:
        return position[0] + code.label[1:]
    return code.key if code.label == "#" else code.label


def _before_unit(code: Protected, word: re.Match[str], message: Message) -> int | None:
    """Where the target's word ends in the letters that follow the source's `%ds` or `%dMB`."""
    for unit in _followers(code, message) if _PRINTF.fullmatch(code.key) else ():
        kept = word[0].removesuffix(unit)
        if kept != word[0] and code.label.lower().endswith(kept.lower()):
            return word.start() + len(kept)
    return None


def _followers(code: Protected, message: Message) -> list[str]:
    """The letters that run on from this placeholder in the source, wherever some do."""
    source = message.source
    alike = (item for item in source.protected if item.label == code.label)
    return [f[0] for item in alike if (f := _LETTERS.match(source.original, item.end)) and f[0]]


def _is_word(word: re.Match[str], stand_in: Protected) -> bool:
    """Whether the letters after a `%` may be a word, as in `%Opslaan` but not in `%dSave`."""
    if word.end() == stand_in.end:
        return len(word[0]) > len("lld")
    rest = word.string[stand_in.end : word.end()]
    return not (len(rest) > 1 and rest.istitle())


def _before_word(
    code: Protected, stand_in: Protected, word: str, message: Message, is_alone: bool
) -> Suggestion | None:
    """Gives a `%` its lost letters back, where the source's placeholder is joined to a word too."""
    if code.label[0] != "%":
        return None
    if len(code.label) > 4 and code.label[1:].isupper() and word.isupper():  # As %PRODUCTNAME.
        return Suggestion(stand_in.start, stand_in.end, code.label, is_alone)
    followers = _followers(code, message)
    if not followers:
        return None
    is_sure = is_alone and followers[0].istitle() and word.istitle()
    end = message.target.original.index(word, stand_in.start)
    return Suggestion(stand_in.start, end, _spelling(code, stand_in), is_alone, is_sure)


def _loses_a_word(code: Protected, stand_in: Protected) -> bool:
    """A name in another syntax, as `{Datei}` or `$USD` for `%s`, may be text."""
    wanted, found = _NAMED.fullmatch(code.key), _NAMED.fullmatch(stand_in.key)
    if not found or _PRINTF.fullmatch(stand_in.key):
        return False
    return not wanted or (
        wanted["opening"] != found["opening"] and _folded(wanted["name"]) != _folded(found["name"])
    )


def _is_misspelt(code: Protected, stand_in: Protected, language: str | None) -> bool:
    """As against another argument, another field of a date, or a name that the product knows."""
    wanted, found = _PRINTF.fullmatch(code.key), _PRINTF.fullmatch(stand_in.key)
    if wanted and found:
        return wanted["head"] == found["head"] and _is_plain(wanted) and _is_plain(found)
    wanted, found = _NAMED.fullmatch(code.key), _NAMED.fullmatch(stand_in.key)
    if not (wanted and found) or _format_of(code, wanted) != _format_of(stand_in, found):
        return False
    own, other = wanted["name"], found["name"]
    if _folded(own) == _folded(other):
        return True
    if re.sub(r"\d", "", own) == re.sub(r"\d", "", other) or own.isupper():
        return False
    return own[0].isupper() != other[0].isupper() or not _is_worded_in(other, language)


def _format_of(code: Protected, key: re.Match[str]) -> str:
    """What follows the name, such as the `:.2f` of `{size:.2f}`, which may be localised."""
    return re.sub(r"^\w?[\s}%$)]*\w?$", "", code.label.partition(key["name"])[2])


def _is_plain(printf: re.Match[str]) -> bool:
    return bool(_PLAIN_TYPE.fullmatch(printf["type"]))


def _is_worded_in(name: str, language: str | None) -> bool:
    """A name of the source's own words was not translated: it may be another real variable."""
    code = base_language(language or "en")
    return all(lemma(word.lower(), code) for word in _WORDS_OF_NAME.findall(name))


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name.casefold()))
