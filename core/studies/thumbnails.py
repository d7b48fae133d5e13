"""One small chart for each study, each a figure of its own screens at a smaller size."""

from dataclasses import replace

import altair as alt

from ..charts.figure import Figure
from ..charts.heatmaps import similarity_heatmap
from .attention import correlation_tables
from .attention.charts.frequency import correlation_by_window
from .attention.result import AttentionResult
from .depth.charts.costs import grid
from .depth.choosing import within_budget
from .depth.noise import Scores
from .depth.result import DepthResult
from .layers.result import LayersResult

_SIDE = 265


def of_layers(result: LayersResult) -> Figure:
    return similarity_heatmap(result, "unbiased", result.cut("ward"), _SIDE - 30)


def of_attention(result: AttentionResult) -> Figure:
    table = result.correlations(range(result.top), "pearson")
    figure = correlation_by_window(correlation_tables.long_table({result.title: table}), "pearson")
    title = alt.Title("Attention against counts", subtitle="Pearson r, beside its two controls")
    return replace(figure, chart=figure.chart.properties(width=_SIDE, height=_SIDE, title=title))


def of_depth(result: DepthResult, scores: Scores) -> Figure:
    """The first language pair, in the norm that has more cells."""
    cells = result.table[result.table["pair"] == next(iter(result.pairs))]
    cells = cells[cells["norm"] == cells["norm"].mode()[0]]
    designs = scores.designs.merge(cells[["pair", "norm"]].head(1))
    return grid(cells, designs, "bleu", within_budget(designs).head(1), _SIDE + 20)
