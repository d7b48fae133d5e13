"""The stored clusters of some words' uses, read without the model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats, Integers
from ...errors import LayerscopeError
from ...hashing import digest
from ...inputs.corpora.sentences import contexts
from ...measures.uses import COUNTS
from ...tabular import beside, records
from ..corpus_result import CorpusResult
from ..result import Public
from .settings import SensesSettings

USES_FILE, SENTENCES_FILE, SOURCES_FILE = "uses.parquet", "sentences.parquet", "sources.parquet"
CLUSTERS_FILE, NEIGHBOURS_FILE = "clusters.npz", "neighbours.parquet"
Names = Mapping[str, str]
"""The user's names for clusters, by `Clustering.key`."""


class Facts(TypedDict):
    model: dict[str, Any]
    layer: int  # The one that is reported.
    depth: int
    frequencies: dict[str, int]  # Each word's uses in the whole corpus.


@dataclass(frozen=True, eq=False)
class Clustering:
    """One word's uses in one layer, cut into `count` clusters.

    `rows` are their places in the result. `clouds` has the best silhouette of each Gaussian cloud.
    """

    word: str
    layer: int
    count: int
    rows: Integers
    clusters: Integers
    typicality: Floats
    silhouette: float
    clouds: Floats

    @property
    def is_clear(self) -> bool:
        return bool(self.silhouette > self.clouds.max())

    @property
    def numbers(self) -> list[int]:
        return np.unique(self.clusters).tolist()

    def key(self, cluster: int) -> str:
        """A name belongs to a set of uses, so it stays in any cut that keeps them together."""
        return digest(self.rows[self.clusters == cluster].tolist())[:16]

    def names(self, given: Names) -> dict[int, str]:
        return {number: given.get(self.key(number), "") for number in self.numbers}


class SensesResult(CorpusResult[Facts]):
    """Also public: `uses`. Layers and clusters count from 1."""

    caches_states = True

    def to_json(self) -> dict[str, Any]:
        words = []
        for found in map(self.clustering, self.words):
            words.append(
                {
                    "word": found.word,
                    "layer": found.layer,
                    "frequency": self.facts["frequencies"][found.word],
                    "clusters": len(found.numbers),
                    "silhouette": found.silhouette,
                    "baseline": float(found.clouds.max()),
                    "clear": found.is_clear,
                    "uses": records(self._json_uses(found)),
                }
            )
        return {"id": self.id, "words": words, "notes": self.manifest["notes"]}

    def _json_uses(self, found: Clustering) -> pd.DataFrame:
        columns = ["context", "start", "end", "cluster", "document"]
        return self.table(found, {}).reindex(columns=columns)

    def uses(self, layer: int | None = None, clusters: int | None = None) -> pd.DataFrame:
        """Return every use with its cluster and source. By default, in the suggested cuts."""
        tables = [
            self.table(self.clustering(word, layer, clusters), self.names) for word in self.words
        ]
        return pd.concat(tables, ignore_index=True)

    @property
    def words(self) -> list[str]:
        return list(self.facts["frequencies"])

    @property
    def layers(self) -> list[int]:
        return list(range(1, self.facts["depth"] + 1))

    @property
    def names(self) -> Names:
        return self.manifest.get("labels", {})

    @cached_property
    def stored_uses(self) -> pd.DataFrame:
        return self.stored.table(USES_FILE)

    @cached_property
    def sources(self) -> pd.DataFrame:
        """Each use's `document`, and that document's variables."""
        return self.stored.table(SOURCES_FILE)

    @cached_property
    def arrays(self) -> Arrays:
        return self.stored.arrays(CLUSTERS_FILE)

    @cached_property
    def _neighbours(self) -> pd.DataFrame:
        return self.stored.table(NEIGHBOURS_FILE)

    def sentences(self) -> pd.DataFrame | None:
        """Each use's `context`, `start` and `end`. A gallery has none without its corpus."""
        return self._sentences if self.stored.has(SENTENCES_FILE) or self.corpus() else None

    @cached_property
    def _sentences(self) -> pd.DataFrame:
        if not self.stored.has(SENTENCES_FILE) and (corpus := self.corpus()):
            return contexts(corpus, self.stored_uses[["position", "last"]].to_numpy())
        return self.stored.table(SENTENCES_FILE)

    def suggested_count(self, word: str, layer: int) -> int:
        return int(self.arrays["suggested"][self.words.index(word), layer - 1])

    def clustering(
        self, word: str, layer: int | None = None, count: int | None = None
    ) -> Clustering:
        """By default, in the result's own layer, and cut into the suggested number."""
        layer = layer or self.facts["layer"]
        if layer not in self.layers or count not in (None, *COUNTS):
            raise LayerscopeError(
                f"Give a layer from 1 to {self.layers[-1]}, and from {COUNTS[0]} to {COUNTS[-1]} "
                "clusters."
            )
        count = count or self.suggested_count(word, layer)
        rows = np.flatnonzero(self.stored_uses["word"] == word)
        at, cut = self.words.index(word), (layer - 1, COUNTS.index(count))
        return Clustering(
            word,
            layer,
            count,
            rows,
            self.arrays["clusters"][cut][rows].astype(int),
            self.arrays["typicality"][cut][rows].astype(float),
            float(self.arrays["silhouettes"][at][cut]),
            self.arrays["clouds"][at, layer - 1],
        )

    def table(self, found: Clustering, names: Names) -> pd.DataFrame:
        """A row for each use, in the corpus's order, indexed by its place in the result."""
        own = self.stored_uses.iloc[found.rows]
        table = own[["word", "form"]].assign(
            layer=found.layer,
            cluster=found.clusters,
            name=pd.Series(found.clusters, own.index).map(found.names(names)),
            typicality=found.typicality.round(3),
            position=own["position"],
        )
        if self.settings.is_check:
            table["sense"] = own["label"]
        if (sentences := self.sentences()) is not None:
            table = table.join(sentences)
        whole = beside(table.reset_index(drop=True), self.sources.iloc[found.rows])
        return whole.set_axis(found.rows).sort_values("position")

    def neighbours(self, found: Clustering) -> pd.DataFrame:
        """Each cluster's characteristic neighbouring words, the most specific first."""
        table = self._neighbours
        is_own = (table["word"] == found.word) & (table["layer"] == found.layer)
        return table[is_own & (table["clusters"] == found.count)]

    def variables(self, word: str) -> list[str]:
        """Those that vary among a word's uses, the one with the fewest values first."""
        sizes = self.sources[(self.stored_uses["word"] == word).to_numpy()].nunique()
        return sizes[sizes > 1].sort_values(kind="stable").index.tolist()

    @cached_property
    def settings(self) -> SensesSettings:
        corpus, model = self.manifest["input"]["sources"], self.facts["model"]["name"]
        return SensesSettings(corpus, model=model, **self.manifest["settings"])

    def public(self, with_text: bool) -> Public:
        """A use's source is only its document's number, unless the corpus is public."""

        def mask(sources: pd.DataFrame) -> pd.DataFrame:
            return sources.assign(document=self.public_documents(sources["document"]))

        files = {
            USES_FILE: "word position last label form",
            SOURCES_FILE: "*" if self.has_public_input else "document",
            CLUSTERS_FILE: "clusters typicality silhouettes suggested clouds places explained",
            NEIGHBOURS_FILE: "word layer clusters cluster neighbour here overall specificity",
        }
        text = {SENTENCES_FILE: "context start end"} if with_text else {}
        return Public("model layer depth frequencies", files | text, {SOURCES_FILE: mask})
