"""The tasks of a ranking, taken by an embedder or a reranker just as its users run it."""

import numpy as np

from ..arrays import Floats
from ..inputs.items.item_set import ItemSet
from ..measures.effort import NEIGHBOURS
from ..models.tokenising.passages import Excerpt
from .lexical import bm25_outputs
from .retrieval import Retrieval
from .rows import task_of
from .served import Outputs, ServedTask


class _OfRanking(ServedTask):
    def __init__(self, rows: ItemSet, seed: int) -> None:
        self._task = task_of(rows, seed)
        self.metric, self.groups = self._task.metric, self._task.groups

    def aggregate(self, values: Floats, weights: Floats) -> Floats:
        return self._task.aggregate(values, weights)


class Embedding(_OfRanking):
    def __init__(self, rows: ItemSet, seed: int) -> None:
        super().__init__(rows, seed)
        self.is_search = rows.task == "retrieval"
        self.excerpts = [
            Excerpt(item.context, role=item.label if self.is_search else None)
            for item in rows.items
        ]

    def score(self, outputs: Outputs, index: Outputs = ()) -> Floats:
        """In a search, the documents' vectors are those of an `index`, if there is one."""
        points = np.array(outputs)
        if index:
            is_query = np.array([one.role == "query" for one in self.excerpts])
            points = np.where(is_query[:, None], points, np.array(index))
        return self._task.score(self._task.all_outputs(points))


class Reranking(_OfRanking):
    """A reranker scores each pair. In a search, it orders the ten documents that BM25 finds."""

    def __init__(self, rows: ItemSet, seed: int) -> None:
        super().__init__(rows, seed)
        texts = [item.context for item in rows.items]
        pairs = [(link.first - 1, link.second - 1) for link in rows.links]
        if isinstance(self._task, Retrieval):
            found = bm25_outputs(self._task, texts)[:, 0].astype(int)
            self._found = found[:, : len(texts) - len(self._task.queries)]
            pairs = [
                (q, d)
                for q, own in zip(self._task.queries.tolist(), self._found, strict=True)
                for d in own
            ]
        self.excerpts = [Excerpt(texts[first], second=texts[second]) for first, second in pairs]

    def score(self, outputs: Outputs) -> Floats:
        scores = np.concatenate(outputs)
        if not isinstance(self._task, Retrieval):
            return self._task.score(scores)
        order = np.argsort(-scores.reshape(self._found.shape), axis=1, kind="stable")
        ordered = np.full((len(order), 1, NEIGHBOURS), -1)
        ordered[:, 0, : order.shape[1]] = np.take_along_axis(self._found, order, axis=1)
        return self._task.score(ordered)
