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
_SYMBOL = _rule("symbol-missing", finds="A lost `®`, `™`, `℠` or `©`")

_MOST = 20
"""Items of one message that are looked for, and look-alikes that are weighed for each."""
_LACKS = "lacks it"
_UNTIL_PROSE = re.compile(rf"[^{UNSPACED}{HANGUL}]*")
_TOKEN = re.compile(rf"(?:[^\W{UNSPACED}{HANGUL}]|[:/@.%#?=&~+\\-])+(?:\(\))?")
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
_SURELY_A_PART = re.compile(r"(?=.{5})(?![A-Z]{5}).*\d{3}|(?=.{6})[A-Z]+-?\d+-?[A-Z]")
_SEPARATORS = re.compile(r"[\s\-‐‑–]")
_SYMBOLS = {"®": "(R)", "™": "(TM)", "℠": "(SM)", "©": "(C)"}
_SYMBOL_AFTER = re.compile(f"[{''.join(_SYMBOLS)}]")


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    source = message.source
    if source.protected:
        items = (item for item in source.protected if item.role is Role.VERBATIM and not item.holds)
        for item in islice(items, _MOST):
            yield from _copy(pair, message, item)
    if _DIGIT_AND_CAPITAL.search(source.text):
        yield from _part_numbers(message)
    if not source.text.isascii():
        yield from _symbols(message)


def _copy(pair: Pair, message: Message, item: Protected) -> Iterator[Finding]:
    written, target = item.of(pair.source), pair.target
    if written.startswith("<") or is_example(written) or _ARGUMENT.fullmatch(written):
        return
    is_link = not item.reads_as and written[0] == "("
    if is_link:
        written = written[1:-1].strip().partition(" ")[0]  # A title may follow.
    rule = _rule_for(written, item, pair.source)
    prose = _UNTIL_PROSE.match(written := written.strip("`"))
    wanted = prose[0].rstrip("/.,") if prose else ""
    if len(wanted) < 2 or _has(target, wanted, rule):
        return
    found = _look_alike(message, wanted, is_link)
    if found and rule is _ADDRESS and is_localised(found[0], wanted, pair.target_lang):
        return
    original = Item(item.start, item.end, quoted(wanted))
    if found:
        fix = Suggestion(*found.span(), wanted, preferred=not _FILE_NAME.fullmatch(wanted))
        yield rule.finding(Item(*found.span(), quoted(found[0])), original, fix)
    else:
        end = end_of(message)
        yield rule.finding(Item(end.start, end.end, _LACKS), original)


def _rule_for(written: str, item: Protected, source: str) -> Rule:
    if written.startswith((":", "@")):
        return _VARIABLE
    is_code = written.startswith(("`", "--")) or written.endswith("()")
    return _CODE if is_code or source.endswith("<code>", 0, item.start) else _ADDRESS


def _has(target: str, wanted: str, rule: Rule) -> bool:
    """Whole, though a word's ending may follow in another script or after a hyphen."""
    ignores_case = rule is _VARIABLE or (rule is _ADDRESS and not re.search(r"\w/", wanted))
    pattern = re.compile(f"(?<![A-Za-z0-9]){re.escape(wanted)}", re.IGNORECASE * ignores_case)
    if rule is _CODE:
        return wanted.removesuffix("()") in target
    return any(not _RUNS_ON.match(target, copy.end()) for copy in pattern.finditer(target))


def _look_alike(message: Message, wanted: str, is_link: bool) -> re.Match[str] | None:
    source, target = message.source.original, message.target.original
    pattern = r"(?<=\]\()[^()\s]+" if is_link else _TOKEN
    tokens: dict[str, re.Match[str] | None] = {}
    for token in re.finditer(pattern, target):
        text = token[0].rstrip(".:?")
        is_shaped_so = is_link or _shape(text) & _shape(wanted)
        if (
            is_shaped_so
            and len(tokens) < _MOST
            and len(text) < 500
            and not _has(source, text, _ADDRESS)
        ):
            tokens[text] = re.compile(re.escape(text)).match(target, token.start())
    is_the_only = len(tokens) == 1 and (is_link or wanted[0] in ":@")
    close = get_close_matches(wanted[:500], tokens, 1, 0 if is_the_only else 0.6)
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
        if len(wanted) < 4 or wanted.isdigit() or _AMOUNT.fullmatch(wanted):
            continue
        others = islice(_PART_NUMBER.finditer(target.text), _MOST)
        strangers = {other[0]: other for other in others if other[0] not in names}
        is_sure = _SURELY_A_PART.match(wanted)
        close = get_close_matches(wanted, strangers, 1, 0.7)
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
        if symbol[0] in target.text or _SYMBOLS[symbol[0]] in target.text.upper():
            continue
        name = source.text[: symbol.start()].rpartition(" ")[2]
        copy = re.search(rf"{re.escape(name)}(?![A-Za-z])", target.text) if name else None
        at = copy.end() if copy else len(target.text)
        fix = guess_at(target, at, at, symbol[0]) if copy else None
        yield _SYMBOL.finding(item_at(target, at, at, _LACKS), item_at(source, *symbol.span()), fix)


FAMILY = Family((_ADDRESS, _CODE, _VARIABLE, _SYMBOL), _check)
