"""The notes stored with a Layers result: what a reader should know before trusting its scores."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from ...arrays import Arrays
from ...figures import captions
from ...measures.effort import MAX_LABELS, MAX_QUERIES, SEEDS, STARTS, can_score, effort_for
from ..items.result import SENSES_NOTE, public_names, scored_items


def on_measures(
    files: Mapping[str, Arrays],
    facts: Mapping[str, Any],
    layers: list[int],
    items: pd.DataFrame,
    unit: str,
) -> Iterator[str]:
    """`files` and `facts` are those that the result stores."""
    if outliers := files.get("outliers.npz"):
        yield from captions.dominated_by_items(outliers, layers, public_names(items, unit).tolist())
        yield from captions.dominated_by_dimensions(outliers, layers)
    if facts["labels_are_senses"]:
        yield SENSES_NOTE
    if scores := files.get("neighbours.npz"):
        if scores["agreement"].max() <= scores["best_by_chance"]:
            yield "No layer's neighbour agreement is above chance, so all the layers count as tied."
        scored, labelled = len(scores["items"]), len(scored_items(items))
        if labelled > MAX_QUERIES:
            yield f"Neighbour agreement is scored on a sample of up to {MAX_QUERIES:,} {unit}s."
        elif scored < labelled:
            yield (
                f"Neighbour agreement is scored on {scored:,} of the {labelled:,} labelled "
                f"{unit}s. The others have no possible neighbour with their label, or none with "
                "another."
            )


def on_clustering(labels: pd.Series, unit: str) -> Iterator[str]:
    items, classes = len(labels), labels.nunique()
    size = f"With {items:,} labelled {unit}s and {classes:,} labels"
    if MAX_LABELS < classes < items:
        yield f"{size}, clustering would take too long. It needs {MAX_LABELS:,} labels or fewer."
    elif can_score(items, classes):
        effort = effort_for(items, classes)
        if effort.is_cut_short:
            yield (
                f"{size}, k-means is cut short to bound its time: {effort.seeds} × {effort.starts} "
                f"fits (seeds × starts), in place of {SEEDS} × {STARTS}. So the scores are "
                "noisier, and may be a little lower."
            )
        if effort.fitted_items < items:
            fitted = f"{effort.fitted_items:,} random {unit}s"
            yield f"k-means is fitted to {fitted}, then applied to all."
