"""Finds the corrections that fit a sentence, each with the chance that it is wanted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from apeqe_core.memory.agreement import Fit, agreeing, follows_a_neighbour
from apeqe_core.memory.corrections import Correction, Nature, make, nature_of
from apeqe_core.memory.fitting import is_attested, is_made_already, is_only_function_words, unpairs
from apeqe_core.memory.lessons import contexts
from apeqe_core.memory.records import Met, Precedent, Records
from apeqe_core.memory.support import Site, lacks_symbols, shared_cue
from apeqe_core.memory.wording import Sentence
from apeqe_core.spans import Edit, Span

_WEAKEST = 0.3
_CAUTION = 3.0
"""How many cases of a context weigh as much as what was believed without it."""
_REPEATED = 0.95
"""The chance of a correction that was made in this very sentence."""
_RECENT = 200
"""In segments learnt since."""

_Cases = tuple[int, int]
"""How often a correction was made in a context, and how often it could have been."""
_Counts = dict[int, int]
"""How often it was made, by context."""


@dataclass(frozen=True, slots=True)
class Recollection:
    edit: Edit
    """Of the running text."""
    chance: float
    times: int
    nature: Nature | None = None
    """None if it was made in this very sentence."""
    cue: Span | None = None
    """The source word that it depends on."""
    is_stale: bool = False
    fit: Fit = Fit.SURE
    agreeing: Edit | None = None
    """The edit with the words that must change along with it."""


def recall(sentence: Sentence, records: Records) -> list[Recollection]:
    if sentence.is_too_long:
        return []
    starts: dict[int, list[int]] = defaultdict(list, {sentence.key: [0]})
    for (start, _), key in sentence.phrases.items():
        starts[key].append(start)
    for start, keys in sentence.cued.items():
        for key in keys.values():
            starts[key].append(start)
    met = records.contexts(starts)
    whole = met.pop(sentence.key, Met(0, 0))
    candidates: dict[tuple[int, Correction], _Counts] = defaultdict(dict)
    for edit in records.edits({sentence.key: whole} if whole.in_mt else met):
        for start in starts[edit.context]:
            candidates[start + edit.margin, edit.correction][edit.context] = edit.times
    if whole.in_mt:
        return [
            Recollection(change, _REPEATED * made[sentence.key] / whole.in_mt, made[sentence.key])
            for (start, correction), made in candidates.items()
            if (change := make(correction, sentence.target, start))
        ]
    if whole.in_final:
        # The translator may be half way through it, so what still stands in it is not yet kept.
        met = {key: Met(in_mt - 1, in_final - 1) for key, (in_mt, in_final) in met.items()}
    found = (
        _judged(Site(sentence, Span(start, start + fix.length)), fix, met, made, records)
        for (start, fix), made in candidates.items()
    )
    return _with_agreement([each for each in found if each])


def _judged(
    site: Site, correction: Correction, met: Mapping[int, Met], made: _Counts, records: Records
) -> Recollection | None:
    def cases(key: int) -> _Cases:
        times, (in_mt, in_final) = made.get(key, 0), met.get(key, (0, 0))
        return times, max(in_mt, in_final if correction.only_adds else times + in_final)

    sentence, start = site.sentence, site.words.start
    nature = nature_of(correction, sentence.languages.target)
    widest, *narrower = (cases(key) for key, _ in contexts(*site))
    chance = _chance([widest, *narrower])
    by_cue: dict[str, float] = {}
    is_asked_for = lacks_symbols(sentence, correction.symbols)
    if nature is Nature.TERM or is_asked_for:
        # The source's support makes a narrower context of the same cases.
        chance = _chance([widest, widest, *narrower])
    if nature is Nature.TERM:
        cued = sentence.cued.get(start, {}) if correction.length == 1 else {}
        by_cue = {c: _chance([widest, cases(k), *narrower]) for c, k in cued.items() if k in made}
    if max([chance, *by_cue.values()]) < _WEAKEST:
        return None
    edit = make(correction, sentence.target, start)
    if edit is None or unpairs(correction) or is_made_already(site, correction):
        return None
    if not is_asked_for and is_only_function_words(site, correction):
        return None
    precedents = records.precedents(sentence.languages, correction)
    if not is_asked_for and _is_copying(correction, precedents):
        return None
    times = max(made.values())
    is_stale = times == 1 and records.age(sentence.languages, correction) > _RECENT
    if nature is Nature.GRAMMAR:
        stands = is_asked_for or is_attested(site, edit, records)
        return Recollection(edit, chance, times, nature, None, is_stale) if stands else None
    if follows_a_neighbour(correction, precedents) and not is_attested(site, edit, records):
        return None
    cue = supporting_cue(site, correction, precedents)
    if cue is None:
        return None
    chance = by_cue.get(sentence.source.stems[cue], chance)
    found = Recollection(edit, chance, times, nature, sentence.source.spans[cue], is_stale)
    # A short noun has no stem, and so does not count as a term.
    is_one_for_one = correction.length == len(edit.text.split()) == 1 and not correction.only_adds
    if not (nature is Nature.TERM or is_one_for_one):
        return found
    whole, fit = agreeing(site, correction, edit, precedents)
    return replace(found, agreeing=whole, fit=fit)


def _chance(evidence: Iterable[_Cases]) -> float:
    """From the widest context to the narrowest, each correcting the belief of those before it."""
    chance = 0.0
    for times, cases in evidence:
        chance = (times + _CAUTION * chance) / (cases + _CAUTION)
    return chance


def _is_copying(correction: Correction, precedents: Sequence[Precedent]) -> bool:
    """Whether it has so far restored a symbol of the source."""
    copied = sum(lacks_symbols(each.sentence, correction.symbols) for each in precedents)
    return 2 * copied > len(precedents)


def supporting_cue(
    site: Site, correction: Correction, precedents: Sequence[Precedent]
) -> int | None:
    """The source word that supports the correction, if half of its precedents find one."""
    cues = [
        shared_cue(site, Site(sentence, Span(start, start + correction.length)))
        for sentence, start, _ in precedents
    ]
    found = [cue for cue in cues if cue is not None]
    return found[0] if found and 2 * len(found) >= len(cues) else None


def _with_agreement(found: list[Recollection]) -> list[Recollection]:
    """`die Fahrt` to `das Laufwerk` is as likely as the change of the noun alone, and better."""

    def includes(whole: Edit, part: Edit) -> bool:
        is_inside = whole.start <= part.start < part.end <= whole.end and whole != part
        return is_inside and bool(part.text) and part.text in whole.text

    def lifted(whole: Recollection) -> Recollection:
        parts = [p for p in found if p.nature is Nature.TERM and includes(whole.edit, p.edit)]
        best = max([whole, *parts], key=lambda each: each.chance)
        return replace(whole, chance=best.chance)

    return [lifted(each) if each.nature is Nature.TERM else each for each in found]
