"""Each word's features from one teacher-forced pass of a translator over the target.

T target pieces with the end mark, W words with the end mark, S source pieces, M readers.
"""

import math
import re
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.models.estimators import ExtractorSpec
from apeqe_core.neural.ape.aligner import Aligner
from apeqe_core.neural.ape.ensemble import Encoded, Ensemble, Member, bare_member
from apeqe_core.neural.ape.tag_head import tag_logits, word_states
from apeqe_core.neural.backbones.lora import TAGS
from apeqe_core.neural.backbones.protocols import Translator
from apeqe_core.neural.decoding.decoder import DecoderOutput, OutputLayer
from apeqe_core.neural.member_qe.features import WordFeatures
from apeqe_core.neural.runtime.batching import membership, pad
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import ShouldStop, never
from apeqe_core.spans import Span
from apeqe_core.text.negations import NEGATION, NEGATIONS

_LOGIT_ROWS = 128
"""More rows of logits are too large for the allocator to reuse, and cost a page fault each 4 KB."""


class TranslatorFeatures:
    """The members, and in front of them the bare backbone, which has seen no training triple."""

    def __init__(
        self,
        backbone: Translator,
        members: Sequence[Member],
        spec: ExtractorSpec,
        target_lang: str,
        aligner: Aligner | None = None,
    ) -> None:
        """If the `aligner`'s guide is among the members, this pass spares it one of its own."""
        self.tokeniser = backbone.tokeniser
        self._members, self._spec, self._aligner = members, spec, aligner
        self._readers = Ensemble(backbone, [bare_member(backbone), *members])
        self._negation = NEGATIONS.get(target_lang, NEGATION)
        self._last: tuple[list[Sentence], list[WordFeatures], Encoded] = [], [], ()

    def extract(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop = never
    ) -> tuple[list[WordFeatures], Encoded]:
        """The last answer is kept, as an editor asks for underlines and then for suggestions."""
        last, features, encoded = self._last
        if list(sentences) != last:
            features, encoded = self._extract(sentences, should_stop)
            self._last = list(sentences), features, encoded
        return features, encoded

    def _extract(
        self, sentences: Sequence[Sentence], should_stop: ShouldStop
    ) -> tuple[list[WordFeatures], Encoded]:
        backbone, tokeniser = self._readers.backbone, self.tokeniser
        encodings = self._readers.encode(sentences, should_stop)
        encoded = list(zip(self._members, encodings[1:], strict=True))
        rows = [[tokeniser.start, *s.target.ids, tokeniser.end] for s in sentences]
        pieces = pad(rows, backbone.device, tokeniser.pad)
        decoded = self._readers.stack.decode(pieces[:, None], encodings, should_stop=should_stop)
        first = len(tokeniser.prompt)
        attention = decoded.attention[self._spec.attention_layer][0].mean(1)[..., first:]

        is_real = pieces[:, 1:] != tokeniser.pad
        outputs = decoded.output[:, :, 0, :-1][:, is_real]  # [M, all pieces, D]
        nats = torch.stack(
            [_nats(backbone.output_layer, own, pieces[:, 1:][is_real]) for own in outputs], 1
        )
        nats_by_row = nats.split(is_real.sum(1).tolist(), -1)

        features = []
        peaks = self._peaks(decoded, sentences)
        for row, sentence in enumerate(sentences):
            length, source_length = len(sentence.target.ids) + 1, len(sentence.source.ids)
            written = pieces[row, 1 : length + 1]
            spans = [*(word.pieces for word in sentence.words), Span(length - 1, length)]
            owns = membership(spans, length, backbone.device)  # [W, T]
            mean = owns / owns.sum(1, keepdim=True)
            starts = [span.start for span in spans]
            focus = attention[row, :length, :source_length]  # [T, S]
            source_spans = [word.pieces for word in sentence.source_words]
            links = mean @ focus @ membership(source_spans, source_length, backbone.device).T

            # The state at a piece's place predicts it, and the next one has read it.
            layers = [decoded.layers[n][0, row, 0, : length + 1] for n in self._spec.state_layers]
            states = [
                *(layer[starts] for layer in layers),
                *(mean @ layer[1:] for layer in layers),
                mean @ backbone.embedding[written],
                mean @ focus @ encodings[0].states[row, first : first + source_length],
                *(mean @ out[row, 0, :length] for out in decoded.output[1:]),
            ]
            signals = [
                _surprise(nats_by_row[row], owns, starts),
                _coverage(focus, mean),
                torch.tensor(_looks(sentence, self._negation), device=backbone.device),
            ]
            for member, encoding in encoded:
                if TAGS in member.adapter.down:
                    states.append(word_states(encoding.states[row], sentence, tokeniser))
                    signals.append(tag_logits(member.adapter, states[-1]) / 2)
            normalised = [functional.rms_norm(part, part.shape[1:]) for part in states]
            parts = torch.cat(signals, 1), torch.cat(normalised, 1)
            features.append(WordFeatures(*parts, links, peaks[row]))
        return features, encoded

    def _peaks(
        self, decoded: DecoderOutput, sentences: Sequence[Sentence]
    ) -> Sequence[tuple[int, ...] | None]:
        aligner, first = self._aligner, len(self._readers.tokeniser.prompt)
        for m, member in enumerate(self._readers.members):
            if aligner and member.adapter is aligner.guide:
                attention = decoded.attention[aligner.spec.layer][m]
                return aligner.peaks(attention[..., first:], sentences)
        return [None] * len(sentences)


def _nats(layer: OutputLayer, outputs: Tensor, written: Tensor) -> Tensor:
    """[3, pieces]: each piece's surprisal, its lag behind the likeliest one, and the entropy."""
    parts = []
    for rows, pieces in zip(outputs.split(_LOGIT_ROWS), written.split(_LOGIT_ROWS), strict=True):
        log_probs = layer.log_probs(rows)
        surprisal = -log_probs.gather(1, pieces[:, None])[:, 0]
        entropy = -log_probs.exp().mul_(log_probs).sum(1)
        parts.append(torch.stack([surprisal, surprisal + log_probs.amax(1), entropy]))
    return torch.cat(parts, 1)


def _surprise(by_piece: Tensor, owns: Tensor, starts: list[int]) -> Tensor:
    """How unexpected each word is to each reader, and how sure the reader was of anything."""
    surprisal, regret, entropy = by_piece  # each [M, T]
    nats = torch.cat(
        [
            surprisal @ owns.T,
            surprisal[:, starts],
            (regret[:, None] * owns).amax(-1),
            entropy[:, starts],
            (entropy[:, None] * owns).amax(-1),
        ]
    ).T.clamp(min=0)
    # A member that copies tells most in values near 0, and one that translates in large ones.
    return torch.cat([nats.log1p(), (nats + 1e-3).log() / 4], 1)


def _coverage(focus: Tensor, mean: Tensor) -> Tensor:
    """Whether a word rests on source words, shares them with others, or leaves some unread."""
    received = focus.sum(0)  # [S]
    unread = (1 - 3 * received).clamp(min=0)
    beside_unread = functional.pad(unread, (1, 1))
    beside_unread = beside_unread[2:] + beside_unread[:-2]
    sharpest = functional.pad(focus, (0, 1)).amax(1)
    by_piece = torch.stack([focus.sum(1), sharpest, focus @ received, focus @ beside_unread], 1)
    length_ratio = math.log(len(focus) / (len(received) + 1))
    whole = torch.stack([unread.sum() / (len(unread) + 1), unread.new_tensor(length_ratio)])
    return torch.cat([mean @ by_piece, whole.expand(len(mean), -1)], 1)


def _looks(sentence: Sentence, negation: re.Pattern[str]) -> list[list[float]]:
    source = {word.of(sentence.source.view).lower() for word in sentence.source_words}
    words = [word.of(sentence.target.view) for word in sentence.words]
    negations = [len(negation.findall(side.view)) for side in (sentence.source, sentence.target)]
    return [
        [
            word.lower() in source,
            word[:1].isupper(),
            word[:1].isdigit(),
            word[:1].isalnum(),
            not word,
            math.log1p(len(word)) / 2,
            words.count(word) > 1,
            math.log1p(len(words)) / 3,
            negations[0] > negations[1],
            negations[0] < negations[1],
            bool(negation.fullmatch(word)),
        ]
        for word in [*words, ""]
    ]
