"""Edits that might cure a doubt, from whatever the bundle has. None of them is trusted yet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice, zip_longest

import torch

from apeqe_core.morphology.grammar import capitalised
from apeqe_core.neural.ape.candidates import is_presentable
from apeqe_core.neural.ape.edits import is_seen_as_written, with_apostrophes_of
from apeqe_core.neural.estimate import LIKELY_EDIT, Estimate, Highlight, is_nameable
from apeqe_core.neural.sentence import Sentence, Word, retokenise
from apeqe_core.neural.suggestions.dictionary import Dictionary
from apeqe_core.neural.suggestions.names import name_edits
from apeqe_core.neural.suggestions.search import (
    FOR_EDIT,
    FOR_ERROR,
    Effort,
    Query,
    find_detours,
    find_whole,
)
from apeqe_core.neural.suggestions.writer import Reading, Weighing
from apeqe_core.spans import OBJECT, Edit, Span, narrowed
from apeqe_core.text.scripts import is_unspaced

_LONGEST_EDIT = 7
"""In words: a longer edit cannot be judged at a glance."""
_TOLL, _TOLL_FOR_FORM = 3.0, 0.5
"""In nats, for each undoubted word that an edit replaces, or only inflects."""
_SOURCES, _NEIGHBOURS = 2, 4
_RENDERS_FROM = 0.3
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Proposal:
    edit: Edit
    weighing: Weighing | None = None
    merit: float = 0.0
    """The weighing's gain, less what it owes to undoubted words."""
    nearness: float = 0.0
    """Of a dictionary's word to the source's. 1 for the source's own."""
    need: float = 0.0
    """How much that word of the source lacks a rendering here."""


def by_writer(
    reading: Reading,
    estimate: Estimate,
    highlights: Sequence[Highlight],
    effort: Effort | None = None,
) -> list[list[Proposal]]:
    """For each highlight, the likeliest first."""
    sentence, queries = estimate.sentence, []
    for one in highlights:
        missing = [any(map(word.overlaps, one.missing)) for word in sentence.source_words]
        pull = estimate.links[:, missing].sum(1).tolist() if any(missing) else ()
        own = effort or (FOR_EDIT if one.rule == LIKELY_EDIT else FOR_ERROR)
        queries.append(Query(one.place(sentence), own, pull))
    return _weighed(reading, queries, find_detours(reading, queries))


def by_phrase(reading: Reading, alone: Reading, place: Span) -> list[Proposal]:
    """The translator's wording for some source words `alone`, put in that place."""
    text, edits = reading.sentence.passage.target, []
    for pieces in find_whole(alone, 12, bonus=0.0):
        wording = "".join(alone.tokeniser.spell(pieces[:-1])).strip(" .")
        for form in dict.fromkeys([wording, wording[:1].lower() + wording[1:]] if wording else ()):
            edits.append(narrowed(_placed(form, place, text), text))
    return _weighed(
        reading, [Query(place, FOR_ERROR)], [[e for e in edits if e.text != e.of(text)]]
    )[0]


def _weighed(
    reading: Reading, queries: Sequence[Query], edits: Sequence[Iterable[Edit]]
) -> list[list[Proposal]]:
    sentence = retokenise(reading.sentence, reading.tokeniser)
    target = sentence.passage.target

    def is_sound(edit: Edit) -> bool:
        known = _NUMBER.findall(f"{sentence.passage.source} {edit.of(target)}")
        return (
            is_seen_as_written(edit, sentence, reading.tokeniser)
            and set(_NUMBER.findall(edit.text)) <= set(known)
            and is_presentable(edit, sentence.target.view, _LONGEST_EDIT)
        )

    chosen = [
        [
            with_apostrophes_of(target, e)
            for e in islice(filter(is_sound, own), query.effort.weighed)
        ]
        for query, own in zip(queries, edits, strict=True)
    ]
    weighings = iter(reading.weigh(list(chain(*chosen))))
    found = []
    for query, own in zip(queries, chosen, strict=True):
        weighed = [(edit, next(weighings)) for edit in own]
        merits = {edit: one.gain - _toll(edit, query.place, reading) for edit, one in weighed}
        weighed.sort(key=lambda one: -merits[one[0]])
        found.append([Proposal(*one, merits[one[0]]) for one in weighed])
    return found


def _toll(edit: Edit, place: Span, reading: Reading) -> float:
    """An edit gets no credit for rewording what nobody has doubted."""
    target, new = reading.target, edit.text.lower().split()
    surprisals = reading.surprisals(sum(span.start < edit.end for span in target.spans))
    toll = 0.0
    for word in reading.sentence.words:
        old = word.of(target.view).lower()
        if word.overlaps(edit) and not word.overlaps(place) and old not in new:
            own = target.within(word) or Span(0, 0)
            is_form = any(may_be_form(old, other) for other in new)
            toll += _TOLL_FOR_FORM if is_form else _TOLL + sum(surprisals[own.start : own.end])
    return toll


def may_be_form(one: str, other: str) -> bool:
    """Articles are short, and other words keep their stem."""
    stem = max(len(one), len(other)) - 3
    return stem <= 0 or (
        one[: stem + 1] == other[: stem + 1] and stem + 1 <= min(len(one), len(other))
    )


def words_beyond(edit: Edit, place: Span, sentence: Sentence) -> int:
    return sum(word.overlaps(edit) and not word.overlaps(place) for word in sentence.words)


def forms_beyond(edit: Edit, place: Span, sentence: Sentence) -> int:
    """How many of those it keeps, or only inflects."""
    new, target = edit.text.lower().split(), sentence.passage.target
    beyond = (word for word in sentence.words if word.overlaps(edit) and not word.overlaps(place))
    return sum(any(may_be_form(word.of(target).lower(), one) for one in new) for word in beyond)


def by_dictionary(
    dictionary: Dictionary, estimate: Estimate, highlight: Highlight, languages: tuple[str, str]
) -> list[Proposal]:
    """For the source words that the place should render: themselves, or their neighbours."""
    sentence, words = estimate.sentence, highlight.words
    target = sentence.passage.target
    doubts = estimate.doubts[len(sentence.source_words) :] or estimate.probabilities.words
    worst = max(range(words.start, words.end), key=doubts.__getitem__, default=None)
    old = None if worst is None else sentence.words[worst]
    place = old or highlight.place(sentence)
    language, lacking = languages[1], _lacking(estimate, highlight)
    found = dictionary.neighbours(sentence, list(lacking), old, language, 2 * _NEIGHBOURS)
    by_source = []
    for need, neighbours in zip(lacking.values(), found, strict=True):
        wordings: dict[str, float] = {}
        for neighbour, cosine in neighbours:
            wordings.setdefault(_cased(neighbour, place, target, language), cosine)
        wordings.pop(place.of(target), None)
        kept = islice(wordings.items(), _NEIGHBOURS)
        by_source.append(
            [Proposal(_placed(w, place, target), nearness=n, need=need) for w, n in kept]
        )
    names = [
        Proposal(edit, nearness=1.0, need=need)
        for word, need in lacking.items()
        for edit in name_edits(word, place, sentence, languages)
    ]
    return [*names, *filter(None, chain(*zip_longest(*by_source)))]


def deletion(estimate: Estimate, highlight: Highlight) -> Iterator[Proposal]:
    """Of the doubted words, if they are the only rendering of no source word."""
    place, target = highlight.place(estimate.sentence), estimate.sentence.passage.target
    before, after = target[: place.start], target[place.end :]
    own = estimate.links[highlight.words.start : highlight.words.end].sum(0)
    is_rendered = (own >= _RENDERS_FROM) & (own > estimate.links.sum(0) / 2)
    words = compress(estimate.sentence.source_words, is_rendered.tolist())
    is_needed = any(_content(word.of(estimate.sentence.passage.source)) == 1 for word in words)
    if place.start == place.end or OBJECT in place.of(target) or is_needed:
        return
    if before.strip():
        yield Proposal(Edit(len(before.removesuffix(" ")), place.end, ""))
    elif next_word := re.match(r"[ ,]*(\w+)", after):
        text = capitalised(next_word[1]) if target[:1].isupper() else next_word[1]
        yield Proposal(Edit(0, place.end + next_word.end(), text))


def _lacking(estimate: Estimate, highlight: Highlight) -> dict[Word, float]:
    """The source words that are linked to the place, or to nothing and lie near its counterpart."""
    sentence, inside = estimate.sentence, slice(highlight.words.start, highlight.words.end)
    words, source, links = sentence.source_words, sentence.passage.source, estimate.links[:-1]
    places = torch.arange(len(links))
    distances = (highlight.words.start - places).maximum(places + 1 - highlight.words.end)
    near = (links * (-distances.clamp(min=0) / 1.5).exp()[:, None]).sum(0)
    apart = (torch.arange(len(words))[:, None] - torch.arange(len(words))).abs()
    around = (near * (-apart / 2).exp()).sum(1)
    covered = (links.sum(0) - links[inside].sum(0)).clamp(max=1)
    needs = links[inside].sum(0) + (1 - covered) * (0.1 + 0.4 * around / around.max().clamp(1e-6))
    needs += torch.tensor(estimate.doubts[: len(words)] or 0.0)
    needs += torch.tensor([any(map(word.overlaps, highlight.missing)) for word in words])
    needs *= torch.tensor([word.is_open * _content(word.of(source)) for word in words])
    best = needs.argsort(descending=True)[:_SOURCES].tolist()
    return {words[n]: float(needs[n]) for n in best if needs[n] > 0}


def _content(word: str) -> float:
    """Articles and the like seldom have a link, and yet are not missing."""
    is_short = len(word) <= 3 and not is_unspaced(word[0]) and not word.isupper()
    return is_nameable(word) * (0.4 if is_short else 1.0)


def _cased(word: str, place: Span, target: str, language: str) -> str:
    old = place.of(target)
    if old[:1].isupper() and (not place.start or language != "de"):
        return capitalised(word)
    return word if language == "de" or not old else word.lower()


def _placed(wording: str, place: Span, target: str) -> Edit:
    if place.start < place.end:
        return Edit(place.start, place.end, wording if place.start else capitalised(wording))
    space = "" if is_unspaced(wording[0]) else " "
    return Edit(place.start, place.end, space + wording if place.start else wording + space)
