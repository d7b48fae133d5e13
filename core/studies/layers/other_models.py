"""Several models' clustering scores, side by side."""

from collections.abc import Sequence

import pandas as pd

from ...measures.information import nmi
from ...store.results import StoredResult
from .result import LayersResult


def is_comparable(result: LayersResult, other: StoredResult) -> bool:
    """Whether `other` is another result with clustering scores, on the same words."""
    same_words = other.manifest["input"].get("hash") == result.manifest["input"]["hash"]
    return same_words and other.id != result.id and other.has("clustering.npz")


def nmi_on_common_rows(results: Sequence[LayersResult]) -> pd.DataFrame:
    """Score each result and layer on the words that none of the models skipped."""
    labelled = [result.words[result.words["label"] != ""] for result in results]
    common = set.intersection(*(set(words["row"]) for words in labelled))
    if not common:
        return pd.DataFrame()
    tables = []
    for result, words in zip(results, labelled, strict=True):
        kept = words["row"].isin(common).to_numpy()
        labels = pd.factorize(words["label"][kept])[0]
        scores = result.clustering["nmi"]
        if not kept.all():
            scores = nmi(labels, result.clustering["clusters"][..., kept])
        table = {
            "result": result.id,
            "layer": result.layers,
            "depth": [layer / result.layers[-1] for layer in result.layers],
            "nmi": scores.mean(axis=1),
            "lowest": scores.min(axis=1),
            "highest": scores.max(axis=1),
            "chance": result.clustering["chance"],
            "words": len(common),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)
