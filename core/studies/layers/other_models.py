"""Several models' scores on the same words, side by side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...measures.information import nmi
from ...store.stored import StoredResult
from ..items.result import scored_items
from .result import LayersResult

SCORES = {"neighbours": "Neighbour agreement", "nmi": "k-means NMI"}
_FILES = {"neighbours": "neighbours.npz", "nmi": "clustering.npz"}


def has_score(stored: StoredResult, score: str) -> bool:
    return stored.has(_FILES[score])


def is_comparable(result: LayersResult, other: StoredResult, score: str) -> bool:
    """Whether `other` is another result with this score, on the same words."""
    same_words = other.manifest["input"].get("hash") == result.manifest["input"]["hash"]
    return same_words and other.id != result.id and has_score(other, score)


def _scored_words(result: LayersResult, score: str) -> pd.DataFrame:
    words = result.words
    return scored_items(words) if score == "nmi" else words.iloc[result.neighbours["items"]]


def _nmi(result: LayersResult, kept: np.ndarray) -> dict[str, Floats]:
    scores = result.clustering["nmi"]
    if not kept.all():
        labels = pd.factorize(_scored_words(result, "nmi")["label"][kept])[0]
        scores = nmi(labels, result.clustering["clusters"][..., kept])
    return {
        "nmi": scores.mean(axis=1),
        "lowest": scores.min(axis=1),
        "highest": scores.max(axis=1),
        "chance": result.clustering["chance"],
    }


def _neighbours(result: LayersResult, kept: np.ndarray) -> dict[str, Floats]:
    """The interval keeps the width that it has on all of this model's words."""
    scores = result.neighbours
    agreement = (scores["hits"] / scores["counts"])[:, kept].mean(axis=1)
    return {
        "neighbours": agreement,
        "lowest": agreement + scores["low"] - scores["agreement"],
        "highest": agreement + scores["high"] - scores["agreement"],
        "chance": scores["chance"],
    }


def on_common_rows(results: Sequence[LayersResult], score: str) -> pd.DataFrame:
    """Score each result and layer on the words that none of the models skipped."""
    rows = [_scored_words(result, score)["row"] for result in results]
    if not (common := set.intersection(*map(set, rows))):
        return pd.DataFrame()
    tables = []
    for result, own in zip(results, rows, strict=True):
        kept = own.isin(common).to_numpy()
        table = {
            "result": result.id,
            "layer": result.layers,
            "depth": [layer / result.layers[-1] for layer in result.layers],
            **(_nmi(result, kept) if score == "nmi" else _neighbours(result, kept)),
            "words": len(common),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def best_rows(table: pd.DataFrame, score: str) -> pd.DataFrame:
    """Of an `on_common_rows` table, the row of each result's best layer."""
    return table.loc[table.groupby("result", sort=False)[score].idxmax()]
