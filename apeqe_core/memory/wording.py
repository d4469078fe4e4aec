"""Running text, cut into the words and phrases that the memory counts."""

from bisect import bisect_left
from functools import cached_property

from apeqe_core.languages import base_language
from apeqe_core.memory.keys import joined, key_of, word_key
from apeqe_core.memory.varieties import Varieties
from apeqe_core.memory.vocabulary import stem
from apeqe_core.spans import Span
from apeqe_core.text.words import word_spans

MAX_WORDS = 500
"""A longer text is passed over: aligning it would hold up an editor."""
LONGEST_PHRASE = 4
_CUES = 3
_EDGE = " "
"""Stands before the first word and after the last."""


class Wording:
    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language
        self.spans = word_spans(text)
        self.words = [text[span.start : span.end] for span in self.spans]
        self.folded = [word.casefold() for word in self.words]
        code = base_language(language)
        self.stems = [stem(word, code) for word in self.folded]

    def __len__(self) -> int:
        return len(self.words)

    def text_of(self, words: Span) -> str:
        if words.start == words.end:
            return ""
        return self.text[self.spans[words.start].start : self.spans[words.end - 1].end]

    def gap(self, index: int) -> Span:
        """What lies before the word of this index, or after the last."""
        start = self.spans[index - 1].end if index else 0
        return Span(start, self.spans[index].start if index < len(self) else len(self.text))


class Sentence:
    """A source and a translation of it, with the keys of the translation's contexts."""

    def __init__(self, source: str, target: str, languages: Varieties) -> None:
        self.languages = languages
        self.source = Wording(source, languages.source)
        self.target = Wording(target, languages.target)

    @property
    def is_too_long(self) -> bool:
        return max(len(self.source), len(self.target)) > MAX_WORDS

    @cached_property
    def key(self) -> int:
        return key_of("sentence", *self.languages, self.source.text, self.target.text)

    @cached_property
    def phrases(self) -> dict[tuple[int, int], int]:
        """By start and end. The edges count as the words -1 and `len(target)`."""
        seed = word_key(*self.languages)
        words = [word_key(word) for word in (_EDGE, *self.target.folded, _EDGE)]
        keys = {}
        for start in range(len(words)):
            key = seed
            for end, word in enumerate(words[start : start + LONGEST_PHRASE], start):
                key = keys[start - 1, end] = joined(key, word)
        return keys

    @cached_property
    def cued(self) -> dict[int, dict[str, int]]:
        """For each word with a meaning, the keys of it with each source word that it may render."""
        return {
            index: {
                cue: joined(self.phrases[index, index + 1], word_key("cue", cue))
                for cue in self._cues(index + 0.5)
            }
            for index, own in enumerate(self.target.stems)
            if own
        }

    def _cues(self, place: float) -> list[str]:
        """The stems of the source words that stand nearest to a place in the target."""
        at = bisect_left(self._meaningful, self._in_source(place))
        near = self._meaningful[max(0, at - _CUES) : at + _CUES]
        near.sort(key=lambda index: self.distance(index, place))
        return [self.source.stems[index] for index in near[:_CUES]]

    def distance(self, source_word: int, place: float) -> float:
        """In source words, if both sides kept the same order and pace."""
        return abs(source_word + 0.5 - self._in_source(place))

    def _in_source(self, place: float) -> float:
        return place * len(self.source) / max(len(self.target), 1)

    @cached_property
    def _meaningful(self) -> list[int]:
        return [index for index, own in enumerate(self.source.stems) if own]
