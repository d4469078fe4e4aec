"""Lets the words beside a term change their form with it, as the writer's scores say.

A translator writes an article for the noun that it expects. So it is given a source with the term
in it, and post-edits the words around the term. Only its changes of form are kept.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from apeqe_core.morphology.lexicon import lemma
from apeqe_core.morphology.tokens import tokenise
from apeqe_core.neural.ape.edits import cut_into_edits
from apeqe_core.neural.sentence import Sentence, prepare
from apeqe_core.neural.suggestions.proposals import may_be_form
from apeqe_core.neural.suggestions.search import find_whole
from apeqe_core.neural.suggestions.writer import Reading
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span, apply_edits, narrowed

_Edit = TypeVar("_Edit", bound=Edit)
_WORDS_BEFORE, _WORDS_AFTER = 2, 4
_COPY_BONUS = 0.5
_RUN_OUT = 5
"""Pieces that the new forms may add, and that show the last word to be whole."""


def with_agreement(
    reading: Reading,
    read: Callable[[Sentence], Reading],
    rendered: Span,
    edit: _Edit,
    language: str,
) -> _Edit:
    """The edit, widened to the articles, adjectives and verbs that it has put in a wrong form.

    `rendered` are the source's words that it is for.
    """
    source, text = reading.sentence.passage.source, reading.sentence.passage.target
    primed = apply_edits(source, [Edit(rendered.start, rendered.end, edit.text.strip())])
    sentence = prepare(Passage(primed, apply_edits(text, [edit])), reading.tokeniser)
    term = Span(edit.start, edit.start + len(edit.text))
    changes = [
        change
        for change in _post_edit_around(read(sentence), term)
        if _changes_form(change.of(sentence.passage.target), change.text, language)
    ]
    # Back in the text before the edit, a form that was wanted all along is no agreement.
    shift = edit.end - term.end
    changes = [
        c if c.end <= term.start else Edit(c.start + shift, c.end + shift, c.text) for c in changes
    ]
    caused = [c for c, own in zip(changes, reading.weigh(changes), strict=True) if own.gain < 0]
    whole = narrowed(_joined([*caused, edit], text), text) if caused else edit
    return replace(edit, start=whole.start, end=whole.end, text=whole.text)


def _post_edit_around(reading: Reading, term: Span) -> list[Edit]:
    """By the best hypothesis that keeps the term."""
    sentence = reading.sentence
    before = [word for word in sentence.words if word.end <= term.start][-_WORDS_BEFORE:]
    near = [*before, *filter(term.overlaps, sentence.words)]
    near += [word for word in sentence.words if word.start >= term.end][:_WORDS_AFTER]
    if not near:
        return []
    first, end = near[0].pieces.start, near[-1].pieces.end
    for pieces in find_whole(reading, end - first + _RUN_OUT, reading.written[:first], _COPY_BONUS):
        edits = cut_into_edits(sentence, pieces, reading.tokeniser)
        if not any(map(term.overlaps, edits)):
            return [edit for edit in edits if edit.start < near[-1].end]
    return []


def _changes_form(old: str, new: str, language: str) -> bool:
    def is_form(one: str, other: str) -> bool:
        base = lemma(one, language)
        return may_be_form(one, other) or (base is not None and base == lemma(other, language))

    olds, news = ([t.text.lower() for t in tokenise(text) if t.is_word] for text in (old, new))
    has_partners = all(any(is_form(one, other) for other in news) for one in olds)
    return has_partners and all(any(is_form(one, other) for one in olds) for other in news)


def _joined(edits: Sequence[Edit], text: str) -> Edit:
    start, end = min(one.start for one in edits), max(one.end for one in edits)
    edited = apply_edits(text, edits)
    return Edit(start, end, edited[start : len(edited) - (len(text) - end)])
