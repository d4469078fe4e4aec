"""What a model writes when it is asked: other wordings, a whole post-edit, a fix's neighbours."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from apeqe_core.findings import Finding, Review, Suggestion
from apeqe_core.harm import is_harmless
from apeqe_core.languages import pair_name
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Demand, ReviewOptions, Rewriter, ShouldStop, TermWriter
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import read_pair
from apeqe_core.text.passages import Excerpt, find_excerpts, moved
from apeqe_core.text.rewording import original_edit

MOST_WORDS = 12
"""In a span for which other wordings are sought."""


def wordings(pair: Pair, span: Span, model: Rewriter, should_stop: ShouldStop) -> list[Edit]:
    """The best first. A span must lie in one sentence, and an empty one asks what is missing."""
    for excerpt, own in _holding(pair, span):
        if len(own.of(excerpt.passage.target).split()) <= MOST_WORDS:
            found = model.wordings(excerpt.passage, own, _options(pair), should_stop)
            return _carried_back(pair, excerpt, found)
    return []


def with_drafts_inflected(
    pair: Pair, review: Review, model: TermWriter, should_stop: ShouldStop
) -> Review:
    """Where a draft needs other forms around it, it is offered with those, and not without."""

    def inflected(finding: Finding) -> Finding:
        if (draft := finding.draft) is None:
            return finding
        finding = replace(finding, draft=None)
        for excerpt, own in _holding(pair, draft):
            plain = Edit(own.start, own.end, draft.text)
            demand = Demand(excerpt.passage, None, (own,), True, {own: [plain]}.__getitem__)
            [placement] = model.write_terms([demand], _options(pair), should_stop)
            text = excerpt.passage.target
            changed = [e for e in placement.suggestions if _differ(e, plain, text)]
            for edit in _carried_back(pair, excerpt, changed):
                fix = Suggestion(edit.start, edit.end, edit.text)
                rest = [one for one in finding.suggestions if _differ(one, draft, pair.target)]
                same = [one for one in rest if not _differ(one, fix, pair.target)]
                return replace(finding, suggestions=tuple(rest if same else [fix, *rest]))
        return finding

    return replace(review, findings=tuple(map(inflected, review.findings)))


def _differ(one: Edit, other: Edit, text: str) -> bool:
    return apply_edits(text, [one]) != apply_edits(text, [other])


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


def _holding(pair: Pair, span: Span) -> Iterator[tuple[Excerpt, Span]]:
    """Those in which a span of the pair's target lies, each with its place there."""
    for excerpt in _excerpts(pair):
        masked = excerpt.message.target
        end = bisect_left(masked.starts, span.end)
        in_message = Span(min(bisect_right(masked.ends, span.start), end), end)
        own = moved(in_message, -excerpt.target_start)
        is_inside = own.start >= 0 and own.end <= len(excerpt.passage.target)
        if is_inside and masked.origin(in_message).touches(span):
            yield excerpt, own


def _carried_back(pair: Pair, excerpt: Excerpt, edits: Sequence[Edit]) -> list[Edit]:
    masked = excerpt.message.target
    found = (original_edit(masked, moved(edit, excerpt.target_start)) for edit in edits)
    return [edit for edit in found if edit and is_harmless(pair, edit)]
