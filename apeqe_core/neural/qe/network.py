"""The small network that answers the questions for each word of both sides.

B passages, N words of a source and its target together, D width.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from apeqe_core.neural.qe.features import PairFeatures, Side
from apeqe_core.neural.qe.questions import Question

_LAYERS = 3
_STATE_WIDTH = 32


@dataclass(frozen=True)
class Sizes:
    """Of a `Side`'s parts. Those of a translator are 0 if the network has never met one."""

    signals: int
    states: int
    as_input: int
    as_output: int
    decoder_states: int


@dataclass(frozen=True)
class Batch:
    signals: Tensor  # [B, N, few]
    states: Tensor  # [B, N, many]
    decoder_states: Tensor  # [B, N, many]
    graphs: Tensor  # [B, 5, N, N]: the word before, the next, the own side, links and attention
    is_real: Tensor  # [B, N]


def collate(pairs: Sequence[PairFeatures], sizes: Sizes) -> Batch:
    """What a pair lacks is 0. The result for one does not depend on the others."""

    def part(side: Side, name: str) -> Tensor:
        own: Tensor | None = getattr(side, name)
        return (
            side.signals.new_zeros(len(side.signals), getattr(sizes, name)) if own is None else own
        )

    def padded(name: str) -> Tensor:
        rows = [torch.cat([part(one.source, name), part(one.target, name)]) for one in pairs]
        return pad_sequence(rows, batch_first=True).float()

    signals = torch.cat([padded(name) for name in ("signals", "as_input", "as_output")], 2)
    places = torch.arange(signals.shape[1], device=signals.device)
    lengths = places.new_tensor([one.links.shape for one in pairs])
    is_real = places < lengths.sum(1, keepdim=True)
    is_source = places < lengths[:, 1:]
    is_own = (is_source[:, None] == is_source[..., None]) & is_real[:, None]
    ahead = places - places[:, None]
    across = signals.new_zeros(len(pairs), 2, len(places), len(places))
    for row, one in enumerate(pairs):
        w, v = one.links.shape
        across[row, 0, v : v + w, :v] = one.links
        if one.attention is not None:
            across[row, 1, v : v + w, :v] = one.attention
    across = across + across.mT
    within = torch.stack([is_own & (ahead == -1), is_own & (ahead == 1), is_own], 1).float()
    graphs = torch.cat([within, across], 1)
    graphs /= graphs.sum(3, keepdim=True).clamp(min=0.2)
    signals = torch.cat([signals, is_source[..., None]], 2)
    return Batch(signals, padded("states"), padded("decoder_states"), graphs, is_real)


class Network(nn.Module):
    """In each layer, a word hears of its neighbours, its sentence, and what it is aligned to."""

    def __init__(self, sizes: Sizes, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes = sizes
        self.dropout = nn.Dropout(dropout)
        self.signals = nn.Linear(sizes.signals + sizes.as_input + sizes.as_output + 1, width)
        self.states = nn.Linear(sizes.states, _STATE_WIDTH, bias=False)
        self.decoder_states = nn.Parameter(torch.zeros(sizes.decoder_states, _STATE_WIDTH))
        self.joined = nn.Linear(width + 3 * _STATE_WIDTH, width)
        self.heard = nn.ModuleList(nn.Linear(6 * width, width) for _ in range(_LAYERS))
        self.added = nn.ModuleList(nn.Linear(width, width) for _ in range(_LAYERS))
        self.output = nn.Linear(width, len(Question))
        nn.init.constant_(self.output.bias, -3)

    def forward(self, batch: Batch) -> Tensor:
        """[B, N, questions], as log-odds."""
        own = self.states(batch.states)
        partner = batch.graphs[:, 3] @ own
        decoded = batch.decoder_states @ self.decoder_states * 0.2
        states = self.dropout(torch.cat([own, (own - partner).abs(), decoded], 2))
        x = self.joined(torch.cat([functional.gelu(self.signals(batch.signals)), states], 2))
        for hear, add in zip(self.heard, self.added, strict=True):
            normed = functional.layer_norm(x, x.shape[2:])
            others = (batch.graphs.transpose(1, 2).flatten(1, 2) @ normed).view(*x.shape[:2], -1)
            x = x + add(self.dropout(functional.gelu(hear(torch.cat([normed, others], 2)))))
        logits: Tensor = self.output(functional.layer_norm(x, x.shape[2:]))
        return logits


def mean_log_odds(
    networks: Sequence[Network], pairs: Sequence[PairFeatures], specialists: Sequence[int] = ()
) -> list[Tensor]:
    """For each pair, [its source's words and then its target's, questions].

    `specialists` has the questions of the last networks, which the others then leave to them.
    """
    batch = collate(pairs, networks[0].sizes)
    votes = [[question not in specialists for question in Question]] * len(networks)
    votes[len(networks) - len(specialists) :] = [
        [q == own for q in Question] for own in specialists
    ]
    weights = batch.signals.new_tensor(votes)[:, None]  # [networks, 1, questions]
    logits = torch.stack([network(batch)[batch.is_real] for network in networks])
    mean = (logits * weights).sum(0) / weights.sum(0)
    return list(mean.cpu().split([sum(one.links.shape) for one in pairs]))


def network_file(index: int) -> str:
    return f"estimator-{index}.safetensors"


def save_network(network: Network, path: Path) -> None:
    weights = {name: tensor.half().cpu() for name, tensor in network.state_dict().items()}
    save_file(weights | {"sizes": torch.tensor(list(vars(network.sizes).values()))}, path)


def load_network(path: Path, device: torch.device, dropout: float = 0.0) -> Network:
    stored = load_file(path)
    sizes = Sizes(*stored.pop("sizes").tolist())
    network = Network(sizes, stored["output.weight"].shape[1], dropout)
    network.load_state_dict(stored)
    return network.to(device).eval()
