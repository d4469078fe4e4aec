"""The terms of one or more files, and those of them that serve a language pair."""

import hashlib
from collections.abc import Iterator, Mapping

from apeqe_core.formats.options import language_tag
from apeqe_core.glossary.entries import EITHER, SOURCE, TARGET, Contents, Entry, Sides, Status, Term
from apeqe_core.glossary.locales import distances, written_language
from apeqe_core.glossary.termbase import Termbase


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

    def texts(self) -> Iterator[str]:
        """Every term that is not forbidden, in any language."""
        terms = (term for file in self._files.values() for entry in file.entries for term in entry)
        return (term.text for term in terms if term.status is not Status.FORBIDDEN)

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
    as_source = distances(file.languages, source, target)
    as_target = distances(file.languages, target, source)
    is_forward = bool(file.languages) and file.languages[0] in as_source
    for entry in file.entries:
        sources, targets = _nearest(entry, as_source), _nearest(entry, as_target)
        if as_target:
            targets += [term for term in entry if term.language == EITHER]
        if any(term.status is Status.UNTRANSLATABLE for term in (*sources, *targets)):
            yield from _untranslated(sources, targets, is_forward)
        # An entry in the target language alone bans its forbidden terms everywhere.
        elif targets and (sources or len(targets) == len(entry)):
            yield sources, targets


def _untranslated(sources: list[Term], targets: list[Term], is_forward: bool) -> Iterator[Sides]:
    """Each source term is its own translation. Against the file's direction, the target's is."""
    others = [_unmarked(t) for t in targets if t.status is Status.FORBIDDEN or not is_forward]
    for term in sources:
        if term.status is not Status.FORBIDDEN:
            yield [term], [*others, term._replace(language=EITHER, status=Status.UNMARKED)]


def _unmarked(term: Term) -> Term:
    return term._replace(status=Status.UNMARKED) if term.status is Status.UNTRANSLATABLE else term


def _languages(
    file: Contents, source: str | None, target: str | None
) -> tuple[str | None, str | None]:
    """The file's names for the two languages. For an unknown one, what is left of its own."""
    source = SOURCE if SOURCE in file.languages else source
    target = TARGET if TARGET in file.languages else target
    known = {written_language(tag) for tag in (source, target) if tag}
    offered = dict.fromkeys(map(written_language, file.languages))
    left = [language for language in offered if language not in known]
    if source is None:
        source = left.pop(0) if len(left) > (target is None) else SOURCE
    if target is None and len(left) == 1:
        target = left[0]
    return source, target


def _nearest(entry: Entry, distances: Mapping[str, tuple[int, ...]]) -> list[Term]:
    """Those for the best region that has more than bans, and the bans for any as good."""
    terms = [term for term in entry if term.language in distances]
    allowed = [term for term in terms if term.status is not Status.FORBIDDEN] or terms
    best = min((distances[term.language] for term in allowed), default=())
    return [term for term in terms if distances[term.language] <= best]
