"""Two models' translations of the test set, side by side."""

import pandas as pd

from .noise import bleu_from_counts
from .result import DepthResult


def side_by_side(result: DepthResult, one: pd.Series, other: pd.Series) -> pd.DataFrame | None:
    """List two models' translations, the sentences on which their BLEU differs most first.

    None if this copy lacks the translations.
    """
    columns = {
        "source": result.outputs(f"source {one['pair']}"),
        "reference": result.outputs(f"reference {one['pair']}"),
        "first": result.outputs(one["key"]),
        "second": result.outputs(other["key"]),
    }
    if not all(columns.values()):
        return None
    first, second = (bleu_from_counts(result.counts[cell["key"]]) for cell in (one, other))
    table = pd.DataFrame({"pair": range(1, len(first) + 1), **columns, "gap": first - second})
    return table.sort_values("gap", key=abs, ascending=False, kind="stable")
