"""All that the estimator reads of a passage. Both sides have the same form, so they can swap.

W words of the target, V of the source, N of either.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from threading import Lock

import torch
from cachetools import LRUCache
from torch import Tensor

from apeqe_core.neural.backbones.protocols import Encoder, Scorer
from apeqe_core.neural.qe.alignment import EncodedText, align, encoded_text
from apeqe_core.neural.qe.surface import surface_signals
from apeqe_core.neural.qe.surprisal import Surprisal, read_surprisal
from apeqe_core.neural.sentence import Pieces, Sentence, Tokeniser, Word, in_pieces, prepare
from apeqe_core.reviewer import Passage, ShouldStop, never

_KEPT_TEXTS = 64


@dataclass(frozen=True)
class Side:
    signals: Tensor  # [N, few]: the encoder's, and the spelling's
    states: Tensor  # [N, many]: the encoder's
    as_input: Tensor | None = None  # [N, few], if a translator has read this side
    as_output: Tensor | None = None  # [N, few], if it has been made to write it
    decoder_states: Tensor | None = None  # [N, many], likewise


@dataclass(frozen=True)
class PairFeatures:
    source: Side
    target: Side
    links: Tensor  # [W, V]: by the encoder
    attention: Tensor | None = None  # [W, V]: by the translator, whichever side it wrote
    surprisal: float = 0.0
    """The translator's at all of that side, in nats. No network reads it."""

    def swapped(self) -> "PairFeatures":
        attention = None if self.attention is None else self.attention.T
        return PairFeatures(self.target, self.source, self.links.T, attention, self.surprisal)

    def without_translator(self) -> "PairFeatures":
        sides = (Side(side.signals, side.states) for side in (self.source, self.target))
        return PairFeatures(next(sides), next(sides), self.links)

    def without_decoder_states(self) -> "PairFeatures":
        sides = (replace(side, decoder_states=None) for side in (self.source, self.target))
        return replace(self, source=next(sides), target=next(sides))

    @property
    def alignment(self) -> Tensor:
        """[W, V], by both backbones."""
        return self.links if self.attention is None else (self.links + self.attention) / 2


class FeatureExtractor:
    def __init__(
        self,
        encoder: Encoder,
        layers: Sequence[int],
        translator: Scorer | None = None,
        is_backwards: bool = False,
    ) -> None:
        """A translator that `is_backwards` reads the target, and is made to write the source."""
        self.encoder, self._layers = encoder, layers
        self.translator, self._is_backwards = translator, is_backwards
        self._centre = translator.output_embedding.mean(0) if translator else torch.zeros(0)
        self._kept: LRUCache[str, EncodedText] = LRUCache(_KEPT_TEXTS)
        self._lock = Lock()
        self._last: tuple[Sentence, PairFeatures] | None = None
        """An editor asks for a passage's underlines, and at once for its suggestions."""

    def prepare(self, passage: Passage) -> Sentence:
        """In the encoder's pieces. A word that the translator cannot spell may not be doubted."""
        sentence = prepare(passage, self.encoder.tokeniser)
        if self.translator is None:
            return sentence
        tokenisers = self.translator.input_tokeniser, self.translator.output_tokeniser
        for_source, for_target = tokenisers[::-1] if self._is_backwards else tokenisers

        def closed(words: Sequence[Word], text: str, tokeniser: Tokeniser) -> tuple[Word, ...]:
            read = in_pieces(words, tokeniser.encode(text), tokeniser)
            return tuple(replace(w, is_open=r.is_open) for w, r in zip(words, read, strict=True))

        return replace(
            sentence,
            source_words=closed(sentence.source_words, passage.source, for_source),
            words=closed(sentence.words, passage.target, for_target),
        )

    def extract(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop = never
    ) -> list[PairFeatures]:
        """Each side of each sentence must have a word."""
        last = self._last
        if last and [last[0]] == sentences:
            return [last[1]]
        if self._is_backwards:
            read = self._extract([one.swapped() for one in sentences], should_stop)
            found = [features.swapped() for features in read]
        else:
            found = self._extract(sentences, should_stop)
        self._last = sentences[0], found[0]
        return found

    def _extract(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop
    ) -> list[PairFeatures]:
        texts = [(s.source, s.source_words) for s in sentences]
        texts += [(s.target, s.words) for s in sentences]
        encoded = self._encode(texts, should_stop)
        features = []
        for sentence, read in zip(sentences, self._translate(sentences, should_stop), strict=True):
            source, target = encoded[sentence.source.view], encoded[sentence.target.view]
            alignment = align(target, source)
            spelt = [word.of(sentence.passage.target) for word in sentence.words]
            others = [word.of(sentence.passage.source) for word in sentence.source_words]
            own = PairFeatures(
                _side(source, alignment.signals[1], others, spelt),
                _side(target, alignment.signals[0], spelt, others),
                alignment.links,
            )
            features.append(_with_translator(own, read, alignment.cosines) if read else own)
        return features

    def _encode(
        self, texts: Sequence[tuple[Pieces, Sequence[Word]]], should_stop: ShouldStop
    ) -> dict[str, EncodedText]:
        """A source is not read again while its target is typed."""
        with self._lock:
            known = {p.view: own for p, _ in texts if (own := self._kept.get(p.view))}
        if new := list({p.view: (p, words) for p, words in texts if p.view not in known}.values()):
            states = self.encoder.encode_texts([p for p, _ in new], self._layers, should_stop)
            for (pieces, words), read in zip(new, states, strict=True):
                known[pieces.view] = encoded_text(words, read)
            with self._lock:
                self._kept.update(known)
        return known

    def _translate(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop
    ) -> Iterator[Surprisal | None]:
        if (translator := self.translator) is None:
            yield from [None] * len(sentences)
            return
        reads, writes = translator.input_tokeniser, translator.output_tokeniser
        pairs = [
            (reads.encode(s.passage.source), writes.encode(s.passage.target)) for s in sentences
        ]
        decodings = translator.force(pairs, should_stop)
        for sentence, (given, output), decoding in zip(sentences, pairs, decodings, strict=True):
            yield read_surprisal(
                decoding,
                translator.output_embedding,
                self._centre,
                in_pieces(sentence.source_words, given, reads),
                in_pieces(sentence.words, output, writes),
            )


def _side(text: EncodedText, aligned: Tensor, words: Sequence[str], others: Sequence[str]) -> Side:
    pieces = (text.shares > 0).sum(1, keepdim=True).log()
    signals = torch.cat([aligned, pieces, aligned.new_tensor(surface_signals(words, others))], 1)
    return Side(signals, text.states[1:].mean(0))


def _with_translator(features: PairFeatures, read: Surprisal, cosines: Tensor) -> PairFeatures:
    """A wrong word is written with an eye on its source word, but is not like it."""
    likeness = cosines * read.links  # [L, W, V]
    as_output = torch.cat([read.of_output, likeness.sum(2).T], 1)
    as_input = torch.cat([read.of_input, (likeness.sum(1) / (read.links.sum(0) + 0.1)).T], 1)
    return PairFeatures(
        replace(features.source, as_input=as_input),
        replace(features.target, as_output=as_output, decoder_states=read.states),
        features.links,
        read.links,
        read.total,
    )
