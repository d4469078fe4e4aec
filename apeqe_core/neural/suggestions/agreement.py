"""Lets the words beside an edit change their form with it, as the writer's scores say."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar

from apeqe_core.morphology.lexicon import forms
from apeqe_core.neural.suggestions.writer import Reading
from apeqe_core.spans import Edit, apply_edits, narrowed

_Edit = TypeVar("_Edit", bound=Edit)
_BEFORE = re.compile(r"(?<![\w'’-])(?:[^\W\d]+[ '’]){1,2}$")
_WORD_BEFORE = re.compile(r"(\w+)(.)")
_WORD_AFTER = re.compile(r" ([^\W\d]+)(?![\w'’-])")
_WORDS_AFTER = 3
_LEAD = 2.0
"""In nats: how much more a form must suit the new words than it suited the old ones."""


def with_agreement(reading: Reading, edit: _Edit, language: str) -> _Edit:
    """The edit, widened to the articles, adjectives and verbs that it has put in a wrong form."""
    text = reading.sentence.passage.target
    changes: list[Edit] = [edit]
    if before := _BEFORE.search(text, 0, edit.start):
        apostrophe = "’" if "’" in text else "'"
        words = _WORD_BEFORE.findall(before[0])
        wordings = product(*(_forms_before(word, gap, apostrophe, language) for word, gap in words))
        rivals = [Edit(*before.span(), "".join(wording)) for wording in wordings]
        changes += _caused(reading, changes, rivals)
    end = edit.end
    for _ in range(_WORDS_AFTER):
        if not (after := _WORD_AFTER.match(text, end)):
            break
        rivals = [Edit(*after.span(1), form) for form in forms(after[1], language)]
        changes += _caused(reading, changes, rivals)
        end = after.end()
    whole = narrowed(_joined(changes, text), text) if changes[1:] else edit
    return replace(edit, start=whole.start, end=whole.end, text=whole.text)


def _forms_before(word: str, gap: str, apostrophe: str, language: str) -> list[str]:
    """Each with what parts it from the next word."""
    found = forms(word if gap == " " else f"{word}'", language)
    return [f"{one[:-1]}{apostrophe}" if one[-1] == "'" else f"{one} " for one in found]


def _caused(reading: Reading, changes: Sequence[Edit], rivals: Sequence[Edit]) -> list[Edit]:
    """The best of the `rivals`, if it is the `changes` that call for it."""
    text = reading.sentence.passage.target
    rivals = [one for one in rivals if one.text != one.of(text)]
    if not rivals:
        return []
    plain, *others = reading.weigh([_joined([*changes, *own], text) for own in ([], *zip(rivals))])
    gain, best = max(
        (one.gain - plain.gain, edit) for one, edit in zip(others, rivals, strict=True)
    )
    is_caused = gain > 0 and gain - reading.weigh([best])[0].gain > _LEAD
    return [best] * is_caused


def _joined(edits: Sequence[Edit], text: str) -> Edit:
    start, end = min(one.start for one in edits), max(one.end for one in edits)
    edited = apply_edits(text, edits)
    return Edit(start, end, edited[start : len(edited) - (len(text) - end)])
