"""Translation memories that a job should agree with."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path, PurePath

from apeqe_core.consistency.differences import difference, quoted
from apeqe_core.consistency.lookup import Lookup, Unit
from apeqe_core.consistency.members import Member, members_of, wording
from apeqe_core.findings import Finding
from apeqe_core.formats import FormatError, ReadOptions, UnknownFormatError, open_file
from apeqe_core.formats.options import matching_languages
from apeqe_core.pairs import Languages, Pair
from apeqe_core.rules.external import TM_MISMATCH

_UNKNOWN = Languages()


class Reference:
    """For one language pair. What cannot be used is left out, and named in `errors`."""

    def __init__(self, paths: Sequence[Path] = (), languages: Languages = _UNKNOWN) -> None:
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self._translations: dict[object, dict[str, tuple[str, str]]] = {}
        """By meaning and by wording, a target and its file."""
        self._units: list[Unit] = []
        for path in paths:
            try:
                self._read(path, languages)
            except UnknownFormatError:
                self.errors.append(f"the translation memory {path}: is no TMX or bilingual file")
            except FormatError as error:
                self.errors.append(f"the translation memory {error}")

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self._units)

    def knows(self, member: Member) -> bool:
        return bool(self._translations) and member.meaning in self._translations

    def agrees(self, member: Member) -> bool:
        return (
            self.knows(member) and wording(member.pair.target) in self._translations[member.meaning]
        )

    def findings(self, member: Member) -> Iterator[Finding]:
        if self.knows(member) and not self.agrees(member):
            target, file = next(reversed(self._translations[member.meaning].values()))
            message = f"The translation memory {PurePath(file).name} has {quoted(target)}."
            yield difference(TM_MISMATCH, member.pair, target, message)

    def _read(self, path: Path, languages: Languages) -> None:
        document = open_file(path, ReadOptions(*languages, fallback=True)).document
        if document.problems:
            self.errors.append(f"the translation memory {document.describe(document.problems[0])}")
        count = 0
        finished = (segment for segment in document.segments if segment.confirmed is not False)
        for member in members_of(finished, include_all=True).values():
            if turned := _facing(member, languages):
                known = self._translations.setdefault(turned.meaning, {})
                known[wording(turned.pair.target)] = turned.pair.target, str(path)
                self._units.append(Unit(turned.pair, path.name))
                count += 1
        if not count:
            pair = " to ".join(language or "?" for language in languages)
            self.warnings.append(f"the translation memory {path}: has no translations from {pair}")


def _facing(member: Member, languages: Languages) -> Member | None:
    """A memory serves both directions."""
    pair = member.pair
    if all(map(_is_alike, pair.languages, languages)):
        return member
    if all(map(_is_alike, pair.languages, languages[::-1])):
        tags = pair.target_tags, pair.source_tags
        return member._replace(pair=Pair(pair.target, pair.source, None, None, *tags))
    return None


def _is_alike(one: str | None, other: str | None) -> bool:
    return not (one and other) or one == other or bool(matching_languages([one], other))
