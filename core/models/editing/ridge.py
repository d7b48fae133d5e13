"""Ridge regression, on tensors that may be on a GPU."""

import torch
from torch import Tensor
from torch.nn import functional

_STRENGTH = 0.3


def ridge(inputs: Tensor, targets: Tensor) -> Tensor:
    """The (outputs, features) that best gives (rows, outputs) from (rows, features).

    The penalty is a share of the features' mean sum of squares, which falls as rows are added.
    """
    rows, features = inputs.shape
    strength = min(1, max(0.01, _STRENGTH * features / rows))
    penalty = strength * torch.linalg.vector_norm(inputs) ** 2 / features + 1e-12

    def solved(factors: Tensor, right: Tensor) -> Tensor:
        gram = functional.linear(factors, factors)
        gram.diagonal().add_(penalty)
        return torch.cholesky_solve(right, torch.linalg.cholesky(gram))

    if rows < features:  # The same answer, from a smaller system.
        return functional.linear(solved(inputs, targets).T.contiguous(), inputs.T.contiguous())
    by_feature = inputs.T.contiguous()
    return solved(by_feature, functional.linear(by_feature, targets.T.contiguous())).T


def ridge_with_bias(inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """The bias has no penalty."""
    centre, mean = inputs.mean(dim=0), targets.mean(dim=0)
    weight = ridge(inputs - centre, targets - mean)
    return weight, mean - weight @ centre
