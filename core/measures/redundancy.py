"""How little each layer changes its input, by three measures that are said to show redundancy."""

import numpy as np
import pandas as pd

from ..arrays import Arrays, Floats
from .similarity import rv_coefficients
from .standardising import unit_length

_TOKENS_AT_ONCE, _CKA_TOKENS = 256, 2000


def redundancy(states: Floats) -> Arrays:
    """Measure (layers + 1, tokens, width): each layer's input, and then the last one's output.

    `influence` is each layer's block influence, 1 - cos(input, output) (Men et al., ShortGPT), and
    `cka` its unbiased CKA with its input. `distance[i, j]` is the angle between states i and j, as
    a share of a half turn (Gromov et al.). Cosines and angles are means over the tokens.
    """
    count = states.shape[1]
    cosines, angles = np.zeros((2, len(states), len(states)))
    for first in range(0, count, _TOKENS_AT_ONCE):
        part = states[:, first : first + _TOKENS_AT_ONCE].astype(np.float64)
        units = np.stack([unit_length(layer) for layer in part], axis=1)  # (tokens, layers, width)
        by_token = np.clip(units @ units.transpose(0, 2, 1), -1, 1)
        cosines += by_token.sum(axis=0) / count
        angles += np.arccos(by_token).sum(axis=0) / (np.pi * count)
    sampled = np.random.default_rng(0).permutation(count)[:_CKA_TOKENS]
    pairs = (states[layer : layer + 2, sampled] for layer in range(len(states) - 1))
    return {
        "influence": 1 - cosines.diagonal(1),
        "cka": np.array([rv_coefficients(pair)["unbiased"][0, 1] for pair in pairs]),
        "distance": angles,
    }


def rank_correlation(one: Floats, other: Floats) -> float:
    """Spearman's ρ; NaN for fewer than three pairs, or if either is constant."""
    table = pd.DataFrame({"one": one, "other": other})
    return float(table.corr("spearman", min_periods=3).to_numpy()[0, 1])
