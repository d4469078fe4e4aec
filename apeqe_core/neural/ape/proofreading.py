"""Holds the ensemble's edits to the word list and the grammar of the target language."""

from apeqe_core.morphology.german import words as german_words
from apeqe_core.morphology.german.phrases import agreeing_with_noun, in_number_of
from apeqe_core.morphology.lexicon import has_list, lemma
from apeqe_core.morphology.tokens import tokenise
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span, apply_edits

_MOST_WORDINGS = 3


def proofread(edit: Edit, passage: Passage, language: str) -> list[Edit]:
    """The edit itself; none if it makes up a word; or ones whose article suits its noun."""
    edit = _keeping_number(edit, passage.target) if language == "de" else edit
    edited = apply_edits(passage.target, [edit])
    end = edit.start + len(edit.text)
    tokens = tokenise(edited)
    written = [n for n, token in enumerate(tokens) if edit.start < token.end and token.start < end]
    if makes_up_a_word(edit, passage, language):
        return []
    if language != "de" or not written or tokens[written[-1]].end != end:
        return [edit]
    mended = []
    for mend in agreeing_with_noun(tokens, written[-1])[:_MOST_WORDINGS]:
        start = min(mend.start, edit.start)
        mended.append(Edit(start, edit.end, edited[start : mend.start] + mend.text))
    return [one for one in mended or [edit] if one.text != one.of(passage.target)]


def makes_up_a_word(edit: Edit, passage: Passage, language: str) -> bool:
    written = Span(edit.start, edit.start + len(edit.text))
    tokens = filter(written.overlaps, tokenise(apply_edits(passage.target, [edit])))
    given = {token.text.lower() for token in tokenise(f"{passage.source} {passage.target}")}
    return not all(t.text.lower() in given or _is_real(t.text, language) for t in tokens)


def _keeping_number(edit: Edit, target: str) -> Edit:
    tokens = tokenise(target)
    for index, token in enumerate(tokens):
        if (token.start, token.end) == (edit.start, edit.end):
            return Edit(edit.start, edit.end, in_number_of(tokens, index, edit.text))
    return edit


def _is_real(word: str, language: str) -> bool:
    """Short words and abbreviations pass, as the lists lack many."""
    if len(word) < 4 or not word.isalpha() or word.isupper() or not has_list(language):
        return True
    if lemma(word.lower(), language) or lemma(word.capitalize(), language):
        return True
    return language == "de" and any(
        len(head) > 3 and german_words.is_modifier(start.lower())
        for start, head in german_words.compound_splits(word)
    )
