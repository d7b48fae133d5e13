"""The baselines that need no model, and go by the words that two texts share."""

import sys
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer

from ..inputs.text.tokens import is_punctuation, tokenise
from ..measures.effort import NEIGHBOURS
from .retrieval import Retrieval
from .vectors import VectorTask


def _terms(text: str) -> list[str]:
    tokens = tokenise(text.casefold())
    return [token for token in tokens if not is_punctuation(token)] or [text]


def tfidf_vectors(texts: Sequence[str]) -> csr_array:
    vectoriser = TfidfVectorizer(analyzer=_terms, sublinear_tf=True, dtype=np.float32)
    return csr_array(vectoriser.fit_transform(texts))


def lexical_outputs(task: VectorTask, texts: Sequence[str]) -> dict[str, np.ndarray]:
    """By the cosine of TF-IDF vectors of log counts; for a search, by BM25 too."""
    tfidf = task.all_outputs(tfidf_vectors(texts))
    if not isinstance(task, Retrieval):
        return {"tfidf": tfidf}
    found = {"tfidf": tfidf, "bm25": bm25_outputs(task, texts)}
    for outputs in found.values():  # A document that shares no word is not found.
        outputs[:, 0][outputs[:, 1] <= 0] = -1
    return found


def bm25_outputs(task: Retrieval, texts: Sequence[str]) -> np.ndarray:
    import bm25s

    places, index = np.setdiff1d(np.arange(len(texts)), task.queries), bm25s.BM25()
    index.index([list(map(sys.intern, _terms(texts[at]))) for at in places], show_progress=False)
    count, queries = (
        min(NEIGHBOURS, len(places)),
        [_terms(texts[at]) for at in task.queries.tolist()],
    )
    best, scores = index.retrieve(queries, k=count, show_progress=False)
    return np.pad(
        np.stack([places[best], scores], axis=1), ((0, 0), (0, 0), (0, NEIGHBOURS - count))
    )
