"""What a translation copies to the letter: addresses, paths, code, part numbers and symbols."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import islice

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.pairs import Pair
from apeqe_core.rules.copying.addresses import is_example, is_localised
from apeqe_core.rules.places import guess_at, item_at, quoted
from apeqe_core.rules.rule import Family, Item, Rule, Severity, end_of
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.protected import Protected, Role
from apeqe_core.text.scripts import HANGUL, UNSPACED
from apeqe_core.text.verbatim import WINDOWS_FOLDER

_rule = partial(
    Rule,
    kind=Kind.VERBATIM,
    severity=Severity.WARNING,
    fix="A guess",
    message="The source has {wanted}, and the translation {found}.",
    confidence=0.9,
)
_ADDRESS = _rule(
    "address-changed",
    finds="A web or e-mail address, a path or a link's target that is changed or lost",
)
_CODE = _rule("code-changed", finds="The same for `code`, a `--flag`, a call or a part number")
_VARIABLE = _rule(
    "variable-changed",
    kind=Kind.PLACEHOLDER,
    finds="The same for a name with a sign, as `:attribute` or `@name`",
)
_SYMBOL = _rule(
    "trademark-changed", finds="A lost `®`, `™`, `℠` or `©`, or a misspelt name before one"
)

_MOST = 20
"""Items of one message that are looked for, and look-alikes that are weighed for each."""
_LONGEST = 200
_LACKS = "lacks it"
_UNTIL_PROSE = re.compile(rf"[^{UNSPACED}{HANGUL}]*")
_TOKEN = re.compile(rf"(?:{WINDOWS_FOLDER})?(?:[^\W{UNSPACED}{HANGUL}]|[:/@.%#?=&~+\\-])+(?:\(\))?")
_RUNS_ON = re.compile(r"[A-Za-z0-9_]|[/.][a-z0-9]|[-?#][a-z0-9]+[=/]")
_ARGUMENT = re.compile(":[A-Z]+")
"""Of a command, as in `HOST[:PORT]`."""
_FILE_NAME = re.compile(r"[\w-]+\.\w+")
_PART_NUMBER = re.compile(
    r"(?<![A-Za-zА-я0-9$])(?=[A-Z/-]{0,12}\d)(?=[\d/-]{0,12}[A-Z])[A-Z0-9]{1,20}+(?:-[A-Z0-9]{1,20}+){0,6}"
    r"(?![a-z$])"
)
_DIGIT_AND_CAPITAL = re.compile(r"\d(?:(?<=[A-Z]\d)|(?<=[A-Z]-\d)|-?[A-Z])")
_AMOUNT = re.compile(r"[\d-]+[A-Z]+|(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|[A-Z]{2}D|RM|FY|R)\d+[A-Z]?")
_SERIAL = re.compile(r"\d{3,}[1-9]-")
"""Too exact for a measure such as `1000-MW`."""
_SURELY_A_PART = re.compile(r"(?=.{5})(?![A-Z]{5}).*\d{3}|(?=.{6})[A-Z]+-?\d+-?[A-Z]")
_SEPARATORS = re.compile(r"[\s\-‐‑–]")
_SYMBOLS = {"®": "(R)", "™": "(TM)", "℠": "(SM)", "©": "(C)"}
_LAST_NAME = re.compile(r"[0-9A-Za-z\xc0-\u024f]+$")
_SYMBOL_AFTER = re.compile(f"[{''.join(_SYMBOLS)}]")


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    source = message.source
    if source.protected:
        items = (item for item in source.protected if item.role is Role.VERBATIM)
        for item in islice(items, _MOST):
            yield from (_stem if item.holds else _copy)(pair, message, item)
    if _DIGIT_AND_CAPITAL.search(source.text):
        yield from _part_numbers(message)
    if not source.text.isascii():
        yield from _symbols(message)


def _copy(pair: Pair, message: Message, item: Protected) -> Iterator[Finding]:
    written, target = item.of(pair.source), pair.target
    if written.startswith("<") or is_example(written, target) or _ARGUMENT.fullmatch(written):
        return
    is_link = not item.reads_as and written[0] == "("
    if is_link:
        written = written[1:-1].strip().partition(" ")[0]  # A title may follow.
    rule = _rule_for(written, item, pair.source)
    prose = _UNTIL_PROSE.match(written := written.strip("`"))
    wanted = prose[0].rstrip("/.,") if prose else ""
    if len(wanted) < 2 or _has(target, wanted, rule):
        return
    if wanted in target and not _has(pair.source, wanted, rule):
        return  # It runs on in the source too, as `news.com` does in `news.com.au`.
    found = _look_alike(message, wanted, is_link)
    if found and rule is _ADDRESS and is_localised(found.of(target), wanted, pair.target_lang):
        return
    original = Item(item.start, item.end, quoted(wanted))
    if found:
        fix = Suggestion(found.start, found.end, wanted, not _FILE_NAME.fullmatch(wanted))
        yield rule.finding(found, original, fix)
    else:
        end = end_of(message)
        yield rule.finding(Item(end.start, end.end, _LACKS), original)


def _stem(pair: Pair, message: Message, item: Protected) -> Iterator[Finding]:
    """Of a web address that holds a placeholder, the part before that."""
    stem = pair.source[item.start : min(held.start for held in item.holds)]
    if "://" in stem and stem not in pair.target:
        found = _look_alike(message, stem, False)
        if found and not is_localised(found.of(pair.target), stem, pair.target_lang):
            yield _ADDRESS.finding(found, Item(item.start, item.end, quoted(item.of(pair.source))))


def _rule_for(written: str, item: Protected, source: str) -> Rule:
    if written.startswith((":", "@")):
        return _VARIABLE
    is_code = written.startswith(("`", "--")) or written.endswith("()")
    return _CODE if is_code or source.endswith("<code>", 0, item.start) else _ADDRESS


def _has(text: str, wanted: str, rule: Rule) -> bool:
    """Whole, though a word's ending may follow in another script or after a hyphen."""
    if rule is _CODE:
        return wanted.removesuffix("()") in text
    # So do hosts, mailboxes and Laravel.
    ignores_case = wanted[0] == ":" or (rule is _ADDRESS and not re.search(r"\w/", wanted))
    if ignores_case:
        text, wanted = text.lower(), wanted.lower()
    at = -1
    for _ in range(_MOST):
        if (at := text.find(wanted, at + 1)) < 0:
            return False
        is_joined = text[at - 1 : at].isascii() and text[at - 1 : at].isalnum()
        if not (is_joined or _RUNS_ON.match(text, at + len(wanted))):
            break
    return True


def _look_alike(message: Message, wanted: str, is_link: bool) -> Item | None:
    source, target = message.source.original, message.target.original
    if wanted[0] in ":@" and (parted := re.search(f"{wanted[0]} {re.escape(wanted[1:])}", target)):
        return Item(*parted.span(), quoted(parted[0]))
    pattern = r"(?<=\]\()[^()\s]+" if is_link else _TOKEN
    shaped = (t for t in re.finditer(pattern, target) if is_link or _shape(t[0]) & _shape(wanted))
    tokens = {
        text: Item(token.start(), token.start() + len(text), quoted(text))
        for token in islice(shaped, 2 * _MOST)
        if 1 < len(text := token[0].rstrip(".:?")) < _LONGEST and not _has(source, text, _VARIABLE)
    }
    is_the_only = len(tokens) == 1 and (is_link or wanted[0] in ":@")
    close = get_close_matches(wanted[:_LONGEST], tokens, 1, 0 if is_the_only else 0.6)
    return tokens[close[0]] if close else None


def _shape(text: str) -> set[str]:
    signs = set(text) & set("/@.\\(")
    return signs | {text[0]} if text[:1] in (":", "-") and len(text) > 2 else signs


def _part_numbers(message: Message) -> Iterator[Finding]:
    source, target = message.source, message.target
    joined = _SEPARATORS.sub("", unicodedata.normalize("NFKC", target.text)).upper()
    names = set(_PART_NUMBER.findall(source.text))
    for part in islice(_PART_NUMBER.finditer(source.text), _MOST):
        wanted = part[0]
        is_amount = _AMOUNT.fullmatch(wanted)
        if len(wanted) < 3 or wanted.isdigit() or (is_amount and not _SERIAL.match(wanted)):
            continue
        others = islice(_PART_NUMBER.finditer(target.text), _MOST)
        strangers = {other[0]: other for other in others if other[0] not in names}
        is_sure = _SURELY_A_PART.match(wanted) and not is_amount
        close = get_close_matches(wanted, strangers, 1, 0.66)
        is_extended = (
            is_sure and close and close[0].startswith(wanted) and close[0][len(wanted)] != "-"
        )
        if _SEPARATORS.sub("", wanted) in joined and not (
            is_extended and wanted not in target.text.split()
        ):
            continue
        original = item_at(source, *part.span())
        if close:
            span = strangers[close[0]].span()
            yield _CODE.finding(item_at(target, *span), original, guess_at(target, *span, wanted))
        elif is_sure:
            yield _CODE.finding(
                item_at(target, len(target.text), len(target.text), _LACKS), original
            )


def _symbols(message: Message) -> Iterator[Finding]:
    source, target = message.source, message.target
    for symbol in {match[0]: match for match in _SYMBOL_AFTER.finditer(source.text)}.values():
        name = _name_before(source.text, symbol.start())
        if (at := target.text.rfind(symbol[0])) >= 0:
            own = _name_before(target.text, at)
            if name.lower() not in target.text.lower() and get_close_matches(name, [own], 1, 0.6):
                original = item_at(source, symbol.start() - len(name), symbol.start())
                place = at - len(own), at
                yield _SYMBOL.finding(
                    item_at(target, *place), original, guess_at(target, *place, name)
                )
        elif _SYMBOLS[symbol[0]] not in target.text.upper():
            copy = re.search(rf"{name}(?![A-Za-z])", target.text) if name else None
            at = copy.end() if copy else len(target.text)
            fix = guess_at(target, at, at, symbol[0]) if copy else None
            original = item_at(source, *symbol.span())
            yield _SYMBOL.finding(item_at(target, at, at, _LACKS), original, fix)


def _name_before(text: str, end: int) -> str:
    name = _LAST_NAME.search(text, max(0, end - 40), end)
    return name[0] if name else ""


FAMILY = Family((_ADDRESS, _CODE, _VARIABLE, _SYMBOL), _check)
