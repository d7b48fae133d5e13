"""The views of a comparison of models, for its screen and its export."""

from collections.abc import Iterator

import pandas as pd

from ..view import View, combine
from . import sentences
from .charts import best_matches, cross_heatmap, layer_by_layer
from .result import MEASURES, ComparisonResult


def two_models(result: ComparisonResult, first: int, second: int, measure: str, layer: int) -> View:
    """Two of one architecture lead with where they part, and list the rows that moved most."""
    title = f"{result.names[first]} against {result.names[second]}"
    match = sentences.match(result, first, second, measure, layer)
    heatmap = cross_heatmap(result, first, second, measure, layer)
    warnings = sentences.dominance(result, first, second)
    if result.changes(first, second).empty:
        figures = [heatmap, best_matches(result, first, second, measure)]
        notes = sentences.ends(result, first, second, measure)
        return View(title, [match], figures, warnings=warnings, notes=notes)
    moved = result.moved(first, second)
    names = {
        "before": f"nearest in {result.names[first]}",
        "after": f"nearest in {result.names[second]}",
    }
    return View(
        title,
        [sentences.parting(result, first, second)],
        [layer_by_layer(result, first, second), heatmap],
        warnings=warnings,
        notes=[match],
        table=moved.assign(moved=moved["moved"].map("{:.2f}".format)).rename(columns=names)
        if len(moved)
        else None,
    )


def report(result: ComparisonResult) -> Iterator[View]:
    """The first model against each of the others. The tables have every pair."""
    layer = result.middle_layer(0)
    for other in range(1, len(result.models)):
        yield combine([two_models(result, 0, other, measure, layer) for measure in MEASURES])


def tables(result: ComparisonResult) -> dict[str, pd.DataFrame]:
    def pair(first: int, second: int) -> pd.DataFrame:
        names = {"first": result.models[first], "second": result.models[second]}
        cells = [result.layers(first), result.layers(second)]
        layers = pd.MultiIndex.from_product(cells, names=["first_layer", "second_layer"])
        values = {measure: result.block(first, second, measure).ravel() for measure in MEASURES}
        return pd.DataFrame(names | values, layers).reset_index()

    return {"pairs": pd.concat([pair(*one) for one in result.pairs], ignore_index=True)}
