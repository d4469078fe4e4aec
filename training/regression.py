"""Small models that are fitted in closed form, or nearly."""

import torch
from torch import Tensor


def regress(x: Tensor, is_true: Tensor) -> list[float]:
    """Logistic regression, by Newton's method."""
    weights, ridge = x.new_zeros(x.shape[1]), torch.eye(x.shape[1], dtype=x.dtype)
    for _ in range(25):
        p = (x @ weights).sigmoid()
        curvature = x.T @ (x * (p * (1 - p))[:, None]) + ridge
        weights -= torch.linalg.solve(curvature, x.T @ (p - is_true.to(x.dtype)) + weights)
    return weights.tolist()
