"""How well k-means on each layer recovers the topics, and what else its clusters follow."""

import warnings
from collections.abc import Mapping

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_mutual_info_score

from ..arrays import Arrays, Floats, Integers
from ..progress import Progress
from .dendrograms import resampling_weights
from .information import nmi, weighted_nmi

SEEDS = 10
STARTS = 10
_SHUFFLES = 20


def can_score(topics: Integers) -> bool:
    """One class, or a class for every word, would give the same score whatever the vectors."""
    return 1 < len(np.unique(topics)) < len(topics)


def cluster(table: Floats, count: int, seed: int) -> Integers:
    """(seeds, words): for each seed, the best of several starts."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # Repeated rows; the score shows it.
        fits = (KMeans(count, n_init=STARTS, random_state=seed + n) for n in range(SEEDS))
        return np.array([fit.fit_predict(table) for fit in fits])


def ami(topics: Integers, clusters: Integers) -> float:
    return float(adjusted_mutual_info_score(topics, clusters, average_method="geometric"))


def chance_nmi(topics: Integers, clusters: Integers, seed: int) -> Floats:
    """Each layer's mean NMI with shuffled topics; `clusters` is (layers, seeds, words)."""
    generator = np.random.default_rng(seed)
    shuffles = [nmi(generator.permutation(topics), clusters) for _ in range(_SHUFFLES)]
    return np.asarray(np.mean(shuffles, axis=(0, 2)))


def tied_with_best(topics: Integers, clusters: Integers, seed: int) -> np.ndarray:
    """The layers that match or beat the best one in more than 2.5% of resamples.

    A resample draws the words, the same for every layer, and the k-means seeds.
    """
    weights = resampling_weights(len(topics), seed)
    scores = np.array([[weighted_nmi(topics, run, weights) for run in runs] for runs in clusters])
    drawn = resampling_weights(clusters.shape[1], seed + 1) / clusters.shape[1]
    resampled = np.einsum("lsr,rs->lr", scores, drawn)
    best = nmi(topics, clusters).mean(axis=1).argmax()
    return np.asarray((resampled >= resampled[best] - 1e-12).mean(axis=1) > 0.025)


def clustering_scores(
    vectors: Floats, topics: Integers, traits: Mapping[str, Integers], seed: int, progress: Progress
) -> Arrays:
    """`topics` is -1 for a word without one; `traits` must include `split`."""
    scored = topics >= 0
    whole = scored & (traits["split"] == 0)
    control = can_score(topics[whole]) and whole.sum() < scored.sum()

    def run(table: Floats, rows: np.ndarray) -> Integers:
        return cluster(table[rows], len(np.unique(topics[rows])), seed)

    runs, whole_runs = [], []
    for done, table in enumerate(vectors):
        progress("Clustering the words", done, len(vectors))
        runs.append(run(table, scored))
        if control:
            whole_runs.append(run(table, whole))
    clusters, known = np.array(runs, np.int32), topics[scored]
    scores: Arrays = {
        "clusters": clusters,
        "nmi": nmi(known, clusters),
        "ami": np.array([[ami(known, one) for one in layer] for layer in clusters]),
        "chance": chance_nmi(known, clusters, seed),
        "tied": tied_with_best(known, clusters, seed),
    }
    if control:
        scores["whole_words"] = nmi(topics[whole], np.array(whole_runs))
    for name, trait in traits.items():
        scores[f"follows_{name}"] = nmi(trait[scored], clusters)
        scores[f"topic_and_{name}"] = nmi(known, trait[scored])
    return scores
