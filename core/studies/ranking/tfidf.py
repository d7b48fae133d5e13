"""The baseline that needs no model: neighbours by the words that two texts share."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from ...arrays import Integers
from ...inputs.text.tokens import is_punctuation, tokenise
from ...measures.labels import Labelling
from ...measures.neighbours import nearest


def _terms(text: str) -> list[str]:
    tokens = tokenise(text.casefold())
    return [token for token in tokens if not is_punctuation(token)] or [text]


def tfidf_neighbours(texts: Sequence[str], items: Labelling, seed: int) -> Integers:
    """Each text's nearest by the cosine of TF-IDF vectors, with the logarithm of each count."""
    points = TfidfVectorizer(analyzer=_terms, sublinear_tf=True).fit_transform(texts)
    order = np.random.default_rng(seed).permutation(len(texts))
    return nearest(points, items, np.arange(len(texts)), order)
