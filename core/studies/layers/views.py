"""What is exported of a Layers result."""

from collections.abc import Iterator

import pandas as pd

from ...charts import dendrogram, heatmaps
from ...measures import groups
from ..view import Section
from . import sentences
from .charts import multiples, projection, quality, ranks
from .result import MEASURES, LayersResult

_AXES, _TOP = (0, 1), 30


def sections(result: LayersResult) -> Iterator[Section]:
    cut, layer = result.cut("ward"), result.usual_layer
    yield Section(
        "Layer heatmaps",
        [sentences.similarity(result, measure) for measure in MEASURES],
        [heatmaps.similarity_heatmap(result, measure, cut) for measure in MEASURES],
    )
    for linkage, name in groups.LINKAGES.items():
        own = result.cut(linkage)
        height = groups.height_for(result.dendrograms[linkage], len(own.groups))
        figures = [dendrogram.dendrogram(result, own, height)]
        figures += [dendrogram.box_plots(result, own)] if own == cut else []
        yield Section(f"Groups of layers: {name}", [sentences.cut(result, own)], figures)
    shown = ranks.spaced_layers(result, None)
    row = int(result.words["row"][result.top_words(shown[0], 1)[0]])
    yield Section(
        "Word ranks",
        [sentences.ranks(result, shown, _TOP)],
        [ranks.top_words(result, shown, _TOP, cut, row), ranks.rank_path(result, row, cut)],
    )
    yield Section(
        "PCA",
        [sentences.projection(result, layer, _AXES), sentences.projections(result, _AXES)],
        [
            projection.word_map(result, layer, _AXES, cut, None),
            projection.correlation_circle(result, layer, _AXES),
            *(multiples.small_multiples(result, _AXES, cut, None, one) for one in (False, True)),
            projection.leading_dimensions(result, _AXES, cut),
        ],
    )
    if result.clustering:
        yield Section(
            "Clustering quality",
            [sentences.best_layer(result), *sentences.confounds(result), sentences.overlap(result)],
            [quality.nmi_by_layer(result, cut), quality.confounds(result)],
        )
    else:
        yield Section("Clustering quality", [sentences.why_unscored(result)])
    if skipped := result.stored.manifest["skipped"]:
        yield Section("Skipped rows", [], table=pd.DataFrame(skipped))


def tables(result: LayersResult) -> dict[str, pd.DataFrame]:
    """Beyond those of the figures."""
    by_layer = pd.DataFrame(result.ranks.T, columns=[f"layer {n}" for n in result.layers])
    found = {
        "words": result.words,
        "ranks": pd.concat([result.words[["row", "word", "label"]], by_layer], axis=1),
        "skipped": pd.DataFrame(result.stored.manifest["skipped"], columns=["row", "reason"]),
    }
    if result.has_vectors(layer := result.usual_layer):
        found[f"vectors-{layer}"] = result.word_vectors(layer).reset_index()
    return found
