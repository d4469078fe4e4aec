"""Plants errors in parallel text of any language, by changing one of its sides.

Most kinds need English, which every training pair has on one side. The same change then serves
both directions: a word that the source loses is one that its translation has added.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span
from apeqe_core.text.words import word_spans
from training.data.examples import Change

EXCLUSIVE_WORDS = Path(__file__).with_name("exclusive_words.txt")
_FUNCTION_WORDS = 80
"""So many of a corpus's commonest words are taken to carry no meaning of their own."""
_LONGEST_WORD = 20
_NEGATIONS = {
    r" not\b(?! only)| never\b|(?<=can)not\b": "",
    r"(?<!ca)(?<!wo)n['’]t\b": "",
    r"(?<= )no(?= [a-z]{4})": "some",
    r"\bwithout\b": "with",
}
_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|will|would|should|must|may|could|had|ha(?:s|ve)(?= been))\b"
    r"(?= (?!not|never|no\b))"
)

_Kind = Callable[[str, str, "_Vocabulary"], list[Edit]]


class _Vocabulary:
    """The words of one side of a corpus, by where they can stand."""

    def __init__(self, texts: Sequence[str]) -> None:
        cut = [[span.of(text) for span in word_spans(text)] for text in texts]
        counts = Counter(word for words in cut for word in words)
        lowered = Counter(word.lower() for word in counts.elements())
        self._common = {word for word, _ in lowered.most_common(_FUNCTION_WORDS)}
        self.names = [
            w for w in counts if self.has_content(w) and w.istitle() and w.lower() not in counts
        ]
        self.by_slot: dict[tuple[str, bool, str], list[str]] = defaultdict(list)
        self.modifiers = []
        for words in cut:
            for before, word in pairwise(["", *words]):
                if self.has_content(word):
                    self.by_slot[self.slot(before, word)].append(word)
                    if self.has_content(before) and re.fullmatch(
                        "[a-z]+(al|ic|ive|ous|ry)", before
                    ):
                        self.modifiers.append(before)
        self.is_spaced = sum(text.count(" ") for text in texts) > sum(map(len, texts)) / 20

    def has_content(self, word: str) -> bool:
        return 2 < len(word) < _LONGEST_WORD and word.isalpha() and word.lower() not in self._common

    def slot(self, before: str, word: str) -> tuple[str, bool, str]:
        """Words with the same one read well in each other's place."""
        return before.lower() if before.lower() in self._common else "", word.istitle(), word[-1]

    def content(self, text: str) -> list[tuple[str, Span]]:
        """Each with the word before it."""
        pairs = pairwise([Span(0, 0), *word_spans(text)])
        return [(one.of(text), span) for one, span in pairs if self.has_content(span.of(text))]


class Perturber:
    def __init__(self, passages: Sequence[Passage], seed: int) -> None:
        """The sources are English."""
        self._random = random.Random(seed)
        self._english = _Vocabulary([passage.source for passage in passages])
        self._other = _Vocabulary([passage.target for passage in passages])
        lines = EXCLUSIVE_WORDS.read_text(encoding="utf-8").splitlines()
        groups = [g.split("/") for line in lines if line[:1] != "#" for g in line.split()]
        self._rivals = {word: [w for w in group if w != word] for group in groups for word in group}
        self._anywhere: dict[_Kind, float] = {
            self._strangers: 6,
            self._names: 7,
            self._omissions: 9,
            self._copies: 3,
        }
        self._in_english = {self._opposites: 36, self._negations: 15, self._additions: 7}

    def perturb(self, correct: Passage) -> Change | None:
        """One error, or None if the passage has no place for any."""
        sides = [(True, self._anywhere | self._in_english, correct, self._english)]
        if self._other.is_spaced:
            sides.append((False, self._anywhere, correct.swapped(), self._other))
        options = [
            ((is_in_source, edits), share)
            for is_in_source, kinds, texts, vocabulary in sides
            for kind, share in kinds.items()
            if (edits := kind(texts.source, texts.target, vocabulary))
        ]
        if not options:
            return None
        [(is_in_source, edits)] = self._random.choices(*zip(*options, strict=True))
        return Change(correct, self._random.choice(edits), is_in_source)

    def _opposites(self, text: str, other: str, words: _Vocabulary) -> list[Edit]:
        edits = []
        for span in word_spans(text):
            if rivals := self._rivals.get(span.of(text).lower()):
                rival = self._random.choice(rivals)
                rival = rival.capitalize() if span.of(text).istitle() else rival
                edits += [Edit(span.start, span.end, rival)] * (rival.lower() not in text.lower())
        return edits

    def _negations(self, text: str, other: str, words: _Vocabulary) -> list[Edit]:
        lost = [
            Edit(*match.span(), new)
            for pattern, new in _NEGATIONS.items()
            for match in re.finditer(pattern, text)
        ]
        return lost or [Edit(m.end(), m.end(), " not") for m in _AUXILIARY.finditer(text)]

    def _additions(self, text: str, other: str, words: _Vocabulary) -> list[Edit]:
        return [
            Edit(span.start, span.start, f"{self._random.choice(words.modifiers)} ")
            for before, span in words.content(text)
            if before.lower() in ("the", "a", "of", "their", "your", "his") and words.modifiers
        ]

    def _strangers(self, text: str, other: str, words: _Vocabulary) -> list[Edit]:
        edits = []
        for before, span in words.content(text):
            pool = words.by_slot.get(words.slot(before, span.of(text)))
            if pool and (new := self._random.choice(pool))[:4].lower() not in text.lower():
                edits.append(Edit(span.start, span.end, new))
        return edits

    def _names(self, text: str, other: str, words: _Vocabulary) -> list[Edit]:
        """In German, only a name that both sides have is told from a noun."""
        is_english = words is self._english
        return [
            Edit(span.start, span.end, name)
            for _, span in words.content(text)
            if span.start and span.of(text).istitle() and (is_english or span.of(text) in other)
            if self._english.names
            and (name := self._random.choice(self._english.names)) not in text
        ]

    def _omissions(self, text: str, other: str, words: _Vocabulary) -> list[Edit]:
        """A word, or a phrase that ends with one. Enough is left to be a translation."""
        spans, edits = word_spans(text), []
        for _, span in words.content(text):
            first = spans.index(span) - self._random.choice((0, 0, 0, 0, 1, 2, 3, 5))
            if first > 0 and span.end - spans[first].start < len(text) / 2:
                edits.append(Edit(spans[first - 1].end, span.end, ""))
        return edits

    def _copies(self, text: str, other: str, words: _Vocabulary) -> list[Edit]:
        """A word gives way to the other side's that lies at about the same place."""
        theirs = (self._other if words is self._english else self._english).content(other)
        edits = []
        for _, span in words.content(text) if theirs else ():
            _, near = min(
                theirs, key=lambda one: abs(one[1].start / len(other) - span.start / len(text))
            )
            if near.of(other)[:4].lower() not in text.lower():
                edits.append(Edit(span.start, span.end, near.of(other)))
        return edits
