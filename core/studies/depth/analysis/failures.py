"""Telling which models finished their training without having learned to translate."""

import numpy as np
import pandas as pd

MIN_GAIN = 0.1
"""A model has failed to train if the right source sentence saves it fewer nats per token."""
_FAR_WORSE_SHARE, _FAR_WORSE_POINTS = 2 / 3, 5.0


def ignores_source(dev_loss: pd.Series, mismatched_loss: pd.Series) -> pd.Series:
    return mismatched_loss - dev_loss < MIN_GAIN


def is_far_worse(cells: pd.DataFrame, dev_scores: pd.Series) -> np.ndarray:
    """Mark each model that is far worse on dev than one that is no deeper on either side.

    It could have done what that one does, so the cause is its training and not its shape. Far worse
    is under two thirds of the other's score, and over 5 points below it.
    """
    pair, encoder, decoder = (cells[name].to_numpy() for name in ("pair", "encoder", "decoder"))
    scores = dev_scores.to_numpy(float)
    no_deeper = (
        (pair == pair[:, None]) & (encoder <= encoder[:, None]) & (decoder <= decoder[:, None])
    )
    best = np.where(no_deeper, np.nan_to_num(scores), 0).max(axis=1)
    return (scores < _FAR_WORSE_SHARE * best) & (scores < best - _FAR_WORSE_POINTS)
