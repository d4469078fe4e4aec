"""The terms of one or more files, and those of them that serve a language pair."""

import hashlib
from collections.abc import Iterator, Mapping

from apeqe_core.formats.options import language_tag
from apeqe_core.glossary.entries import SOURCE, TARGET, Contents, Entry, Sides, Term
from apeqe_core.glossary.termbase import Termbase
from apeqe_core.languages import base_language


class Glossary:
    """Equal to any other with the same terms, wherever they were read. False if it has none."""

    def __init__(self, files: Mapping[str, Contents] | None = None) -> None:
        self._files = dict(files or {})
        terms = [(file.languages, file.entries) for file in self._files.values() if file.entries]
        self.digest = hashlib.sha256(ascii(terms).encode()).hexdigest()
        """Of the terms. It is the same in every process."""
        self._termbases: dict[tuple[str | None, str | None], Termbase] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Glossary) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __len__(self) -> int:
        return sum(len(file.entries) for file in self._files.values())

    def warnings(self, source_lang: str | None, target_lang: str | None) -> list[str]:
        """What the user should be told once: how a file was read, or that it is of no use here."""
        found = []
        for name, file in self._files.items():
            found += [f"the glossary {name}: {note}" for note in file.notes]
            if file.entries and not any(_sides(file, source_lang, target_lang)):
                pair = f"{source_lang or '?'} to {target_lang or '?'}"
                offered = ", ".join(file.languages[:10])
                found.append(f"the glossary {name}: has no terms for {pair}, only in {offered}")
        return found

    def termbase(self, source_lang: str | None, target_lang: str | None) -> Termbase:
        languages = (source_lang, target_lang)
        if languages not in self._termbases:
            self._termbases[languages] = Termbase(self.entries(*languages), *languages)
        return self._termbases[languages]

    def entries(self, source_lang: str | None, target_lang: str | None) -> Iterator[Sides]:
        for file in self._files.values():
            yield from _sides(file, source_lang, target_lang)


def _sides(file: Contents, source_lang: str | None, target_lang: str | None) -> Iterator[Sides]:
    source, target = _languages(file, language_tag(source_lang), language_tag(target_lang))
    if source is None or target is None or source == target:
        return
    for entry in file.entries:
        sources, targets = _in_language(entry, source, target), _in_language(entry, target, source)
        # An entry in the target language alone bans its forbidden terms everywhere.
        if targets and (sources or len(targets) == len(entry)):
            yield sources, targets


def _languages(
    file: Contents, source: str | None, target: str | None
) -> tuple[str | None, str | None]:
    """The file's names for the two languages. For an unknown one, what is left of its own."""
    source = SOURCE if SOURCE in file.languages else source
    target = TARGET if TARGET in file.languages else target
    known = {base_language(tag) for tag in (source, target) if tag}
    left = list(dict.fromkeys(b for b in map(base_language, file.languages) if b not in known))
    if source is None:
        source = left.pop(0) if len(left) > (target is None) else SOURCE
    if target is None and len(left) == 1:
        target = left[0]
    return source, target


def _in_language(entry: Entry, tag: str, other_side: str) -> list[Term]:
    """Those for the very region, or else for no region, or else for another."""
    base = base_language(tag)
    terms = [t for t in entry if base_language(t.language) == base and t.language != other_side]
    exact = [term for term in terms if term.language == tag]
    return exact or [term for term in terms if term.language == base] or terms
