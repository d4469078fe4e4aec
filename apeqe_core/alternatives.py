"""What a model writes when it is asked: other wordings for any words, or its whole post-edit."""

from bisect import bisect_left, bisect_right

from apeqe_core.harm import is_harmless
from apeqe_core.languages import pair_name
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import ReviewOptions, Rewriter, ShouldStop
from apeqe_core.spans import Edit, Span
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import read_pair
from apeqe_core.text.passages import Excerpt, find_excerpts, moved
from apeqe_core.text.rewording import original_edit

MOST_WORDS = 12
"""In a span for which other wordings are sought."""


def wordings(pair: Pair, span: Span, model: Rewriter, should_stop: ShouldStop) -> list[Edit]:
    """The best first. A span must lie in one sentence, and an empty one asks what is missing."""
    for excerpt in _excerpts(pair):
        masked, text = excerpt.message.target, excerpt.passage.target
        own = Span(bisect_right(masked.ends, span.start), bisect_left(masked.starts, span.end))
        own = moved(Span(min(own.start, own.end), own.end), -excerpt.target_start)
        is_there = masked.origin(moved(own, excerpt.target_start)).touches(span)
        if is_there and own.start >= 0 and own.end <= len(text):
            if len(own.of(text).split()) > MOST_WORDS:
                break
            found = model.wordings(excerpt.passage, own, _options(pair), should_stop)
            return _carried_back(pair, excerpt, found)
    return []


def post_edit(pair: Pair, model: Rewriter, should_stop: ShouldStop) -> list[Edit]:
    """In the text's order, to be applied together or singly."""
    kept: list[Edit] = []
    for excerpt in _excerpts(pair):
        found = model.post_edit(excerpt.passage, _options(pair), should_stop)
        for edit in _carried_back(pair, excerpt, found):
            # Branches that share their text have each rewritten it.
            if not any(edit == other or edit.overlaps(other) for other in kept):
                kept.append(edit)
    return sorted(kept)


def _options(pair: Pair) -> ReviewOptions:
    return ReviewOptions(pair=pair_name(pair.source_lang, pair.target_lang))


def _excerpts(pair: Pair) -> list[Excerpt]:
    try:
        return [excerpt for message in read_pair(pair) for excerpt in find_excerpts(message)]
    except ChoiceError:
        return []


def _carried_back(pair: Pair, excerpt: Excerpt, edits: list[Edit]) -> list[Edit]:
    masked = excerpt.message.target
    found = (original_edit(masked, moved(edit, excerpt.target_start)) for edit in edits)
    return [edit for edit in found if edit and is_harmless(pair, edit)]
