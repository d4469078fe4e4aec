"""The stacked forward pass, against transformers."""

import pytest
import torch
from transformers import T5ForConditionalGeneration

from apeqe_core.neural.backbones.lora import join_adapters, load_adapter, new_adapter, save_adapter
from apeqe_core.neural.runtime.batching import pad
from tests.toy import random_adapter

CPU = torch.device("cpu")


def oracle(folder, adapter):
    """transformers' model, with the adapter added into its weights."""
    model = T5ForConditionalGeneration.from_pretrained(folder).eval()
    for name in adapter.down:
        side, layer, block, part = name.split(".")
        sublayers = getattr(model, side).block[int(layer)].layer
        if block == "feed":
            linears = [getattr(sublayers[-1].DenseReluDense, {"in": "wi", "out": "wo"}[part])]
        else:
            owner = sublayers[0].SelfAttention if block == "self" else sublayers[1].EncDecAttention
            linears = [getattr(owner, letter) for letter in part.removesuffix("ut")]
        changes = (adapter.up[name] @ adapter.down[name]).chunk(len(linears))
        for linear, change in zip(linears, changes, strict=True):
            linear.weight += change
    return model


def random_ids(*lengths):
    return pad([torch.randint(3, 25, [length]).tolist() for length in lengths], CPU, 0)


@pytest.mark.parametrize(
    ("which", "files", "longest", "ranks"),
    [("tiny", "tiny_folder", 150, [0, 2, 5]), ("t5_small", "t5_folder", 20, [0, 3])],
)
@torch.no_grad()
def test_each_member_equals_its_own_transformers_model(request, which, files, longest, ranks):
    backbone, folder = map(request.getfixturevalue, (which, files))
    torch.manual_seed(0)
    adapters = [random_adapter(backbone, rank) for rank in ranks]
    inputs = [random_ids(longest - 4 * member, 3 + member) for member in range(len(ranks))]
    pieces = random_ids(longest, longest)

    stack = backbone.stack(adapters)
    output = stack.decode(pieces[:, None], stack.encode(inputs)).output[:, :, 0]
    ours = backbone.output_layer.log_probs(output)

    for adapter, ids, log_probs in zip(adapters, inputs, ours, strict=True):
        theirs = oracle(folder, adapter)(ids, attention_mask=ids != 0, decoder_input_ids=pieces)
        torch.testing.assert_close(log_probs, theirs.logits.log_softmax(-1), atol=1e-3, rtol=1e-4)


def test_stepping_with_the_cache_equals_one_pass(tiny):
    torch.manual_seed(1)
    stack = tiny.stack([random_adapter(tiny, 2), random_adapter(tiny, 3)])
    encodings = stack.encode([random_ids(5, 9), random_ids(12, 4)])
    pieces = torch.randint(3, 25, [2, 3, 20])

    cache, steps = None, []
    for piece in pieces.split(1, -1):
        decoded = stack.decode(piece, encodings, cache)
        cache = decoded.cache
        steps.append(decoded.output)

    whole = stack.decode(pieces, encodings).output
    torch.testing.assert_close(torch.cat(steps, 3), whole, atol=1e-4, rtol=1e-4)


def test_some_members_are_encoded_as_they_are_among_all(tiny):
    stack = tiny.stack([random_adapter(tiny, rank) for rank in (2, 0, 3)])
    inputs = [random_ids(5, 9), random_ids(12, 4), random_ids(7, 7)]
    [alone] = stack.encode(inputs[2:], members=[2])
    torch.testing.assert_close(alone.keys_values, stack.encode(inputs)[2].keys_values)


def test_hypotheses_that_share_a_cache_do_not_see_each_other(tiny):
    torch.manual_seed(3)
    stack = tiny.stack([random_adapter(tiny, 2)])
    encodings = stack.encode([random_ids(5, 9)])
    heads, tails = torch.randint(3, 25, [2, 2, 3, 4])
    parents = torch.tensor([[2, 0, 2], [1, 1, 0]])

    cache = stack.decode(heads, encodings).cache.select(torch.arange(2), parents)
    together = stack.decode(tails, encodings, cache).output

    whole = torch.cat([heads[torch.arange(2)[:, None], parents], tails], -1)
    for k in range(3):
        alone = stack.decode(whole[:, k, None], encodings).output[:, :, 0, 4:]
        torch.testing.assert_close(together[:, :, k], alone, atol=1e-4, rtol=1e-4)


def test_joined_adapters_change_a_layer_by_their_mean(tiny):
    adapters = [random_adapter(tiny, 2), random_adapter(tiny, 3)]
    mean = join_adapters(adapters, 1 / 2)
    for name in tiny.linears:
        expected = sum(adapter.up[name] @ adapter.down[name] for adapter in adapters) / 2
        torch.testing.assert_close(mean.up[name] @ mean.down[name], expected)


def test_an_adapter_for_another_backbone_is_refused(tiny, t5_small, tmp_path):
    save_adapter(new_adapter(tiny, 2), tmp_path / "tiny.safetensors")
    with pytest.raises(ValueError, match="does not fit the backbone"):
        load_adapter(tmp_path / "tiny.safetensors", t5_small)
