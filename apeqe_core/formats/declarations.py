"""What a bilingual file declares about a text: its grammar, its plural form and its length."""

import re
from collections.abc import Iterable

from apeqe_core.pairs import Flag, LengthLimit, PluralForm
from apeqe_core.text.plurals import categories_by_place

_OF_WEBLATE: dict[str, str] = {
    "c-sharp-format": Flag.CSHARP,
    "icu-message-format": Flag.ICU,
    "i18next-interpolation": Flag.I18NEXT,
    "md-text": Flag.MARKDOWN,
}
_MAX_LENGTH = re.compile(r"max-length: *([0-9]{1,9})")


def read_flags(flags: Iterable[str]) -> tuple[frozenset[str], LengthLimit | None]:
    """Of gettext's and Weblate's flags."""
    syntax, limit = set(), None
    for flag in map(str.strip, flags):
        if flag.endswith("-format") or flag in _OF_WEBLATE:
            syntax.add(_OF_WEBLATE.get(flag, flag))
        elif length := _MAX_LENGTH.fullmatch(flag):
            limit = length_limit(length[1])
    return frozenset(syntax), limit


def length_limit(size: str, in_bytes: bool = False) -> LengthLimit | None:
    """Tools write 0 or -1 for none."""
    is_set = size.isdecimal() and len(size) < 10 and int(size) > 0
    return LengthLimit(int(size), in_bytes) if is_set else None


def nth_form(
    index: int, forms: int, language: str | None, counts: tuple[int, ...] = ()
) -> PluralForm:
    """One of a list of forms that have no names."""
    categories = categories_by_place(language, forms)
    if index == forms - 1:
        return PluralForm(
            categories[index] if categories else "other", counts, frozenset(categories)
        )
    return PluralForm(categories[index] if categories else "", counts)
