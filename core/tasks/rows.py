"""Making a task of an input's rows, and refusing rows that could not tell candidates apart."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..errors import LayerscopeError
from ..inputs.items.item_set import ItemSet
from ..inputs.items.labels import JOINER
from ..measures.labels import labelling
from ..measures.representations import Representations
from ..wording import counted
from .labels import Labels
from .pairs import Pairs
from .retrieval import Retrieval
from .vectors import VectorTask

MIN_ROWS = 10


def types_of(items: pd.DataFrame, unit: str) -> pd.Series:
    """Items with the same value are the same word, or the same text."""
    return items["context" if unit == "text" else "word"].str.casefold()


def without_copies(item_set: ItemSet) -> ItemSet:
    """Keep one labelled row of each group. Other tasks keep a group within one fold or resample."""
    if item_set.links or not item_set.items:
        return item_set
    return replace(item_set, items=tuple(item_set.one_of_each(item_set.items)))


def tables_of(item_set: ItemSet) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The items and the links."""
    return pd.DataFrame(map(vars, item_set.items)), pd.DataFrame(map(vars, item_set.links))


def linked_task(
    name: str, items: pd.DataFrame, links: pd.DataFrame, groups: Integers, seed: int
) -> Retrieval | Pairs:
    places = links.assign(first=links["first"] - 1, second=links["second"] - 1)
    if name == "pairs":
        return Pairs(places, groups, seed)
    return Retrieval((items["label"] == "query").to_numpy(), places, groups, seed)


def task_of(item_set: ItemSet, seed: int) -> VectorTask:
    items, links = tables_of(item_set)
    task: VectorTask | None = None
    if item_set.task == "labels":
        needs = (
            "There must be two labels or more, and a row is scored only if a different "
            f"{item_set.unit} has its label. Check which column is read as the label."
        )
        if len(items):
            types = types_of(items, item_set.unit)
            data = Representations([], items["label"], types=types, texts=items["context"])
            coded = labelling(data, JOINER)
            task = Labels(coded, seed) if coded else None
    else:
        needs = "The pairs' scores must differ."
        varied = len(links) and links["score"].nunique() > 1
        if item_set.task == "retrieval":
            needs = "Each query needs a relevant document, and there must be two documents or more."
            varied = len(links) and (items["label"] == "document").sum() > 1
        if varied:
            task = linked_task(item_set.task, items, links, item_set.link_groups, seed)
    count = len(np.unique(task.groups)) if task and task.groups is not None else 0
    if task is None or count < MIN_ROWS:
        first = "".join(f" Row {row.row}: {row.reason}" for row in item_set.skipped[:1])
        raise LayerscopeError(
            f"{item_set.name}: a task needs at least {MIN_ROWS} rows that can be scored, and it "
            f"has {count}. {needs} Near copies count as one row.{first}"
        )
    return task


def understood(items: pd.DataFrame, links: pd.DataFrame, task: str, unit: str) -> str:
    """Say which task this is, and how large."""
    if task == "retrieval":
        queries = int((items["label"] == "query").sum())
        return f"Retrieval: {queries:,} queries and {counted(len(items) - queries, 'document')}"
    if task == "pairs":
        low, high = links["score"].min(), links["score"].max()
        scores = (
            "a yes or a no" if links["score"].nunique() == 2 else f"scores from {low:g} to {high:g}"
        )
        return f"Pairs: {counted(len(links), 'pair')} of texts, with {scores}"
    labels = items["label"].str.split(JOINER, regex=False)
    rows = (
        counted(len(items), "whole text") if unit == "text" else f"{len(items):,} words in context"
    )
    several = ", several to a row" if (labels.map(len) > 1).any() else ""
    return f"Labelled rows: {rows}, with {counted(labels.explode().nunique(), 'label')}{several}"
