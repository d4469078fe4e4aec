"""Suggestions for misspelt words. A search is slow, so it is asked for, and its result is kept."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.pairs import Pair
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.spelling.check import RULE, find_misspellings
from apeqe_core.rules.spelling.speller import find_speller
from apeqe_core.spans import Edit, Span
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.rewording import original_edit

_MOST_IN_A_BATCH = 20
"""A German word may take a tenth of a second."""

Misspelling = tuple[str | None, str]
"""A language and a word."""


class SpellingSuggestions:
    def __init__(self, options: RuleOptions, is_wanted: bool) -> None:
        self._options = options
        self._is_wanted = is_wanted and RULE.name in options.enabled
        self._found: dict[Misspelling, list[str]] = {}

    def unsearched(self, pair: Pair) -> list[Misspelling]:
        try:
            places = list(find_misspellings(pair, self._options)) if self._is_wanted else []
        except ChoiceError:
            return []
        words = dict.fromkeys((pair.target_lang, span.of(masked.text)) for masked, span in places)
        return [word for word in words if word not in self._found]

    def search(self, misspelling: Misspelling) -> None:
        language, word = misspelling
        self._found[misspelling] = find_speller(language, self._options).suggest(word)

    def search_first(self, pairs: Iterable[Pair]) -> None:
        """For as many of their words as a report can wait for."""
        words = (word for pair in pairs for word in self.unsearched(pair))
        for word in islice(words, _MOST_IN_A_BATCH):
            self.search(word)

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
