"""Lays an edit of the running text over the original, around everything that was hidden."""

import re
from difflib import SequenceMatcher

from apeqe_core.spans import OBJECT, Edit, Span
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.protected import Role

_TOKEN = re.compile(r"\w+(?:[-&'’]\w+)*|.", re.DOTALL)

# What pairing an old token with a new one is worth. Objects and line breaks must find a partner.
_OBJECT_WORTH, _LAYOUT_WORTH, _SAME_WORTH, _WORD_WORTH = 1e6, 1e3, 3.0, 1.0


def original_edit(masked: MaskedText, edit: Edit) -> Edit | None:
    """None if the edit cannot be made without losing an object, a line break or ICU syntax."""
    if edit.of(masked.text).count(OBJECT) != edit.text.count(OBJECT):
        return None
    if edit.start == edit.end:
        at = _insertion_point(masked, edit)
        return Edit(at, at, edit.text)
    for attempt in (edit, _with_spaces_around(masked.text, edit)):
        span = masked.origin(attempt)
        text = None if masked.syntax_within(span) else _reworded(masked, attempt)
        if text is not None:
            return Edit(span.start, span.end, text)
    return None


def _insertion_point(masked: MaskedText, edit: Edit) -> int:
    """An ending joins its word; a new word stays outside its neighbour's formatting."""
    if edit.start == 0:
        first = masked.starts[0]
        marks = (item for item in masked.protected if item.role is Role.ACCELERATOR)
        return next((mark.start for mark in marks if mark.end == first), first)
    before, after = masked.ends[edit.start - 1], edit.start < len(masked.text)
    if after and masked.text[edit.start] == " " and not edit.text[:1].isalnum():
        hidden = Span(before, masked.starts[edit.start])
        return before if masked.syntax_within(hidden) else hidden.end
    return before


def _with_spaces_around(text: str, edit: Edit) -> Edit:
    """The same change, with spaces to which a line break inside it can move."""
    before = " " if text[: edit.start].endswith(" ") else ""
    after = " " if text.startswith(" ", edit.end) else ""
    return Edit(edit.start - len(before), edit.end + len(after), before + edit.text + after)


def _reworded(masked: MaskedText, edit: Edit) -> str | None:
    old = [Span(*match.span()) for match in _TOKEN.finditer(masked.text, edit.start, edit.end)]
    new = _TOKEN.findall(edit.text)
    partners = _partners(masked, old, new)
    parts, done = [], 0
    for token in old:
        partner = partners.get(token)
        if partner is None and _is_layout(masked, token):
            return None
        inserted = "".join(new[done:partner]) if partner is not None else ""
        hidden = masked.hidden_before(token.start) if token.start > edit.start else ""
        opens_word = masked.text[token.start - 1] == " "
        parts += [inserted, hidden] if opens_word else [hidden, inserted]
        parts.append(_rewritten(masked, token, "" if partner is None else new[partner]))
        done = done if partner is None else partner + 1
    return "".join([*parts, *new[done:]])


def _is_layout(masked: MaskedText, token: Span) -> bool:
    """Whether it is a space that stands for more, such as a line break."""
    return token.of(masked.text) == " " and masked.origin(token).of(masked.original) != " "


def _partners(masked: MaskedText, old: list[Span], new: list[str]) -> dict[Span, int]:
    """For old tokens, the new ones that take their place: the best pairing that keeps order."""
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            paired = best[i + 1][j + 1] + _worth(masked, old[i], new[j])
            best[i][j] = max(paired, best[i + 1][j], best[i][j + 1])
    partners, i, j = {}, 0, 0
    while i < len(old) and j < len(new):
        if best[i][j] == best[i + 1][j + 1] + _worth(masked, old[i], new[j]):
            partners[old[i]] = j
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1
    return partners


def _worth(masked: MaskedText, token: Span, new: str) -> float:
    old = token.of(masked.text)
    if old == new:
        if old == OBJECT:
            return _OBJECT_WORTH
        if old == " ":
            return _LAYOUT_WORTH if _is_layout(masked, token) else _WORD_WORTH
        return _SAME_WORTH
    if old[0].isalnum() and new[0].isalnum():
        return _WORD_WORTH + SequenceMatcher(None, old.lower(), new.lower()).quick_ratio()
    return float("-inf")


def _rewritten(masked: MaskedText, token: Span, new: str) -> str:
    """The new word, with the tags and marks that were inside the old one."""
    old = token.of(masked.text)
    if old == new:
        return masked.origin(token).of(masked.original)
    parts, done = [], 0
    for offset in range(1, len(old)):
        if hidden := masked.hidden_before(token.start + offset):
            at = max(done, _place(old, new, offset, is_mark=hidden[-1] in "&_~"))
            parts += [new[done:at], hidden]
            done = at
    return "".join([*parts, new[done:]])


def _place(old: str, new: str, offset: int, is_mark: bool) -> int:
    """Where in the new word something goes that stood at `offset` of the old one."""
    if is_mark and old[: offset + 1] != new[: offset + 1]:
        same_key = re.search(re.escape(old[offset]), new, re.IGNORECASE)
        if same_key:
            return same_key.start()
    if not new.startswith(old[:offset]) and new.endswith(old[offset:]):
        return len(new) - len(old[offset:])
    return min(offset, max(len(new) - 1, 0))
