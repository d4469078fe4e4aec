"""A `%`, `$` or `#` that is a sign of prose, though it could start a placeholder.

Turkish writes `%2,5`, `%{share}` and `%%1` for `2.5%`, `{share}%` and `%1%`, and `${price}` may
be dollars. Only the other side of the pair tells which is meant.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from apeqe_core.languages import base_language
from apeqe_core.spans import Span
from apeqe_core.text.protected import Protected, Role

_CANDIDATE = re.compile(
    r"""
    [%$\#](?=(?P<braces>\{[^{}\n]{1,200}\}))
  | (?<!%)%(?=(?P<percent>%(?:L?[1-9n]|[sd@])))
  | (?<![%\d])%(?=(?P<number>\d++)(?!\$|(?:\.\d+)?l{0,2}[sdfux@]\b))
    """,
    re.VERBOSE,
)
_TRAILING_PERCENT = re.compile(r"(?<![%\d])\d+\s?[%％٪]")
_LEADING_PERCENT = frozenset({"tr", "az", "ku", "ckb", "eu", "fa"})
"""Languages that may put the percent sign before its number."""
_OTHER_DOLLARS = re.compile(r"\$(?!\s?\{)|\}\s?(?:US|[Dd][oó]l|美元|ドル|달러|долл)")


@dataclass(frozen=True, slots=True)
class Side:
    text: str
    language: str | None
    is_source: bool
    other: str
    """The text of the other side."""

    @property
    def leads_with_percent(self) -> bool:
        return base_language(self.language or "") in _LEADING_PERCENT


def find_signs(side: Side, within: Span, is_printf: bool) -> Iterator[Protected]:
    """In a declared printf string, a percent sign can only be `%%`."""
    verdicts: dict[tuple[str, str], bool] = {}
    for match in _CANDIDATE.finditer(side.text, within.start, within.end):
        kind = match.lastgroup or ""
        if is_printf and match[0] == "%":
            continue
        if (key := (match[0], match[kind])) not in verdicts:
            verdicts[key] = _is_prose(side, kind, *key)
        if verdicts[key]:
            yield Protected(*match.span(), Role.ESCAPE, match[0])


def _is_prose(side: Side, kind: str, sign: str, rest: str) -> bool:
    other = side.other
    if kind == "percent":
        return rest in other and "%%" not in other
    if kind == "number":
        if re.search(rf"%L?{rest}(?!\d)", other):
            return False
        is_swapped = _TRAILING_PERCENT.search(other) and not _TRAILING_PERCENT.search(side.text)
        # In an English source, `%1` is a placeholder even if the target has made `1%` of it.
        may_swap = not (side.is_source and base_language(side.language or "") == "en")
        return side.leads_with_percent or bool(is_swapped and may_swap)
    if rest not in other or sign + rest in other:
        return False
    if not side.is_source or sign == "#":
        return True
    return side.leads_with_percent if sign == "%" else bool(_OTHER_DOLLARS.search(other))
