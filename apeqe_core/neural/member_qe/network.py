"""The small network that gives the probability that each word and gap is wrong."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils import rnn

from apeqe_core.neural.estimate import ErrorProbabilities
from apeqe_core.neural.member_qe.features import WordFeatures


class Network(nn.Module):
    def __init__(self, signals: int, states: int, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.states = nn.Linear(states, width)
        self.signals = nn.Linear(signals, width)
        self.context = nn.LSTM(2 * width, width, bidirectional=True)
        self.output = nn.Linear(4 * width, 2)

    def forward(self, features: Sequence[WordFeatures]) -> Tensor:
        """[all sentences' words, 2]: the logits of a word and of the gap before it."""
        lengths = [len(own.signals) for own in features]
        # One mask serves a sentence: drawing one for each word took most of the training time.
        masks = self.dropout(features[0].signals.new_ones(len(features), self.states.in_features))
        kept = [r.states * mask for r, mask in zip(features, masks, strict=True)]
        states = self.states(torch.cat(kept))
        signals = self.signals(torch.cat([own.signals for own in features]))
        words = nn.functional.gelu(torch.cat([self.dropout(states), signals], 1))
        packed, _ = self.context(rnn.pack_sequence(words.split(lengths), enforce_sorted=False))
        padded, _ = rnn.pad_packed_sequence(packed, batch_first=True)
        context = torch.cat([row[:length] for row, length in zip(padded, lengths, strict=True)])
        logits: Tensor = self.output(torch.cat([words, self.dropout(context)], 1))
        return logits


def mean_probabilities(
    networks: Sequence[Network], features: Sequence[WordFeatures]
) -> list[ErrorProbabilities]:
    logits = torch.stack([network(features) for network in networks]).mean(0)
    parts = logits.sigmoid().cpu().split([len(own.signals) for own in features])
    return [ErrorProbabilities(part[:-1, 0].tolist(), part[:, 1].tolist()) for part in parts]


def network_file(index: int) -> str:
    return f"estimator-{index}.safetensors"


def save_network(network: Network, path: Path) -> None:
    save_file({name: t.half().cpu() for name, t in network.state_dict().items()}, path)


def load_network(path: Path, width: int, device: torch.device) -> Network:
    stored = load_file(path)
    signals, states = (stored[f"{name}.weight"].shape[1] for name in ("signals", "states"))
    network = Network(signals, states, width)
    network.load_state_dict(stored)
    return network.to(device)
