"""How far the clusters agree with the senses that people tagged, by the adjusted Rand index."""

import numpy as np
import pandas as pd

from ...measures.comparison import compare
from ...measures.groups import adjusted_rand_of_labels
from ..result import cached_per_result
from .result import SensesResult

BASELINES = {"shuffled": "Shuffled tags", "form": "Grouped by word form"}
_SHUFFLES = 20


@cached_per_result
def by_word(result: SensesResult) -> pd.DataFrame:
    """A row for each word and layer: the suggested cut's `agreement`, and the `BASELINES`'."""
    generator, rows = np.random.default_rng(0), []
    for word in result.words:
        uses = result.stored_uses[result.stored_uses["word"] == word]
        senses, forms = (pd.factorize(own)[0] for own in (uses["label"], uses["form"].str.lower()))
        shuffles = [generator.permutation(senses) for _ in range(_SHUFFLES)]
        for found in (result.clustering(word, layer) for layer in result.layers):
            rows.append(
                {
                    "word": word,
                    "layer": found.layer,
                    "agreement": adjusted_rand_of_labels(found.clusters, senses),
                    "shuffled": np.mean(
                        [adjusted_rand_of_labels(found.clusters, s) for s in shuffles]
                    ),
                    "form": adjusted_rand_of_labels(forms, senses),
                    "clear": found.is_clear,
                }
            )
    return pd.DataFrame(rows)


def by_layer(result: SensesResult) -> pd.DataFrame:
    """The means over the words, with a 95% interval of the agreement from `low` to `high`."""
    table = by_word(result)
    low, high = compare(
        table.pivot(index="layer", columns="word", values="agreement").to_numpy()
    ).bounds
    return (
        table.drop(columns="word").groupby("layer").mean().assign(low=low, high=high).reset_index()
    )
