"""What a sweep's stored columns and values are called in tables and tooltips."""

import pandas as pd

HEADINGS = {
    "pair": "Languages",
    "encoder": "Encoder layers",
    "decoder": "Decoder layers",
    "norm": "Norm",
    "seed": "Seed",
    "status": "Status",
    "bleu": "Test BLEU",
    "chrf": "Test chrF",
    "dev_bleu": "Dev BLEU",
    "dev_chrf": "Dev chrF",
    "dev_loss": "Dev loss",
    "parameters": "Parameters",
    "training_seconds": "Seconds of training",
    "speed": "Tokens per second",
}
STATES = {"pending": "pending", "diverged": "diverged", "failed": "failed to train"}


def with_headings(cells: pd.DataFrame) -> pd.DataFrame:
    """Make some columns of `DepthResult.table` fit to be read."""
    return cells.replace({"status": STATES | {"done": "trained"}}).rename(columns=HEADINGS)
