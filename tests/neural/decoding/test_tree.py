import random

import torch

from apeqe_core.neural.backbones.t5.scorer import T5Scorer
from apeqe_core.neural.sentence import Pieces


@torch.inference_mode()
def test_any_prefix_in_any_order_scores_as_it_does_when_read_alone(tiny):
    scorer, generator = T5Scorer(tiny), random.Random(0)
    source = tiny.tokeniser.encode("open the file")
    tree, known = scorer.prefix_tree(source), [()]
    for count, longest in ((3, 6), (40, 5), (1, 1), (5, 2)):  # the second takes two passes
        prefixes = [
            generator.choice(known) + tuple(generator.choices(range(3, 20), k=longest))
            for _ in range(count)
        ]
        known += [prefix[: generator.randrange(len(prefix))] for prefix in prefixes]
        prefixes.append(known[-1])
        alone = scorer.force([(source, Pieces("", prefix, ())) for prefix in prefixes])
        expected = torch.stack([decoding.log_probs[-1] for decoding in alone])
        assert torch.allclose(tree.log_probs(prefixes)[0], expected, atol=1e-4)
