"""The members of an ensemble, and what each one reads."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from apeqe_core.models.manifest import MemberInput
from apeqe_core.neural.ape.factors import Factoriser
from apeqe_core.neural.backbones.lora import Adapter, new_adapter
from apeqe_core.neural.backbones.protocols import Translator, TranslatorTokeniser
from apeqe_core.neural.decoding.cache import EncoderOutput
from apeqe_core.neural.decoding.shortlist import Shortlist
from apeqe_core.neural.decoding.state import DecoderEnsemble
from apeqe_core.neural.runtime.batching import pad_columns
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import Passage, ShouldStop, never

_REMEMBERED_PASSAGES = 200


def member_input(
    kind: MemberInput, sentence: Sentence, tokeniser: TranslatorTokeniser
) -> list[int]:
    source = () if kind in (MemberInput.MT, MemberInput.MT_ALIGNED) else sentence.source.ids
    target = () if kind is MemberInput.SRC else (tokeniser.separator, *sentence.target.ids)
    return [*tokeniser.prompt, *source, *target, tokeniser.end]


@dataclass(frozen=True)
class Member:
    input: MemberInput
    adapter: Adapter
    weight: float = 1.0
    factoriser: Factoriser | None = None

    def columns(
        self,
        sentences: Sequence[Sentence],
        tokeniser: TranslatorTokeniser,
        should_stop: ShouldStop = never,
    ) -> list[list[list[int]]]:
        """For each sentence, the pieces that it reads and then each of their factors."""
        pieces = [member_input(self.input, sentence, tokeniser) for sentence in sentences]
        if self.factoriser is None:
            return [[own] for own in pieces]
        factors = self.factoriser(sentences, should_stop)
        return [[own, *rest] for own, rest in zip(pieces, factors, strict=True)]


Encoded = Sequence[tuple[Member, EncoderOutput]]
"""Members that have read a batch already."""


def bare_member(backbone: Translator) -> Member:
    """The translator as it was downloaded."""
    return Member(MemberInput.SRC, new_adapter(backbone, 0))


class Ensemble(DecoderEnsemble):
    def __init__(
        self, backbone: Translator, members: Sequence[Member], shortlist: Shortlist | None = None
    ) -> None:
        self.backbone, self.tokeniser, self.members = backbone, backbone.tokeniser, members
        self.stack = backbone.stack([member.adapter for member in members])
        weights = torch.tensor([member.weight for member in members], device=backbone.device)
        super().__init__(self.stack, weights, self.tokeniser, shortlist)
        self._last: dict[int, tuple[list[object], EncoderOutput]] = {}
        self._typed: dict[int, tuple[list[object], EncoderOutput]] = {}
        self._lone: deque[Passage] = deque(maxlen=_REMEMBERED_PASSAGES)

    def narrowed(self, others: Sequence[Member]) -> "Ensemble":
        """Those of its members that are among `others`, to stand in for all at a part of the cost.

        The weights of the rest go to the last one that reads the MT.
        """
        kept = [m for m in self.members if any(m.adapter is other.adapter for other in others)]
        heirs = [n for n, member in enumerate(kept) if member.input is not MemberInput.SRC]
        if not heirs or len(kept) == len(self.members):
            return self
        rest = sum(m.weight for m in self.members) - sum(m.weight for m in kept)
        kept[heirs[-1]] = replace(kept[heirs[-1]], weight=kept[heirs[-1]].weight + rest)
        return Ensemble(self.backbone, kept, self.shortlist)

    def place_of(self, member: Member) -> int:
        return next(n for n, own in enumerate(self.members) if own.adapter is member.adapter)

    def encode(
        self,
        sentences: Sequence[Sentence],
        should_stop: ShouldStop = never,
        encoded: Encoded = (),
    ) -> list[EncoderOutput]:
        """A member is not run if it is among `encoded`, or its input is the same as last time.

        While a target is typed, that holds for all that read the source alone. Theirs are also
        kept while other sentences are read in between.
        """
        inputs: list[list[object]] = [
            [s.source if member.input is MemberInput.SRC else s.passage for s in sentences]
            for member in self.members
        ]
        kept = (*self._typed.items(), *self._last.items())
        known = {m: last for m, last in kept if last[0] == inputs[m]}
        for other, encoding in encoded:
            twins = (m for m, member in enumerate(self.members) if member.adapter is other.adapter)
            known |= {m: (inputs[m], encoding) for m in twins}
        if stale := [m for m in range(len(inputs)) if m not in known]:
            columns = [
                self.members[m].columns(sentences, self.tokeniser, should_stop) for m in stale
            ]
            padded = [pad_columns(own, self.backbone.device, self.tokeniser.pad) for own in columns]
            fresh = self.stack.encode(padded, stale, should_stop)
            known |= {m: (inputs[m], encoding) for m, encoding in zip(stale, fresh, strict=True)}
        self._last = known
        if len(sentences) == 1 and self._is_typed(sentences[0].passage):
            self._typed = {m: known[m] for m in known if self.members[m].input is MemberInput.SRC}
        return [known[m][1] for m in range(len(inputs))]

    def _is_typed(self, passage: Passage) -> bool:
        """Whether its source has lately come with another target."""
        self._lone.append(passage)
        return any(one.source == passage.source and one != passage for one in tuple(self._lone))
