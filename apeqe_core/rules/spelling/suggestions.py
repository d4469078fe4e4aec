"""Suggestions for misspelt words. A search is slow, so it is asked for, and its result is kept."""

from dataclasses import replace

from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.pairs import Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.spelling.check import find_misspellings
from apeqe_core.rules.spelling.speller import find_speller
from apeqe_core.spans import Edit, Span
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.rewording import original_edit


class SpellingSuggestions:
    def __init__(self, options: RuleOptions) -> None:
        self._options = options
        self._found: dict[tuple[str | None, str], list[str]] = {}

    def __len__(self) -> int:
        """How many words have been searched for."""
        return len(self._found)

    def unsearched(self, pair: Pair, review: Review) -> list[str]:
        words = (span.of(masked.text) for masked, span in self._places(pair, review).values())
        return [
            word for word in dict.fromkeys(words) if (pair.target_lang, word) not in self._found
        ]

    def search(self, language: str | None, words: list[str]) -> None:
        speller = find_speller(language, self._options.dictionaries)
        for word in words:
            self._found[language, word] = speller.suggest(word)

    def added_to(self, pair: Pair, review: Review) -> Review:
        """With those that have been found so far. None is preferred, as the word may be a name."""
        if not (self._found and (places := self._places(pair, review))):
            return review
        findings = (
            replace(each, suggestions=self._fixes(pair, *places[each])) if each in places else each
            for each in review.findings
        )
        return replace(review, findings=tuple(findings))

    def _fixes(self, pair: Pair, masked: MaskedText, span: Span) -> tuple[Suggestion, ...]:
        words = self._found.get((pair.target_lang, span.of(masked.text)), ())
        edits = (original_edit(masked, Edit(span.start, span.end, word)) for word in words)
        return tuple(Suggestion(edit.start, edit.end, edit.text) for edit in edits if edit)

    def _places(self, pair: Pair, review: Review) -> dict[Finding, tuple[MaskedText, Span]]:
        """Where the review's misspellings are in the running text."""
        found = {Span(f.start, f.end): f for f in review.findings if f.kind is Kind.SPELLING}
        return {
            found[origin]: (masked, span)
            for masked, span in (find_misspellings(pair, self._options) if found else ())
            if (origin := masked.origin(span)) in found
        }
