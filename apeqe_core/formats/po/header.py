"""What the header entry of a PO file says: languages and the plural rule."""

import gettext
import re
import warnings
from dataclasses import dataclass
from pathlib import PurePath

from apeqe_core.formats.options import ReadOptions
from apeqe_core.languages import normalize_language
from apeqe_core.pairs import Languages

_LOCALE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?:@\w+)?")
_COUNTS = range(1001)
"""Those on which msgfmt tries a rule."""


@dataclass(frozen=True, slots=True)
class Plurals:
    singular: int | None
    """The form that translates `msgid`. All others translate `msgid_plural`."""
    samples: dict[int, tuple[int, ...]]
    """The first few counts of each form."""
    chosen: tuple[int, ...]
    """The form for each count from zero on."""
    count: int | None
    """The number of forms, if the header gives that and a sound rule."""


def header_values(header: str) -> dict[str, str]:
    lines = (line.partition(":") for line in header.split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in lines}


def languages(values: dict[str, str], file_name: str, options: ReadOptions) -> Languages:
    team = values.get("language-team", "").partition("<")[0]
    declared = values.get("language") or normalize_language(team)
    source, target = options.languages(values.get("x-source-language"), declared)
    return Languages(source or "en", target or _language_in_path(PurePath(file_name)))


def _language_in_path(path: PurePath) -> str | None:
    """From `de.po`, `app.de.po` or `de/LC_MESSAGES/app.po`."""
    in_locale_folder = path.parent.name == "LC_MESSAGES"
    code = path.parent.parent.name if in_locale_folder else path.stem.rpartition(".")[2]
    return normalize_language(code) if _LOCALE.fullmatch(code) else None


def plurals(values: dict[str, str]) -> Plurals:
    rule = re.search(r"\bplural *=([^;]*)", values.get("plural-forms", ""))
    declared = _forms(rule[1]) if rule else None
    number = re.search(r"\bnplurals= *([0-9]{1,3})", values.get("plural-forms", ""))
    total = int(number[1]) if number and declared and max(declared) < int(number[1]) else None
    forms = declared or [int(count != 1) for count in _COUNTS]
    samples = {form: tuple(n for n in _COUNTS if forms[n] == form)[:4] for form in set(forms)}
    return Plurals(forms[1] if forms[1] != forms[2] else None, samples, tuple(forms), total)


def _forms(expression: str) -> list[int] | None:
    """The form for each count, or None if the rule is still a template's or is broken."""
    try:
        with warnings.catch_warnings(action="ignore"):
            choose = gettext.c2py(expression)
        return [choose(count) for count in _COUNTS]
    except (ValueError, ArithmeticError, SyntaxError):
        return None
