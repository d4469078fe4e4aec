"""The members' edits for a member estimator's findings, as its reranker was fitted on them."""

from collections.abc import Sequence

import torch

from apeqe_core.neural.ape.candidates import Query
from apeqe_core.neural.ape.ensemble import Encoded
from apeqe_core.neural.ape.post_editor import PostEditor
from apeqe_core.neural.ape.reranker import CandidateFeatures, candidate_features
from apeqe_core.neural.estimate import Estimate, Highlight
from apeqe_core.reviewer import ShouldStop
from apeqe_core.spans import Edit

_Candidates = dict[Highlight, list[tuple[Edit, CandidateFeatures]]]


def member_candidates(
    editor: PostEditor, estimates: Sequence[Estimate], encoded: Encoded, should_stop: ShouldStop
) -> list[_Candidates]:
    found = [_Candidates() for _ in estimates]
    if not (rows := [row for row, one in enumerate(estimates) if one.highlights]):
        return found
    kept = torch.tensor(rows, device=editor.correcting.backbone.device)
    encoded = [(member, encoding.select(kept)) for member, encoding in encoded]
    sentences = [estimates[row].sentence for row in rows]
    asked = [(n, one) for n, row in enumerate(rows) for one in estimates[row].highlights]
    queries = [Query(n, sentences[n], highlight.place(sentences[n])) for n, highlight in asked]
    answers = editor.candidates(encoded, sentences, queries, should_stop)
    for (n, highlight), rivals in zip(asked, answers, strict=True):
        errors = estimates[rows[n]].probabilities
        known = sentences[n], errors.words, errors.gaps, editor.specs
        found[rows[n]][highlight] = [
            (one.edit, candidate_features(one, rivals, *known)) for one in rivals
        ]
    return found
