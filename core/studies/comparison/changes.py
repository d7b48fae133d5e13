"""For two models of one architecture: the token that a head reads, and the rows that move most."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...inputs.items.item_set import Item
from ...measures.movement import movement
from ...measures.similarity import rv_coefficients
from ...models.loading import kinds, networks
from ...models.vectors.item_vectors import Extraction
from ...progress import silent
from ...store.stored import Parts
from .settings import ComparisonSettings

_LISTED = 10


def _shown(item: Item, unit: str) -> str:
    if unit == "text":
        return item.context
    text, start, end = item.context, item.start, item.end
    return f"{text[:start]}[{text[start:end]}]{text[end:]}"


def changes(
    extractions: Sequence[Extraction],
    vectors: Sequence[Sequence[Floats]],
    items: Sequence[Item],
    settings: ComparisonSettings,
) -> Parts:
    """`vectors` has each model's layers, from 1, for the `items`. Empty if no two are related."""
    configs = [networks.build_skeleton(one.checkpoint).config for one in extractions]
    shapes = [
        (one.model_type, len(own), own[0].shape) for one, own in zip(configs, vectors, strict=True)
    ]
    rows, layers, moved = {item.row for item in items}, [], []

    def pooled(model: int, pooling: str) -> Floats:
        found = extractions[model].run(pooling, settings.device, silent)
        return found.vectors[pooling][1:, [item.row in rows for item in found.items]]

    for first, second in combinations(range(len(shapes)), 2):
        is_untrained = any(extractions[at].checkpoint.is_untrained for at in (first, second))
        if shapes[first] != shapes[second] or is_untrained:
            continue
        pair, both = {"first": first, "second": second}, [vectors[first], vectors[second]]
        heads = {kinds.kind_of(configs[at], False) for at in (first, second)}
        token, agreement = "", np.full(len(both[0]), np.nan)
        if settings.unit == "text" and heads & {"classifier", "reranker"}:
            token = "last" if kinds.is_causal(configs[first]) else "first"
            both = [list(pooled(at, token)) for at in (first, second)]
            agreement[:] = [
                rv_coefficients(own)["unbiased"][0, 1] for own in zip(*both, strict=True)
            ]
        numbers = range(1, len(agreement) + 1)
        layers.append(pd.DataFrame(pair | {"layer": numbers, "token": token, "cka": agreement}))
        found = movement(both[0][-1], both[1][-1])
        for at in np.argsort(-found["moved"], kind="stable")[:_LISTED]:
            places = {"text": at, "before": found["before"][at], "after": found["after"][at]}
            texts = {name: _shown(items[place], settings.unit) for name, place in places.items()}
            moved.append(pair | {"row": items[at].row, "moved": found["moved"][at]} | texts)
    if not layers:
        return {}
    return {"related.parquet": pd.concat(layers), "moved.parquet": pd.DataFrame(moved)}
