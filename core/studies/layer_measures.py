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
from ..measures.neighbours import neighbour_agreement
from ..measures.outliers import outliers
from ..measures.pca import projections
from ..measures.ranks import spearman
from ..measures.representations import Representations
from ..measures.similarity import rv_coefficients
from ..progress import Progress, silent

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


MEASURES: dict[str, Callable[[Representations, Options], Arrays]] = {
    "similarity": lambda data, _: similarity(data),
    "ranks": lambda data, _: {"ranks": data.ranks.astype(np.float32)},
    "dendrograms": lambda data, options: dendrograms(data.without_copies.vectors, options.seed),
    "projections": lambda data, options: projections(data.vectors, options.standardise),
    "clustering": lambda data, options: clustering_scores(data, options.seed, options.progress),
    "adjacent": lambda data, options: resampled_trees(data.without_copies.vectors, options.seed),
    "outliers": lambda data, _: outliers(data.vectors),
    "neighbours": lambda data, options: neighbour_agreement(data, options.seed, options.progress),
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
