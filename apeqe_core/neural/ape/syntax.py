"""SRC+MT-factor's factors: spaCy's tag, dependency and head's tag, spread over a word's pieces."""

import threading
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.neural.backbones.protocols import TranslatorTokeniser
from apeqe_core.neural.sentence import Pieces, Sentence
from apeqe_core.reviewer import ShouldStop, never

if TYPE_CHECKING:
    from spacy.language import Language

FACTORS = 3
NOTHING, BREAK = "", "BREAK"
_PREFIXES = "", "B-", "I-"
"""For a word in one piece, for the first of several, and for the rest."""
_UNUSED = ["ner", "lemmatizer", "morphologizer", "senter", "attribute_ruler", "strings"]
"""`strings` is every word that the model was trained on, which takes a second and 100 MB."""

Labels = tuple[str, ...]
"""One for each factor."""


class Parser:
    """One language's pipeline. A source is parsed once, however often its target changes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self.spread = lru_cache(maxsize=256)(self._spread)

    @cached_property
    def _pipeline(self) -> "Language":
        """Loading takes seconds, for which the first underlines need not wait."""
        try:
            import spacy

            pipeline = spacy.load(self._folder, exclude=_UNUSED)
        except (ImportError, OSError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise ModelError(f"cannot load spaCy's model {self._folder}: {cause}") from error
        for label in _labels_of(pipeline):
            pipeline.vocab.strings.add(label)
        return pipeline

    @property
    def labels(self) -> list[str]:
        return _labels_of(self._pipeline)

    def _spread(self, pieces: Pieces) -> list[Labels]:
        # spaCy keeps every word that it has seen, unless told to forget them.
        with self._lock, self._pipeline.memory_zone():
            words = [
                (word.idx + len(word), (word.tag_, word.dep_, word.head.tag_))
                for word in self._pipeline(pieces.view)
                if not word.is_space
            ]
        # A piece belongs to the first word that ends after its start.
        owners = [sum(end <= span.start for end, _ in words[:-1]) for span in pieces.spans]
        sizes, spread = Counter(owners), []
        for place, owner in enumerate(owners):
            is_first = not place or owners[place - 1] != owner
            prefix = _PREFIXES[0 if sizes[owner] == 1 else 1 if is_first else 2]
            spread.append(tuple(prefix + label for label in words[owner][1]))
        return spread


@cache
def parser_at(folder: Path) -> Parser:
    """One for all models of a process."""
    return Parser(folder)


def _labels_of(pipeline: "Language") -> list[str]:
    return [label for own in pipeline.pipe_labels.values() for label in own]


class Syntax:
    def __init__(
        self, parsers: Sequence[Parser], labels: Sequence[str], tokeniser: TranslatorTokeniser
    ) -> None:
        """`parsers` has the source's and the target's. A label that is not listed is `NOTHING`."""
        self._source, self._target = parsers
        self._prompt = len(tokeniser.prompt)
        names = [NOTHING, BREAK, *(prefix + label for label in labels for prefix in _PREFIXES)]
        self._ids = {name: number for number, name in enumerate(names)}
        self.size = len(names)

    def __call__(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop = never
    ) -> list[list[list[int]]]:
        factors = []
        for sentence in sentences:
            if should_stop():
                raise Stopped
            columns = zip(*self.labels(sentence), strict=True)
            factors.append([[self._ids.get(label, 0) for label in column] for column in columns])
        return factors

    def labels(self, sentence: Sentence) -> list[Labels]:
        """For each piece of the member's input."""
        nothing = (NOTHING,) * FACTORS
        source, target = self._source.spread(sentence.source), self._target.spread(sentence.target)
        return [*[nothing] * self._prompt, *source, (BREAK,) * FACTORS, *target, nothing]
