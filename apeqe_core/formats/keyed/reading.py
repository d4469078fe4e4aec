"""Makes a file format of a function that lists a file's keys."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from apeqe_core.formats import limits
from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.keyed.catalogue import Catalogue
from apeqe_core.formats.keyed.nesting import nest_like
from apeqe_core.formats.keyed.pairing import Pairing
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.paired import Original, PairedFormat, listed, no_source, source_fault
from apeqe_core.formats.units import ParsedFile, TextFile, broken_unit

Lister = Callable[[TextFile], Catalogue]


def keyed_format(
    name: str,
    suffixes: tuple[str, ...],
    list_keys: Lister,
    has_content: Callable[[str], bool] = lambda _text: True,
) -> PairedFormat:
    return PairedFormat(suffixes, partial(_read, name, list_keys), has_content)


def parsed_file(name: str, pairings: Sequence[Pairing], whole: Catalogue) -> ParsedFile:
    units = [unit for pairing in pairings for unit in pairing.units]
    limits.check_count(len(units))
    units += map(broken_unit, whole.problems)
    units.sort(key=lambda unit: (unit.start, unit.end))
    notes = []
    if missing := [key for pairing in pairings for key in pairing.missing]:
        notes.append(f"lacks {listed(missing, 'key')}")
    if not whole.fault and (stale := [key for pairing in pairings for key in pairing.stale]):
        notes.append(f"has {listed(stale, 'stale key')}")
    return ParsedFile(name, units, tuple(notes), whole.fault, has_ids=True)


def _read(
    name: str, list_keys: Lister, file: TextFile, original: Original, options: ReadOptions
) -> ParsedFile:
    target = list_keys(file)
    sources = [_source(list_keys, each) for each in original.files]
    first = sources[0] if sources else Catalogue()
    sample = " ".join(each.unit for each in first.resources[:200])
    languages = original.settled(options, first.language, target.language, sample)
    nest_like(target, sources)
    pairing = Pairing(target, sources, languages)
    if not (sources or pairing.has_sources):
        raise no_source()
    parsed = parsed_file(name, [pairing], target)
    if problem := first.fault or next(iter(first.problems), None):
        return parsed._replace(notes=(), first_fault=source_fault(original.files[0], problem))
    return parsed


@lru_cache(maxsize=8)
def _source(list_keys: Lister, file: TextFile) -> Catalogue:
    """One source serves every language of a project, and every keystroke in one of them."""
    try:
        return list_keys(file)
    except FormatError as error:
        raise FormatError(f"its source, {file.name}, {error}") from None
