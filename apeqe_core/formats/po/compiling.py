"""What `msgfmt -c` demands of an entry. It passes over those that are fuzzy or untranslated."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apeqe_core.formats.po.directives import mismatch
from apeqe_core.formats.po.header import Plurals
from apeqe_core.formats.units import Fault

_RANGE = re.compile(r"range: *([0-9]{1,9})\.\.([0-9]{1,9})")
_OFTEN = 5
"""A form that serves this many numbers must have all the source's placeholders."""


class Message(NamedTuple):
    msgid: str
    msgid_plural: str | None
    targets: list[str]
    flags: frozenset[str]
    plurals: Plurals

    def faults(self, form: int) -> list[Fault]:
        if "fuzzy" in self.flags or not self.targets[0]:
            return []
        subject = "the translation" if self.msgid_plural is None else f"plural form {form + 1}"
        return [
            Fault(kind, f"gettext would reject the file: {subject} {complaint}")
            for kind, complaint in self._complaints(form)
        ]

    def _complaints(self, form: int) -> Iterator[tuple[str, str]]:
        target = self.targets[form]
        for edge, has in (("start", str.startswith), ("end", str.endswith)):
            if has(target, "\n") != has(self.msgid, "\n"):
                must = "must not" if has(target, "\n") else "must"
                yield edge, f"{must} {edge} with a line break, like its source"
            if self.msgid_plural and has(self.msgid_plural, "\n") != has(self.msgid, "\n"):
                yield "source", f"has two sources, of which only one has a line break at its {edge}"
        if self.msgid_plural is not None and self.plurals.count != len(self.targets):
            yield (
                "header",
                f"needs a Plural-Forms line with {len(self.targets)} forms in the header",
            )
        source = self.msgid if self.msgid_plural is None else self.msgid_plural
        for flag in sorted(self.flags):
            if flag.endswith("-format") and not flag.startswith(("no-", "impossible-")):
                language = flag.removeprefix("possible-").removesuffix("-format")
                if complaint := mismatch(language, source, target, self._may_omit(form)):
                    yield flag, complaint

    def _may_omit(self, form: int) -> bool:
        if len(self.targets) == 1:
            return False
        chosen = self.plurals.chosen
        for limits in filter(None, map(_RANGE.fullmatch, self.flags)):
            low, high = int(limits[1]), int(limits[2])
            if low <= high < len(chosen) and chosen[low : high + 1].count(form) <= 1:
                return True
        return chosen.count(form) < _OFTEN


def with_line_breaks_of(source: str, target: str) -> str:
    """The target with a line break at its start and at its end just where the source has one."""
    if not target.strip("\n"):
        return target
    if target.startswith("\n") != source.startswith("\n"):
        target = target.lstrip("\n") if target.startswith("\n") else "\n" + target
    if target.endswith("\n") != source.endswith("\n"):
        target = target.rstrip("\n") if target.endswith("\n") else target + "\n"
    return target
