"""The neighbouring words that tell one cluster of a word's uses from its other uses."""

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...inputs.corpora.corpus import Corpus
from ...inputs.text.tokens import is_punctuation
from ...measures.specificity import NOTABLE, specificity
from ...measures.uses import COUNTS

SPAN, MOST = 5, 8


def _presence(corpus: Corpus, hits: Integers) -> tuple[Integers, np.ndarray]:
    """The types that stand near at least two uses, and a (uses, types) mask of where they do."""
    document = corpus.document_at(hits[:, 0])[:, None]
    near = np.hstack([hits[:, :1] + np.arange(-SPAN, 0), hits[:, 1:] + np.arange(1, SPAN + 1)])
    inside = (near >= corpus.bounds[document]) & (near < corpus.bounds[document + 1])
    tokens = corpus.tokens.take(near, mode="clip")
    types, places = np.unique(tokens, return_inverse=True)
    present = np.zeros((len(hits), len(types)), bool)
    present[np.nonzero(inside)[0], places[inside]] = True
    is_word = np.array([not is_punctuation(corpus.types[number]) for number in types])
    kept = is_word & (present.sum(axis=0) > 1)
    return types[kept], present[:, kept]


def collocates(corpus: Corpus, hits: Integers, clusters: Integers) -> pd.DataFrame:
    """List the most specific neighbours of each of one word's (layers, counts, uses) `clusters`.

    `here` of the cluster's uses have the `neighbour`, and `overall` of all the word's uses.
    """
    types, present = _presence(corpus, hits)
    overall, rows = present.sum(axis=0), []
    for layer, by_count in enumerate(clusters, start=1):
        for count, own in zip(COUNTS, by_count, strict=True):
            members = own == np.arange(1, own.max() + 1)[:, None]
            here = members.astype(float) @ present
            scores = specificity(here, overall, members.sum(axis=1)[:, None], len(hits))
            for cluster, best in enumerate(np.argsort(-scores, axis=1, kind="stable")[:, :MOST]):
                rows += [
                    (
                        layer,
                        count,
                        cluster + 1,
                        corpus.types[types[at]],
                        int(here[cluster, at]),
                        overall[at],
                        score,
                    )
                    for at in best
                    if (score := scores[cluster, at]) >= NOTABLE
                ]
    numbers = dict.fromkeys(("layer", "clusters", "cluster", "here", "overall"), "int16")
    columns = ["layer", "clusters", "cluster", "neighbour", "here", "overall", "specificity"]
    return pd.DataFrame(rows, columns=columns).astype(
        numbers | {"neighbour": "str", "specificity": "float32"}
    )
