"""Choosing the rows of a ranking, and refusing labels that could not tell candidates apart."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import pandas as pd

from ...errors import LayerscopeError
from ...inputs.items.item_set import Item, ItemSet
from ...measures.labels import Labelling, labelling
from ...measures.representations import Representations
from ...tasks.labels import NeighbourAgreement
from ..items.result import types_of
from .settings import DEFAULT_SAMPLE, MIN_ROWS, RankingSettings


def rows_to_rank(item_set: ItemSet, settings: RankingSettings) -> ItemSet:
    """Keep the labelled rows. Unless a sample was asked for, there is a limit to their number."""
    labelled = tuple(item for item in item_set.items if item.label)
    if not labelled:
        raise LayerscopeError(
            f"{item_set.name} has no labels, and a ranking needs them to score by. Add a column "
            'named "label", or choose one: --column label=HEADING'
        )
    kept = replace(item_set, items=labelled)
    if settings.sample is None:
        kept = kept.sampled(DEFAULT_SAMPLE, settings.seed)
    return kept


def without_copies(item_set: ItemSet) -> ItemSet:
    """Keep one row of each group, so that no search, fold, shuffle or resample meets a copy."""
    kept = replace(item_set, items=tuple(item_set.one_of_each(item_set.items)))
    code_labels(kept.items, kept)
    return kept


def as_table(items: Sequence[Item]) -> pd.DataFrame:
    return pd.DataFrame([asdict(item) for item in items])


def code_labels(items: Sequence[Item], item_set: ItemSet) -> Labelling:
    """Code the labels of some of a set's items, which must be enough to score."""
    coded = None
    if items:
        table = as_table(items)
        types = types_of(table, item_set.unit)
        coded = labelling(Representations([], table["label"], types=types, texts=table["context"]))
    count = len(NeighbourAgreement(coded).rows) if coded else 0
    if coded is None or count < MIN_ROWS:
        raise LayerscopeError(
            f"{item_set.name}: a ranking needs at least {MIN_ROWS} rows that can be scored, and it "
            f"has {count}. There must be two labels or more, and a row is scored only if a "
            f"different {item_set.unit} has its label. Near copies count as one row."
        )
    return coded
