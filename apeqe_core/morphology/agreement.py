"""Replaces a noun together with the words that agree with it."""

from apeqe_core.morphology.registry import grammar_for
from apeqe_core.morphology.tokens import extent, tokenise, tokens_in, word_at
from apeqe_core.spans import Edit, Span, narrowed

_WITHOUT_AGREEMENT = frozenset({"en", "id", "ja", "ms", "th", "vi", "zh"})


def agreeing_edit(
    text: str, span: Span, noun: str, language: str | None, example: str = ""
) -> Edit | None:
    """Writes a noun, or a noun with its adjectives, for `span`. None if the result is in doubt.

    `example` is a text in which the noun stands rightly, and may show its gender.
    """
    grammar, tokens = grammar_for(language), tokenise(text)
    at, plain = tokens_in(tokens, span), Edit(span.start, span.end, noun)
    if grammar.language in _WITHOUT_AGREEMENT:
        vowels = {word[:1].lower() in "aeiou" for word in (span.of(text), noun)}
        return None if word_at(tokens, at.start - 1) in ("a", "an") and len(vowels) > 1 else plain
    if (
        not noun.strip()
        or at.start == at.end
        or extent(tokens[at.start : at.end]) != Span(span.start, span.end)
    ):
        return None
    if not any(token.is_word for token in (*tokens[: at.start], *tokens[at.end :])):
        return plain
    edits, is_complete = grammar.agreement(noun, text, tokens, at, example)
    return narrowed(edits[0], text) if is_complete and len(edits) == 1 else None
