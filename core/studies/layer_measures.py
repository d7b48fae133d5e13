"""The one list of measures. Each turns representations into arrays, stored in one file.

Screens read this list, so measures import SciPy and scikit-learn only when they run.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Arrays
from ..measures.adjacent import resampled_trees
from ..measures.clustering import clustering_scores, residual_scores
from ..measures.dendrograms import dendrograms
from ..measures.effort import MAX_QUERIES
from ..measures.labels import labelling
from ..measures.neighbours import has_rival, nearest
from ..measures.outliers import outliers
from ..measures.pca import projections
from ..measures.ranks import spearman
from ..measures.representations import Representations
from ..measures.similarity import is_constant, rv_coefficients
from ..measures.standardising import Standardisation, unit_length
from ..progress import Progress, silent
from ..tasks.labels import NeighbourAgreement

# The arrays of the measures that several studies store and publish.
SIMILARITY_ARRAYS = "rv rv_chance linear linear_chance unbiased unbiased_chance spearman"
DENDROGRAM_ARRAYS = "means ward ward_resampled average average_resampled"
OUTLIER_ARRAYS = "items few_items top_items dimensions few_dimensions"


@dataclass(frozen=True)
class Options:
    seed: int = 0
    standardise: bool = True
    progress: Progress = silent


def similarity(data: Representations) -> Arrays:
    """Each of the `similarity.NAMES` between every two layers, with its chance level."""
    different = data.without_copies
    return rv_coefficients(different.vectors) | {"spearman": spearman(different.ranks)}


def neighbour_agreement(data: Representations, options: Options) -> Arrays:
    """Score every layer. There are no scores without usable labels, or if no vectors differ.

    By layer: `agreement`, its 95% interval from `low` to `high`, `chance` with the labels shuffled,
    and whether it is `tied` with the best. `best_by_chance` is what the best layer reaches in 2.5%
    of shuffles; if the real best is no higher, all are tied. By scored item: its position in
    `items`, its number of neighbours in `counts`, and in each layer its `hits`.
    """
    if (items := labelling(data)) is None:
        return {}
    generator = np.random.default_rng(options.seed)
    queries = np.sort(generator.permutation(np.flatnonzero(has_rival(items)))[:MAX_QUERIES])
    task, order = NeighbourAgreement(items, queries), generator.permutation(len(items.positions))
    if not len(task.rows) or all(is_constant(matrix[items.positions]) for matrix in data.vectors):
        return {}
    neighbours = []
    for done, matrix in enumerate(data.vectors):
        options.progress("Finding each layer's neighbours", done, len(data.vectors))
        labelled = matrix[items.positions]
        points = Standardisation.fitted_to(unit_length(labelled)).embed(labelled)
        neighbours.append(nearest(points, items, queries, order))
    values = task.score(np.array(neighbours))
    found, shuffled = (
        task.compare(values, options.seed),
        task.by_chance(np.array(neighbours), generator),
    )
    best_by_chance = np.percentile(shuffled.max(axis=1), 97.5)
    return {
        "agreement": found.scores,
        "low": found.bounds[0],
        "high": found.bounds[1],
        "chance": shuffled.mean(axis=0),
        "best_by_chance": np.array(best_by_chance),
        "tied": found.tied | (found.scores.max() <= best_by_chance),
        "items": items.positions[task.rows].astype(np.int32),
        "counts": task.counts.astype(np.uint8),
        "hits": np.rint(values[..., 0] * task.counts).astype(np.uint8),
    }


MEASURES: dict[str, Callable[[Representations, Options], Arrays]] = {
    "similarity": lambda data, _: similarity(data),
    "ranks": lambda data, _: {"ranks": data.ranks.astype(np.float32)},
    "dendrograms": lambda data, options: dendrograms(data.without_copies.vectors, options.seed),
    "projections": lambda data, options: projections(data.vectors, options.standardise),
    "clustering": lambda data, options: clustering_scores(data, options.seed, options.progress),
    "adjacent": lambda data, options: resampled_trees(data.without_copies.vectors, options.seed),
    "outliers": lambda data, _: outliers(data.vectors),
    "neighbours": neighbour_agreement,
    "residuals": lambda data, options: residual_scores(data, options.seed, options.progress),
}
"""A measure that does not apply, such as clustering without labels, returns no arrays."""


def measure(data: Representations, options: Options, *names: str) -> dict[str, Arrays]:
    """Compute the named measures, or all of them, and return their arrays by file name."""
    found = {}
    for name in names or MEASURES:
        options.progress(f"Measuring the layers: {name}", 0, 0)
        if arrays := MEASURES[name](data, options):
            found[f"{name}.npz"] = arrays
    return found
