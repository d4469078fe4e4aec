"""Decoding that must write a term: the links say where it may go, and the writer in what form.

The constraint leaves a few dozen outputs, so each is scored in full and no beam can lose one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from apeqe_core.findings import Suggestion
from apeqe_core.neural.estimate import Estimate
from apeqe_core.neural.sentence import Sentence
from apeqe_core.neural.suggestions.agreement import with_agreement
from apeqe_core.neural.suggestions.writer import Reading, Weighing
from apeqe_core.reviewer import Demand, Placement
from apeqe_core.spans import Edit, Span, apply_edits

_MOST_PLACES = 3
_MOST_WORDINGS = 24
_MOST_SUGGESTIONS = 3
# Shares of a word's attention that rest on the source's term.
_TRIED_FROM, _LINKED_FROM, _SURELY_LINKED_FROM = 0.05, 0.25, 0.45
_OFFER_FROM = 0.03
_PREFER_FROM = 0.8


@dataclass(frozen=True, slots=True)
class _Option:
    place: Span
    link: float
    edit: Edit


def place_term(
    demand: Demand,
    estimate: Estimate,
    read: Callable[[Sentence], Reading] | None,
    language: str,
) -> Placement:
    """Without a writer to `read`, only the place."""
    sentence = estimate.sentence
    places = _places(demand, sentence, estimate.links)
    if read and (options := _options(demand, places)):
        reading = read(sentence)
        found = _chosen(options, reading.weigh([option.edit for option in options]))
        if demand.agrees or found.place is None:
            return found
        rendered = demand.source or _rendered(found.place, estimate)
        fixes = (
            with_agreement(reading, read, rendered, one, language) for one in found.suggestions
        )
        return replace(found, suggestions=tuple(fixes))
    words = (p for p, link in places.items() if p.start < p.end and link >= _LINKED_FROM)
    return Placement(next(words, None))


def _rendered(place: Span, estimate: Estimate) -> Span:
    """The source word that is linked to the place most."""
    rows = [n for n, word in enumerate(estimate.sentence.words) if word.touches(place)]
    words = estimate.sentence.source_words
    return words[int(estimate.links[rows].sum(0).argmax())] if words else Span(0, 0)


def _places(demand: Demand, sentence: Sentence, links: Tensor) -> dict[Span, float]:
    """The likeliest first, each with the most attention that one of its words gives the term."""
    if demand.is_placed or demand.source is None:
        return dict.fromkeys(demand.places if demand.is_placed else (), 1.0)
    columns = [n for n, word in enumerate(sentence.source_words) if word.overlaps(demand.source)]
    # Most attention rests on the prompt and the end mark, and says nothing.
    among_words = links / links.sum(1, keepdim=True).clamp(min=1e-6)
    shares: list[float] = among_words[:, columns].sum(1).tolist()  # the end mark's is the last
    by_word = list(zip(sentence.words, shares, strict=False))
    linked = {
        place: max((share for word, share in by_word if word.overlaps(place)), default=0.0)
        for place in demand.places
    }
    best = sorted(linked, key=lambda place: (-linked[place], place.end - place.start))
    places = {p: linked[p] for p in best[:_MOST_PLACES] if linked[p] >= _TRIED_FROM}
    # Where the term was left out, the word after the gap looks for it in the source.
    seeker = max(range(len(shares)), key=shares.__getitem__)
    gap = sentence.words[seeker - 1].end if seeker else 0
    return places | ({Span(gap, gap): 0.0} if shares[seeker] >= _LINKED_FROM else {})


def _options(demand: Demand, places: dict[Span, float]) -> list[_Option]:
    options: dict[str, _Option] = {}
    for place, link in places.items():
        for edit in demand.wordings(place)[:_MOST_WORDINGS]:
            options.setdefault(
                apply_edits(demand.passage.target, [edit]), _Option(place, link, edit)
            )
    return list(options.values())


def _chosen(options: Sequence[_Option], weighings: Sequence[Weighing]) -> Placement:
    """Where the links do not speak for a place, a voice must find the target better for it."""
    chances = torch.tensor([one.gain for one in weighings]).softmax(0).tolist()
    best_gains = [max(one.gains) for one in weighings]
    ranked = [
        (odds, option)
        for odds, gain, option in zip(chances, best_gains, options, strict=True)
        if option.link >= _LINKED_FROM or gain > 0
    ]
    if not ranked:
        return Placement()
    ranked.sort(key=lambda item: -item[0])
    odds, best = ranked[0]
    is_sure = odds >= _PREFER_FROM and best.link >= _SURELY_LINKED_FROM
    suggestions = (
        Suggestion(option.edit.start, option.edit.end, option.edit.text, is_sure and option is best)
        for chance, option in ranked[:_MOST_SUGGESTIONS]
        if chance >= _OFFER_FROM or option is best
    )
    return Placement(best.place, tuple(suggestions))
