"""Whether a source asks for a correction that was made under another source.

What two sources share must be what their translations share. So the shared words of the two sides
are linked, the nearest first, and a correction is supported if a source word falls to its words.
"""

from collections.abc import Iterable
from typing import NamedTuple

from apeqe_core.memory.wording import Sentence, Wording
from apeqe_core.spans import Span

_NEAR = 3.0
_FAR = 15.0
"""In source words. A verb may stand far from its source word, as German ones do; a noun may not."""


class Site(NamedTuple):
    sentence: Sentence
    words: Span

    @property
    def middle(self) -> float:
        return (self.words.start + self.words.end) / 2

    @property
    def is_noun(self) -> bool:
        words = self.sentence.target.words[max(self.words.start, 1) : self.words.end]
        return any(word[0].isupper() for word in words)


def lacks_symbols(sentence: Sentence, symbols: Iterable[str]) -> bool:
    """Whether the source has more of one of them than the translation."""
    return any(sentence.source.text.count(s) > sentence.target.text.count(s) for s in symbols)


def shared_cue(here: Site, there: Site) -> int | None:
    """The index of the source word here that the corrected words rendered there too."""
    sites = (here, there)
    sources = _shared(site.sentence.source for site in sites)
    targets = _shared((site.sentence.target for site in sites), [site.words for site in sites])
    places: dict[str, list[list[float]]] = {"": [[here.middle], [there.middle]]}
    places |= {stem: [[i + 0.5 for i in side] for side in sides] for stem, sides in targets.items()}
    reach = _NEAR if here.is_noun or there.is_noun else _FAR
    links = []
    for source, indexes in sources.items():
        for target, spots in places.items():
            (near, index), (other, _) = map(_nearest, sites, indexes, spots)
            if target or min(near, other) <= reach:
                # A word that was copied needs no guess.
                links.append((source != target, near + other, source, target, index))
    free_sources, free_targets = set(sources), set(places)
    for _, _, source, target, index in sorted(links):
        if source in free_sources and target in free_targets:
            if not target:
                return index
            free_sources.remove(source)
            free_targets.remove(target)
    return None


def _nearest(site: Site, indexes: list[int], spots: list[float]) -> tuple[float, int]:
    return min((site.sentence.distance(i, spot), i) for i in indexes for spot in spots)


def _shared(
    wordings: Iterable[Wording], without: Iterable[Span] = (Span(0, 0), Span(0, 0))
) -> dict[str, list[list[int]]]:
    """The stems that both texts have, with where each has them."""
    sides = []
    for wording, left_out in zip(wordings, without, strict=True):
        found: dict[str, list[int]] = {}
        for index, stem in enumerate(wording.stems):
            if stem and not left_out.start <= index < left_out.end:
                found.setdefault(stem, []).append(index)
        sides.append(found)
    one, other = sides
    return {stem: [one[stem], other[stem]] for stem in one if stem in other}
