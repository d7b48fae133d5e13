"""The base of a result that holds a table of items: words in context, whole texts, or tokens."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from ...inputs.catalogue.entries import Entry
from ...tabular import beside
from ..result import Facts, Public, Result
from .settings import ItemSettings

ITEMS_FILE, COLUMNS_FILE = "words.parquet", "columns.parquet"
DECODER_NOTE = "The model is a decoder"
SENSES_NOTE = (
    "The labels belong to single words, as senses do, so telling the words apart would already "
    "score well. Neighbours are therefore sought, and labels shuffled, within each word."
)
_PUBLIC_COLUMNS = (
    "row word start end label source split capital position length neighbours counted_as"
)


def is_counted(items: pd.DataFrame) -> np.ndarray:
    """Mark the items of a Layers result that stand for their groups of copies."""
    return (items["counted_as"] == items["row"]).to_numpy()


def scored_items(items: pd.DataFrame) -> pd.DataFrame:
    """Those of them that have a label."""
    return items[is_counted(items) & (items["label"] != "")]


def public_names(items: pd.DataFrame, unit: str) -> pd.Series:
    """What to call each item where its text may not go."""
    return "row " + items["row"].astype(str) if unit == "text" else items["word"]


class ItemResult(Result[Facts]):
    caches_states = True
    _fetched: pd.DataFrame | None = None

    @property
    @abstractmethod
    def settings(self) -> ItemSettings: ...

    @property
    def unit(self) -> str:
        return self.settings.unit

    @cached_property
    def words(self) -> pd.DataFrame:
        """The fields of each `Item`, and any traits. A gallery's copy may have no `context`."""
        return self.stored.table(ITEMS_FILE)

    @cached_property
    def labels(self) -> list[str]:
        return sorted(set(self.words["label"]) - {""})

    def short_names(self) -> pd.Series:
        """Each word or token, or each text's opening if that is at hand."""
        return (self.readable_words() if self.unit == "text" else self.words)["word"]

    def full_names(self) -> list[str]:
        """Each word or token, or each text in full."""
        is_whole = self.unit == "text" and "context" in self.words
        return self.words["context" if is_whole else "word"].tolist()

    def words_with_columns(self) -> pd.DataFrame:
        """Return `words` to export, with the other columns of the user's table."""
        items = self.words
        if self.unit == "text":
            items = items.drop(columns=["word", "start", "end"]).rename(columns={"context": "text"})
        if not self.stored.has(COLUMNS_FILE):
            return items
        cells = self.stored.table(COLUMNS_FILE)
        others = cells.pivot(index="row", columns="heading", values="value")
        others = others[list(cells["heading"].unique())].reindex(self.words["row"]).fillna("")
        return beside(items, others)

    @property
    def catalogue_entry(self) -> Entry | None:
        return self.settings.source.entry if self.manifest["input"]["in_catalogue"] else None

    def readable_words(self) -> pd.DataFrame:
        """Return `words`, with the text that a gallery left out if it has since been fetched."""
        if self._fetched is None and "context" not in self.words and self.catalogue_entry:
            item_set = self.settings.source.built()
            if item_set and item_set.fingerprint == self.manifest["input"]["hash"]:
                texts = pd.DataFrame(map(vars, item_set.items)).set_index("row")[
                    ["word", "context"]
                ]
                self._fetched = self.words.drop(columns="word").join(texts, on="row")
        return self.words if self._fetched is None else self._fetched

    def public_items(self, with_text: bool, facts: str, files: Mapping[str, str]) -> Public:
        """Add the items to what a study publishes. A set that ships keeps its text anyway."""
        ships = (entry := self.catalogue_entry) is not None and entry.ships
        has_text = with_text or ships

        def mask(items: pd.DataFrame) -> pd.DataFrame:
            return items.assign(
                word=items["word"] if has_text else public_names(items, self.unit),
                source=items["source"] if self.has_public_input else "",
            )

        columns = f"{_PUBLIC_COLUMNS} context" if has_text else _PUBLIC_COLUMNS
        return Public(facts, {ITEMS_FILE: columns, **files}, {ITEMS_FILE: mask})
