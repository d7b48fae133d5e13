"""Scoring the chosen models and their baselines, on text that had no part in choosing them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import islice
from typing import Any, cast

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...inputs.items.item_set import ItemSet
from ...models.plan import Plan
from ...models.running.model import Model
from ...tasks.accuracy import Accuracy, label_names
from ...tasks.answers import Answers
from ...tasks.served import Outputs, ServedTask, UnlabelledTask
from ...tasks.similarity import Embedding, Reranking
from . import search
from .choosing import Size
from .result import as_perplexity
from .trials import Trials

EXAMPLES = 3
Variant = tuple[str, int]
"""What a model is, and how many layers it lacks; or "stock", and its place among those."""


def test_of(model: Model, rows: ItemSet, seed: int) -> ServedTask:
    if model.kind == "decoder":
        return Answers(cast(Any, rows.items), rows.groups)
    kinds = {"embedder": Embedding, "reranker": Reranking}
    return kinds[model.kind](rows, seed) if model.kind in kinds else Accuracy(model, rows)


def plans_of(depth: int, sizes: Sequence[Size]) -> dict[Variant, Plan]:
    plans = {("whole", 0): Plan.first(depth)}
    for count, size in enumerate(sizes, 1):
        plans["small", count] = size.plan
        plans["unrepaired", count] = Plan(size.plan.layers)
        plans["first layers", count] = Plan.first(depth - count)
    return plans


def require_comparable(model: Model, stock: Model) -> None:
    by_token = model.kind in ("token classifier", "masked")
    if by_token and model.tokenizer.get_vocab() != stock.tokenizer.get_vocab():
        raise stock.refusal("it has other tokens than the model that it would stand beside")
    if "classifier" in model.kind:
        _label_order(model, stock)


def _label_order(model: Model, stock: Model) -> list[int]:
    """Where a stock classifier has each of the model's labels. Unnamed ones go by their numbers."""
    ours, theirs = ([name.casefold() for name in label_names(one)] for one in (model, stock))
    if sorted(ours) == sorted(theirs):
        return [theirs.index(name) for name in ours]
    if len(ours) != len(theirs) or "label_0" not in (ours[0], theirs[0]):
        raise stock.refusal("it has other labels than the model that it would stand beside")
    return list(range(len(ours)))


def stock_outputs(task: ServedTask, model: Model, stock: Model) -> Outputs:
    found = task.outputs_of(stock)
    if "classifier" not in model.kind:
        return found
    order = _label_order(model, stock)
    return [own[..., order] for own in found]


def scores(task: ServedTask, values: Mapping[Variant, Floats], seed: int) -> pd.DataFrame:
    """The first of the values are the original model's. Each interval is paired with those."""
    compared = task.compare(list(values.values()), seed)
    gaps = [astuple(compared.difference(at, 0)) for at in range(len(values))]
    table = compared.scores[0] + pd.DataFrame(gaps, columns=["score", "low", "high"])
    table = table.map(as_perplexity) if task.metric == "perplexity" else table
    return pd.DataFrame(list(values), columns=["variant", "count"]).join(table)


def examples(trials: Trials[UnlabelledTask], sizes: Sequence[Size]) -> Iterator[dict[str, Any]]:
    """For each size, the texts on which its loss is furthest above the original model's."""
    task, whole = trials.task, trials.outputs(Plan.first(trials.model.depth))
    whole_losses = task.losses(whole)[:, 0]
    for count, size in enumerate(sizes, 1):
        small = trials.outputs(size.plan)
        losses, counts = task.losses(small).T
        rows = np.argsort((whole_losses - losses) / counts.clip(1), kind="stable").tolist()
        said = ((row, task.describe(whole, row), task.describe(small, row)) for row in rows)
        for row, by_whole, by_small in islice((one for one in said if one[1] != one[2]), EXAMPLES):
            excerpt = task.excerpts[row]
            text = "\n".join(filter(None, (excerpt.text, excerpt.second)))
            yield {"count": count, "text": text, "whole": by_whole, "small": by_small}


def rules_and_baselines(
    trials: Trials[UnlabelledTask],
    sizes: Sequence[Size],
    seed: int,
    report: Callable[[int, int], None],
) -> pd.DataFrame:
    """Each proposal's loss with no repair: its `increase`, and its `excess` over the chosen set."""
    depth, rows = trials.model.depth, []
    for count, size in enumerate(sizes, 1):
        report(count - 1, len(sizes))
        named = [
            *{**size.proposed, size.method: size.dropped}.items(),
            ("deepest", search.deepest(depth, count)),
            *(("random", layers) for layers in search.at_random(depth, count, seed)),
        ]
        sets = [(), size.dropped, *(layers for _, layers in named)]
        values = [trials.task.score(trials.outputs(Plan.first(depth, own))) for own in sets]
        compared = trials.task.compare(values, seed)
        for at, (method, layers) in enumerate(named, 2):
            gaps = (*astuple(compared.difference(at, 0)), *astuple(compared.difference(at, 1)))
            rows.append((count, method, list(layers), method == size.method, *gaps))
    columns = "count method layers chosen increase low high excess excess_low excess_high"
    return pd.DataFrame(rows, columns=columns.split())
