"""Retrieval: how near the top of a search each query's relevant documents come."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..measures.effort import NEIGHBOURS
from ..measures.neighbours import highest, highest_products
from ..measures.projections import whitened_by
from ..measures.standardising import LinearMap
from .task import one_per_row
from .vectors import VectorTask, folds_of

DOCUMENTS_AT_ONCE = 4096
_DISCOUNTS = 1 / np.log2(np.arange(NEIGHBOURS) + 2)
_FEWEST_GROUPS = 20


class Retrieval(VectorTask):
    """A case is a query. Its output is (2, 10): the places and scores of the documents found.

    The `texts` are the queries, the relevant documents and a block of others. The `further`
    documents are searched a block at a time, by `with_more`. A place of -1 is no document.
    """

    metric, second_metric = "ndcg@10", "recall"

    def __init__(
        self, is_query: np.ndarray, links: pd.DataFrame, groups: Integers, seed: int
    ) -> None:
        """`links` has the places `first` and `second`, and a `score`. `groups` has one for each."""
        links = links.assign(group=groups).drop_duplicates(["first", "second"], keep="last")
        self._links, self._gains = links, links.set_index(["first", "second"])["score"]
        self.queries, self._size = np.flatnonzero(is_query), int((~is_query).sum())
        relevant = np.unique(links["second"])
        others = np.setdiff1d(np.flatnonzero(~is_query), relevant)
        self.further = others[(room := max(0, DOCUMENTS_AT_ONCE - len(relevant))) :]
        self._documents = np.union1d(relevant, others[:room])
        self.texts = np.concatenate([self.queries, self._documents])
        by_query = links.sort_values("score", ascending=False, kind="stable").groupby("first")
        self._ideal = (
            by_query["score"].agg(lambda own: own[:10] @ _DISCOUNTS[: len(own)]).to_numpy()
        )
        self._relevant, self._total = by_query.size().to_numpy(), by_query["score"].sum().to_numpy()
        # Queries on one document succeed or fail together. Copies of a query go with the first.
        best = by_query[["second", "group"]].first()
        by_document = best.groupby("group")["second"].transform("first").to_numpy()
        has_enough = len(set(by_document)) >= _FEWEST_GROUPS
        self.groups = by_document if has_enough else best["group"].to_numpy()
        self.fold = folds_of(self.groups, seed)

    def outputs(self, points: Any, cases: Integers) -> np.ndarray:
        nothing = np.full((len(cases), 2, NEIGHBOURS), [[-1], [-np.inf]])
        return self.with_more(nothing, points[cases], points[len(self.queries) :], self._documents)

    def with_more(self, found: Floats, queries: Any, documents: Any, places: Integers) -> Floats:
        """Search further documents too."""
        best, scores = highest_products(queries, documents)
        every = np.concatenate([found, np.stack([places[best], scores], axis=1)], axis=2)
        return np.take_along_axis(every, highest(every[:, 1])[:, None], axis=2)

    def all_outputs(self, every: Any) -> np.ndarray:
        found, further = super().all_outputs(every), self.further
        if not len(further):
            return found
        return self.with_more(found, every[self.queries], every[further], further)

    def _gains_of(self, outputs: np.ndarray) -> Floats:
        found = outputs[:, 0].astype(int).ravel()
        pairs = pd.MultiIndex.from_arrays([self.queries.repeat(NEIGHBOURS), found])
        return self._gains.reindex(pairs, fill_value=0).to_numpy().reshape(-1, NEIGHBOURS)

    def score(self, outputs: np.ndarray) -> Floats:
        """nDCG as trec_eval has it: a document's gain is its relevance."""
        return one_per_row(self._gains_of(outputs) @ _DISCOUNTS / self._ideal)

    def second_score(self, outputs: np.ndarray) -> Floats:
        """Recall."""
        return one_per_row((self._gains_of(outputs) > 0).sum(axis=1) / self._relevant)

    def _pairs_of(self, cases: Integers) -> Integers:
        """(links, 2): these queries' points, beside those of their documents."""
        links = self._links[self._links["first"].isin(self.queries[cases])]
        documents = len(self.queries) + self._documents.searchsorted(links["second"])
        return np.column_stack([self.queries.searchsorted(links["first"]), documents])

    def texts_of(self, cases: Integers) -> Integers:
        """These queries and every document, or a held-out query's answer would stand out."""
        return np.concatenate([cases, np.arange(len(self.queries), len(self.texts))])

    def projections(self, points: Floats, cases: Integers) -> list[LinearMap]:
        queries, documents = points[self._pairs_of(cases).T]
        return whitened_by(queries - documents, points[self.texts_of(cases)], self.shrinkages)

    def chance(self, outputs: np.ndarray, generator: np.random.Generator) -> Floats:
        """The exact mean for documents in a random order."""
        by_query = self._total / self._size * _DISCOUNTS[: self._size].sum() / self._ideal
        return by_query.mean(keepdims=True)
