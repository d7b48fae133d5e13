"""What is exported of a comparison of models."""

from collections.abc import Iterator

import pandas as pd

from ..view import Section
from . import sentences
from .charts import best_matches, cross_heatmap
from .result import MEASURES, ComparisonResult


def sections(result: ComparisonResult) -> Iterator[Section]:
    """The first model against each of the others. The tables have every pair."""
    overview = [best_matches(result, 0, None, measure) for measure in MEASURES]
    yield Section("Best matches", sentences.summary(result), overview)
    for other in range(1, len(result.models)):
        figures = [cross_heatmap(result, 0, other, measure, None) for measure in MEASURES]
        yield Section(f"Against {result.names[other]}", [], figures)


def tables(result: ComparisonResult) -> dict[str, pd.DataFrame]:
    def pair(first: int, second: int) -> pd.DataFrame:
        names = {"first": result.models[first], "second": result.models[second]}
        cells = [result.layers(first), result.layers(second)]
        layers = pd.MultiIndex.from_product(cells, names=["first_layer", "second_layer"])
        values = {measure: result.block(first, second, measure).ravel() for measure in MEASURES}
        return pd.DataFrame(names | values, layers).reset_index()

    return {"pairs": pd.concat([pair(*one) for one in result.pairs], ignore_index=True)}
