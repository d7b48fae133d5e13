"""How well k-means on each layer recovers the labels, and what else its clusters follow."""

import warnings

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_mutual_info_score

from ..arrays import Arrays, Floats, Integers
from ..progress import Progress
from .dendrograms import resampling_weights
from .effort import can_score, effort_for
from .information import nmi, weighted_nmi
from .representations import Representations
from .similarity import is_constant

_SHUFFLES = 20


def _can_score(labels: Integers) -> bool:
    return can_score(len(labels), len(np.unique(labels)))


def cluster(matrix: Floats, count: int, seed: int) -> Integers:
    """Run k-means for each seed, keeping the best of several starts. Returns (seeds, items)."""
    effort = effort_for(len(matrix), count)
    runs = []
    for own_seed in range(seed, seed + effort.seeds):
        kmeans = KMeans(count, n_init=effort.starts, random_state=own_seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # Caused by duplicate rows.
            if effort.fitted_items == len(matrix):
                runs.append(kmeans.fit_predict(matrix))
            else:
                order = np.random.default_rng(own_seed).permutation(len(matrix))
                runs.append(kmeans.fit(matrix[order[: effort.fitted_items]]).predict(matrix))
    return np.array(runs)


def ami(labels: Integers, clusters: Integers) -> float:
    return float(adjusted_mutual_info_score(labels, clusters, average_method="geometric"))


def chance_nmi(labels: Integers, clusters: Integers, seed: int) -> Floats:
    """Each layer's mean NMI with shuffled labels; `clusters` is (layers, seeds, items)."""
    generator = np.random.default_rng(seed)
    shuffles = [nmi(generator.permutation(labels), clusters) for _ in range(_SHUFFLES)]
    return np.asarray(np.mean(shuffles, axis=(0, 2)))


def tied_with_best(labels: Integers, clusters: Integers, seed: int) -> np.ndarray:
    """Mark the layers that match or beat the best one in more than 2.5% of resamples.

    A resample draws the items, the same for every layer, and the k-means seeds.
    """
    weights = resampling_weights(len(labels), seed)
    scores = np.array([[weighted_nmi(labels, run, weights) for run in runs] for runs in clusters])
    drawn = resampling_weights(clusters.shape[1], seed + 1) / clusters.shape[1]
    resampled = np.einsum("lsr,rs->lr", scores, drawn)
    best = nmi(labels, clusters).mean(axis=1).argmax()
    return np.asarray((resampled >= resampled[best] - 1e-12).mean(axis=1) > 0.025)


def clustering_scores(data: Representations, seed: int, progress: Progress) -> Arrays:
    """Cluster the labelled items in every layer, and score the clusters.

    There are no scores without usable labels, or if the items' vectors are all identical.
    If the trait `split` marks items of several tokens, the others are also clustered by themselves.
    """
    if data.labels is None:
        return {}
    labels = pd.factorize(data.labels.replace("", None), sort=True)[0]
    labelled = labels >= 0
    if not _can_score(labels[labelled]):
        return {}
    if all(is_constant(matrix[labelled]) for matrix in data.vectors):
        return {}
    unsplit = labelled & ~np.asarray(data.traits.get("split", False))
    score_unsplit = _can_score(labels[unsplit]) and unsplit.sum() < labelled.sum()

    def run(matrix: Floats, rows: np.ndarray) -> Integers:
        return cluster(matrix[rows], len(np.unique(labels[rows])), seed)

    runs, unsplit_runs = [], []
    for done, matrix in enumerate(data.vectors):
        progress("Clustering each layer", done, len(data.vectors))
        runs.append(run(matrix, labelled))
        if score_unsplit:
            unsplit_runs.append(run(matrix, unsplit))
    clusters, known = np.array(runs, np.int32), labels[labelled]
    scores: Arrays = {
        "clusters": clusters,
        "nmi": nmi(known, clusters),
        "ami": np.array([[ami(known, one) for one in layer] for layer in clusters]),
        "chance": chance_nmi(known, clusters, seed),
        "tied": tied_with_best(known, clusters, seed),
    }
    if score_unsplit:
        scores["whole_words"] = nmi(labels[unsplit], np.array(unsplit_runs))
    for name, trait in data.traits.items():
        classes = pd.factorize(trait, sort=True)[0][labelled]
        scores[f"follows_{name}"] = nmi(classes, clusters)
        scores[f"topic_and_{name}"] = nmi(known, classes)
    return scores
