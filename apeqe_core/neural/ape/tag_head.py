"""Tags from the encoder of a member that reads source and MT, learned along with its post-edits.

Its decoder has seen only what precedes a word. The encoder has seen all that follows, too.
"""

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.neural.backbones.lora import TAGS, Adapter
from apeqe_core.neural.backbones.protocols import Translator, TranslatorTokeniser
from apeqe_core.neural.runtime.batching import membership
from apeqe_core.neural.sentence import Sentence
from apeqe_core.spans import Span

_RANK = 8


def new_tag_head(backbone: Translator) -> Adapter:
    width = backbone.shape.width
    down = (torch.randn(_RANK, width) / width**0.5).to(backbone.device)
    return Adapter({TAGS: down}, {TAGS: torch.zeros(2, _RANK, device=backbone.device)})


def word_states(encoded: Tensor, sentence: Sentence, tokeniser: TranslatorTokeniser) -> Tensor:
    """[input pieces, D] to [the MT's words and its end, D]."""
    first, length = len(tokeniser.prompt) + len(sentence.source.ids) + 1, len(sentence.target.ids)
    spans = [*(word.pieces for word in sentence.words), Span(length, length + 1)]
    owns = membership(spans, length + 1, encoded.device)
    return functional.rms_norm(owns @ encoded[first : first + length + 1], encoded.shape[1:])


def tag_logits(adapter: Adapter, states: Tensor) -> Tensor:
    """[words, D] to [words, 2]: of a word, and of the gap before it."""
    return states @ adapter.down[TAGS].T @ adapter.up[TAGS].T
