"""Reviewers that say what a test tells them to, so that the text around the model is tested."""

import re

from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.pairs import InlineTag, Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.reviewer import never
from apeqe_core.spans import OBJECT, apply_edits


class Scripted:
    """Answers with `judge(passage)`, and remembers what it was shown."""

    name = "scripted"

    def __init__(self, judge=lambda passage: Review()):
        self.judge = judge
        self.seen = []

    def review(self, passages, options, should_stop=never):
        self.seen += passages
        return [self.judge(passage) for passage in passages]


def doubt(start, end, text):
    fix = Suggestion(start, end, text, preferred=True)
    return Finding(start, end, Kind.WORD if start < end else Kind.OMISSION, 0.9, "Wrong.", (fix,))


def replacing(pattern, text):
    """A reviewer that doubts each match of the pattern, and offers the text for it."""
    return Scripted(
        lambda passage: Review(
            tuple(doubt(*match.span(), text) for match in re.finditer(pattern, passage.target))
        )
    )


def pair(source, target, source_lang="en", target_lang="de", **fields):
    """`⟦b⟧` and `⟦/b⟧` are inline tags that format, and `⟦=x⟧` is one that may be a word."""
    (source, source_tags), (target, target_tags) = _with_tags(source), _with_tags(target)
    return Pair(source, target, source_lang, target_lang, source_tags, target_tags, **fields)


def _with_tags(text):
    names = re.findall("⟦(.*?)⟧", text)
    tags = tuple(InlineTag(name, f"<{name.lstrip('=')}>", name[0] == "=") for name in names)
    return re.sub("⟦.*?⟧", OBJECT, text), tags


def review_of(checked, reviewer=None):
    (review,) = check_pairs([checked], reviewer)
    return review


def fixed(checked, reviewer=None):
    """The target after the preferred fixes, with its tags written as `pair` takes them."""
    return _written(checked, review_of(checked, reviewer).post_edit(checked.target))


def offered(checked, reviewer=None):
    """The same after each finding's first suggestion, preferred or not."""
    findings = review_of(checked, reviewer).findings
    fixes = [fix for finding in findings for fix in finding.suggestions[:1]]
    return _written(checked, apply_edits(checked.target, fixes))


def _written(checked, text):
    tags = iter(checked.target_tags)
    return re.sub(OBJECT, lambda _: f"⟦{next(tags).key}⟧", text)


def shown(checked):
    """The source and target of each passage that a model is shown, with ¤ for an object."""
    reviewer = Scripted()
    review_of(checked, reviewer)
    return [(p.source.replace(OBJECT, "¤"), p.target.replace(OBJECT, "¤")) for p in reviewer.seen]
