"""How well k-means on each layer recovers the labels, and what else its clusters follow."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from ..arrays import Arrays, Floats, Integers
from ..progress import Progress
from .comparison import Comparison
from .effort import can_score, effort_for
from .information import nmi, weighted_nmi
from .labels import Labelling, labelling
from .representations import Representations
from .resampling import resampling_weights
from .similarity import is_constant
from .standardising import regress_out, standardised
from .threads import one_blas_thread

_SHUFFLES = 20


def _can_score(labels: Integers) -> bool:
    return can_score(len(labels), len(np.unique(labels)))


@contextmanager
def fitting_kmeans() -> Iterator[None]:
    """Limit BLAS to one thread, and silence k-means's warning about duplicate rows.

    A fit takes turns between BLAS's threads and OpenMP's. The idle ones keep spinning on the same
    cores, which made it three times as slow on two cores.
    """
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(), one_blas_thread():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


def cluster(matrix: Floats, count: int, seed: int) -> Integers:
    """Run k-means for each seed, keeping the best of several starts. Returns (seeds, items)."""
    from sklearn.cluster import KMeans

    effort = effort_for(len(matrix), count)
    runs = []
    with fitting_kmeans():
        for own_seed in range(seed, seed + effort.seeds):
            kmeans = KMeans(count, n_init=effort.starts, random_state=own_seed)
            if effort.fitted_items == len(matrix):
                runs.append(kmeans.fit_predict(matrix))
            else:
                order = np.random.default_rng(own_seed).permutation(len(matrix))
                runs.append(kmeans.fit(matrix[order[: effort.fitted_items]]).predict(matrix))
    return np.array(runs)


def ami(labels: Integers, clusters: Integers) -> float:
    from sklearn.metrics import adjusted_mutual_info_score

    return float(adjusted_mutual_info_score(labels, clusters, average_method="geometric"))


def chance_nmi(items: Labelling, clusters: Integers, seed: int) -> Floats:
    """Each layer's mean NMI with shuffled labels; `clusters` is (layers, seeds, items)."""
    generator = np.random.default_rng(seed)
    shuffles = [nmi(items.shuffled(generator), clusters) for _ in range(_SHUFFLES)]
    return np.asarray(np.mean(shuffles, axis=(0, 2)))


def tied_with_best(labels: Integers, clusters: Integers, seed: int) -> np.ndarray:
    """Mark the layers that match or beat the best one in more than 2.5% of resamples.

    A resample draws the items, the same for every layer, and the k-means seeds.
    """
    weights = resampling_weights(len(labels), seed)
    scores = np.array([[weighted_nmi(labels, run, weights) for run in runs] for runs in clusters])
    drawn = resampling_weights(clusters.shape[1], seed + 1) / clusters.shape[1]
    resampled = np.einsum("lsr,rs->lr", scores, drawn)
    return Comparison(nmi(labels, clusters).mean(axis=1), resampled).tied


def _scorable(data: Representations) -> Labelling | None:
    """There are no scores without usable labels, or if the items' vectors are all identical."""
    if (items := labelling(data)) is None or not _can_score(items.labels):
        return None
    return None if all(is_constant(matrix[items.positions]) for matrix in data.vectors) else items


def clustering_scores(data: Representations, seed: int, progress: Progress) -> Arrays:
    """Cluster the labelled items' raw vectors in every layer, and score the clusters.

    If the trait `split` marks items of several tokens, the others are also clustered by themselves.
    """
    if (items := _scorable(data)) is None:
        return {}
    labels = items.labels
    is_split = np.broadcast_to(data.traits.get("split", False), len(data.vectors[0]))
    unsplit = ~is_split[items.positions]
    score_unsplit = _can_score(labels[unsplit]) and not unsplit.all()
    runs, unsplit_runs = [], []
    for done, matrix in enumerate(data.vectors):
        progress("Clustering each layer", done, len(data.vectors))
        labelled = matrix[items.positions]
        runs.append(cluster(labelled, len(np.unique(labels)), seed))
        if score_unsplit:
            unsplit_runs.append(cluster(labelled[unsplit], len(np.unique(labels[unsplit])), seed))
    clusters = np.array(runs, np.int32)
    found, chance = nmi(labels, clusters), chance_nmi(items, clusters, seed)
    if items.are_senses:  # The usual adjustment assumes that any item could have any label.
        adjusted = (found - chance[:, None]) / np.maximum(1 - chance[:, None], 1e-9)
    else:
        adjusted = np.array([[ami(labels, one) for one in layer] for layer in clusters])
    scores: Arrays = {
        "clusters": clusters,
        "nmi": found,
        "ami": adjusted,
        "chance": chance,
        "tied": tied_with_best(labels, clusters, seed),
    }
    if score_unsplit:
        scores["whole_words"] = nmi(labels[unsplit], np.array(unsplit_runs))
    for name, trait in data.traits.items():
        classes = pd.factorize(trait, sort=True)[0][items.positions]
        scores[f"follows_{name}"] = nmi(classes, clusters)
        scores[f"label_and_{name}"] = nmi(labels, classes)
    return scores


def residual_scores(data: Representations, seed: int, progress: Progress) -> Arrays:
    """`nmi` and `chance` again, on standardised vectors with the nuisances regressed out."""
    if (items := _scorable(data)) is None:
        return {}
    nuisances = [marks.to_numpy()[items.positions] for marks in data.nuisances]
    runs = []
    for done, matrix in enumerate(data.vectors):
        progress("Clustering again, on standardised vectors", done, len(data.vectors))
        residuals = regress_out(standardised(matrix[items.positions]), nuisances)
        runs.append(cluster(residuals.astype(np.float32), len(np.unique(items.labels)), seed))
    clusters = np.array(runs, np.int32)
    return {"nmi": nmi(items.labels, clusters), "chance": chance_nmi(items, clusters, seed)}
