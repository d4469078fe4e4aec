"""A segment's source and suggested post-edit, shown where the cursor rests."""

from lsprotocol import types as lsp

from apeqe_core.formats import Segment
from lsp_server.checking.checks import Check, Stage
from lsp_server.features.display import fenced, readable

_LONGEST = 5000
"""Code points of a source or a post-edit."""


def describe(segment: Segment, check: Check | None, markdown: bool) -> lsp.Hover:
    pair = segment.pair
    texts = {"Source": readable(pair.source, pair.source_tags)}
    if note := "\n".join(filter(None, (segment.context, segment.note))):
        texts["Note"] = readable(note, ())
    if check and (post_edit := check.shown.review.post_edit(pair.target)) != pair.target:
        texts["Suggested"] = readable(post_edit, pair.target_tags)
    parts = [
        f"**{label}**\n{fenced(_shortened(text))}" if markdown else f"{label}: {_shortened(text)}"
        for label, text in texts.items()
    ]
    kind = lsp.MarkupKind.Markdown if markdown else lsp.MarkupKind.PlainText
    return lsp.Hover(lsp.MarkupContent(kind, "\n\n".join([*parts, _verdict(segment, check)])))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def _verdict(segment: Segment, check: Check | None) -> str:
    if check is None:
        return f"Not checked: {segment.skip_reason}."
    review, stage = check.shown
    if stage < Stage.UNDERLINES:
        if check.is_due():
            return "Not checked by a model yet."
        return "Checked by the rules only: no model saw this text."
    score = f"Risk: {review.risk:.0%}. Expected share of words to edit: {review.score:.0%}."
    return score if review.findings else f"No findings, which is no proof that it is right. {score}"
