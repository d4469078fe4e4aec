"""Finds the corrections that fit a sentence, each with the chance that it is wanted."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from apeqe_core.memory.corrections import Correction, make
from apeqe_core.memory.lessons import contexts
from apeqe_core.memory.records import Met, Records
from apeqe_core.memory.support import Site, shared_cue
from apeqe_core.memory.wording import Sentence
from apeqe_core.spans import Edit, Span

OFFER_FROM = 0.35
_CAUTION = 3.0
"""How many cases a context must have before it counts for as much as what was believed without."""
_REPEATED = 0.95
"""The chance of a correction that was made in this very sentence."""
_EXAMPLES = 3


class Recollection(NamedTuple):
    edit: Edit
    """Of the running text."""
    chance: float
    times: int
    cue: Span | None = None
    """The source word that it depends on."""
    is_repeat: bool = False


def recall(sentence: Sentence, records: Records) -> list[Recollection]:
    if sentence.is_too_long:
        return []
    starts: dict[int, list[int]] = defaultdict(list, {sentence.key: [0]})
    for (start, _), key in sentence.phrases.items():
        starts[key].append(start)
    for start, keys in sentence.cued.items():
        for key in keys:
            starts[key].append(start)
    met = records.contexts(starts)
    is_repeat = sentence.key in met
    candidates: dict[tuple[int, Correction], dict[int, int]] = defaultdict(dict)
    for made in records.edits({sentence.key: met[sentence.key]} if is_repeat else met):
        for start in starts[made.context]:
            candidates[start + made.margin, made.correction][made.context] = made.times
    if is_repeat:
        share = _REPEATED / met[sentence.key].in_mt
        return [
            Recollection(edit, share * made[sentence.key], made[sentence.key], is_repeat=True)
            for (start, correction), made in candidates.items()
            if (edit := make(correction, sentence.target, start))
        ]
    return list(_likely(sentence, records, met, candidates))


def _likely(
    sentence: Sentence,
    records: Records,
    met: dict[int, Met],
    candidates: dict[tuple[int, Correction], dict[int, int]],
) -> Iterator[Recollection]:
    for (start, correction), made in candidates.items():
        site = Site(sentence, Span(start, start + correction.length))
        is_lexical = correction.changes_meaning(sentence.languages.target)
        chance = _chance(site, is_lexical, met, made)
        edit = make(correction, sentence.target, start) if chance >= OFFER_FROM else None
        if edit is None:
            continue
        if not is_lexical:
            yield Recollection(edit, chance, max(made.values()))
        elif (cue := _cue(site, correction, records)) is not None:
            yield Recollection(edit, chance, max(made.values()), sentence.source.spans[cue])


def _chance(site: Site, is_lexical: bool, met: dict[int, Met], made: dict[int, int]) -> float:
    """From the widest context to the narrowest, each correcting the belief of those before it."""

    def cases(key: int) -> tuple[int, int]:
        times, (in_mt, in_final) = made.get(key, 0), met.get(key, (0, 0))
        return times, max(in_mt, times + in_final)

    evidence = [cases(key) for key, _ in contexts(*site)]
    if is_lexical and site.words.end > site.words.start:
        cued = site.sentence.cued.get(site.words.start, ())
        # The source must support such a correction, so its own cases count again.
        best = max(map(cases, cued), key=lambda c: (c[0] / (c[1] + 1), c[1]), default=(0, 0))
        evidence.insert(1, best if best[0] else evidence[0])
    chance = 0.0
    for times, chances in evidence:
        chance = (times + _CAUTION * chance) / (chances + _CAUTION)
    return chance


def _cue(site: Site, correction: Correction, records: Records) -> int | None:
    """The source word that supports the correction, if half of its latest examples find one."""
    examples = records.examples(site.sentence.languages, correction, _EXAMPLES)
    cues = [
        shared_cue(site, Site(sentence, Span(start, start + correction.length)))
        for sentence, start in examples
    ]
    found = [cue for cue in cues if cue is not None]
    return found[0] if found and 2 * len(found) >= len(cues) else None
