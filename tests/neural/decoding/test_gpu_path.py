"""What runs on a GPU, against the plain path. It needs no download, and most of it no GPU."""

import random
from contextlib import nullcontext

import pytest
import torch

from apeqe_core.models.manifest import MemberInput
from apeqe_core.neural.ape.ensemble import Ensemble, Member
from apeqe_core.neural.backbones.lora import Adapter
from apeqe_core.neural.decoding.beam_search import Goal, beam_search
from apeqe_core.neural.decoding.fixed_search import fixed_search
from apeqe_core.neural.decoding.shortlist import Shortlist
from apeqe_core.neural.sentence import prepare
from tests.neural.simulated_gpu import simulated_gpu
from tests.toy import END, PASSAGES, load_t5, random_adapter

_CUDA = pytest.param(
    "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
)


@pytest.fixture(params=["simulated", _CUDA])
def device(request):
    with simulated_gpu("cuda") if request.param == "simulated" else nullcontext():
        yield "cuda"


@pytest.fixture
def build(tiny, tiny_folder):
    torch.manual_seed(2)
    adapters = [random_adapter(tiny, 4) for _ in range(2)]

    def build(device, dtype=torch.float32, listed=None):
        backbone = load_t5(tiny_folder, device, dtype)
        moved = [
            Adapter(*({k: v.to(device) for k, v in half.items()} for half in (a.down, a.up)))
            for a in adapters
        ]
        members = list(map(Member, (MemberInput.SRC, MemberInput.SRC_MT), moved, (1.2, -0.2)))
        shortlist = listed and Shortlist(backbone.output_layer, torch.tensor(listed))
        return Ensemble(backbone, members, shortlist)

    return build


def start(ensemble, passages, prefixes):
    sentences = [prepare(passage, ensemble.tokeniser) for passage in passages]
    return ensemble.start(ensemble.encode(sentences), prefixes)


@pytest.mark.parametrize("listed", [None, [END, 40, 41, 42, 43]], ids=["all", "shortlist"])
def test_the_fixed_search_finds_what_the_plain_one_does(build, device, listed):
    """One ensemble serves all searches, so each runs on what the last has left in the buffers."""
    plain, fixed, generator = (
        build("cpu", listed=listed),
        build(device, listed=listed),
        random.Random(0),
    )
    for _ in range(5):
        passages = generator.choices(PASSAGES, k=generator.choice([1, 3, 4]))
        prefixes = [generator.sample(range(3, 25), generator.randrange(4)) for _ in passages]
        favourites = beam_search(start(plain, passages, prefixes), [Goal(3)] * len(passages), 1)
        goals = [
            Goal(generator.choice([4, 9, 32]), best.pieces[: generator.randrange(4)])
            for [best] in favourites
        ]
        expected = beam_search(start(plain, passages, prefixes), goals, 3)
        found = fixed_search(start(fixed, passages, prefixes), goals, 3)
        for beam, own in zip(expected, found, strict=True):
            assert [h.pieces for h in own] == [h.pieces for h in beam]
            for ours, theirs in zip(own, beam, strict=True):
                assert (ours.score, *ours.parts) == pytest.approx(
                    (theirs.score, *theirs.parts), abs=1e-2
                )


def test_half_precision_scores_as_float32_does(build, device):
    outputs = [(5, 6, 7, END), (9, 8, END)]
    plain, half = (
        start(ensemble, PASSAGES[:1], [()]).score(0, outputs)
        for ensemble in (build("cpu"), build(device, torch.bfloat16))
    )
    assert not torch.equal(half, plain)
    torch.testing.assert_close(half, plain, atol=0.15, rtol=0)
