"""A multilingual encoder's table of pieces as a dictionary: a word's neighbours render it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Lock

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.morphology.lexicon import has_list, lemma
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.protocols import Encoder
from apeqe_core.neural.runtime.quantisation import Weight, product
from apeqe_core.neural.sentence import Sentence, Word

_LAYER = 8
"""There a word's state is as near to its renderings' rows as can be, and knows its context."""
_SHARED = 0.7
"""How much of its sentence's mean is taken from a word's state."""
_FOREIGN_SHARE = 0.12
"""So many of the listed words are commoner in another language, and lie far from the rest."""
_SAMPLE_STEP = 100
_LIKENESS_SHARE = 0.15
"""How far a neighbour should also be like the word that it replaces, in kind and in form."""


@dataclass(frozen=True)
class _Words:
    """Those pieces that are whole words of one language."""

    pieces: list[int]
    rows: Weight  # [words, D]: of length 1, less their centre
    centre: Tensor


class Dictionary:
    def __init__(self, encoder: Encoder, checkpoint: Checkpoint, depth: int) -> None:
        """`depth` is how many of the encoder's layers are loaded."""
        self._layer = min(_LAYER, depth)
        self._encoder, self._checkpoint = encoder, checkpoint
        self._languages: dict[str, _Words] = {}
        self._lock = Lock()

    def neighbours(
        self, sentence: Sentence, words: Sequence[Word], old: Word | None, language: str, count: int
    ) -> list[list[tuple[str, float]]]:
        """For each of the source's `words`, the nearest of the language, with their cosines."""
        if not (words and has_list(language)):
            return [[] for _ in words]
        known, encoder = self._words(language), self._encoder
        [[states]] = encoder.encode_texts([sentence.source], [self._layer])
        asked = [
            states[w.pieces.start : w.pieces.end].mean(0) - _SHARED * states.mean(0) for w in words
        ]
        replaced = sentence.target.ids[old.pieces.start : old.pieces.end] if old else ()
        if replaced:
            asked.append(encoder.table_rows(replaced).mean(0).to(states.device) - known.centre)
        cosines = product(functional.normalize(torch.stack(asked), dim=1), known.rows).cpu()
        merits = cosines[: len(words)] + _LIKENESS_SHARE * cosines[-1] * bool(replaced)
        best = merits.topk(min(count, len(known.pieces))).indices.tolist()
        return [
            [(encoder.tokeniser.whole_word(known.pieces[n]), float(own[n])) for n in places]
            for own, places in zip(cosines, best, strict=False)
        ]

    def _words(self, language: str) -> _Words:
        def read() -> Iterator[tuple[str, Tensor]]:
            tokeniser = self._encoder.tokeniser
            spelt = ((n, tokeniser.whole_word(n)) for n in range(tokeniser.size))
            listed = [(n, word) for n, word in spelt if _is_word(word, language)] or [(0, "")]
            pieces = torch.tensor([n for n, _ in listed])
            rows = self._encoder.table_rows(pieces.tolist())
            everywhere = self._encoder.table_rows(range(0, tokeniser.size, _SAMPLE_STEP)).mean(0)
            nativeness = functional.normalize(rows - everywhere) @ (rows.mean(0) - everywhere)
            is_kept = nativeness >= nativeness.quantile(_FOREIGN_SHARE)
            is_kept |= torch.tensor([word.istitle() for _, word in listed])
            rows = rows[is_kept].to(self._checkpoint.device)
            yield "pieces", pieces[is_kept]
            yield "centre", rows.mean(0)
            yield "rows", functional.normalize(rows - rows.mean(0))

        with self._lock:
            if language not in self._languages:
                rows, rest = self._checkpoint.converted(f"words-{language}", read)
                found = _Words(rest["pieces"].tolist(), rows["rows"], rest["centre"])
                self._languages[language] = found
            return self._languages[language]


def _is_word(word: str, language: str) -> bool:
    """The lists hold stray syllables too. A capital must be the word's own."""
    if len(word) < 3 or not word[1:].islower() or not lemma(word, language):
        return False
    return word[0].islower() or language == "de" or not lemma(word.lower(), language)
