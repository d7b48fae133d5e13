"""How a word's clusters are spread over the values of one of the corpus's variables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...inputs.reading.files import natural_order
from ...measures.partitions import Difference, Partition
from .result import Clustering, SensesResult

ALL, OTHERS, NO_VALUE = "All uses", "(others)", "(none)"
_MOST_VALUES = 12


@dataclass(frozen=True)
class Spread:
    """`table` has the `uses` and `share` of each `cluster` in each `value`, and then in `ALL`.

    `difference` is against shuffled documents. It is None if there are too few to shuffle.
    """

    variable: str
    table: pd.DataFrame
    difference: Difference | None


def spread(result: SensesResult, found: Clustering, variable: str) -> Spread:
    sources = result.sources.iloc[found.rows]
    values = sources[variable].replace("", NO_VALUE).to_numpy()
    by_document = pd.crosstab([values, sources["document"].to_numpy()], found.clusters)
    partition = Partition(pd.factorize(by_document.index.get_level_values(0))[0])
    difference = partition.difference(by_document.to_numpy()) if partition.can_test else None

    counts = by_document.groupby(level=0).sum()
    commonest = sorted(counts.sum(axis=1).nlargest(_MOST_VALUES).index, key=natural_order)
    rows = [(value, counts.loc[value].to_numpy()) for value in commonest]
    if len(counts) > len(commonest):
        rows.append((OTHERS, counts.drop(index=commonest).to_numpy().sum(axis=0)))
    rows.append((ALL, counts.to_numpy().sum(axis=0)))
    table = pd.concat(
        pd.DataFrame(
            {"value": value, "cluster": found.numbers, "uses": own, "share": own / np.sum(own)}
        )
        for value, own in rows
    )
    return Spread(variable, table.reset_index(drop=True), difference)
