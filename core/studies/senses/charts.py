"""The charts of a word's uses: their map, their separation by layer, and their spread."""

from typing import Any

import altair as alt
import pandas as pd

from ...figures import maps, palette, small
from ...figures.chart import Chart, layered
from ...figures.encodings import layer_axis, legend_below, named_rows
from ...figures.figure import Figure, pick
from ...measures.uses import CLOUDS, COUNTS
from .agreement import BASELINES
from .result import Clustering, Names, SensesResult
from .spread import Spread

_WIDTH, _HEIGHT, _SIDE_WIDTH = 430, 330, 330
_REACH = 45


def _legend(found: Clustering, names: Names) -> dict[int, str]:
    named = found.names(names).items()
    return {n: f"{n}: {maps.shorten(name, 120)}" if name else f"Cluster {n}" for n, name in named}


def _colour(labels: dict[int, str]) -> alt.Color:
    legend = legend_below(columns=3, symbolOpacity=1)
    return alt.Color("legend:N", scale=palette.scale(list(labels.values())), legend=legend)


def uses_map(
    result: SensesResult,
    found: Clustering,
    names: Names,
    use: int | None,
    is_small: bool = False,
) -> Figure:
    """The small map has no sentences, since it is stored with the gallery."""
    table, labels = result.table(found, names), _legend(found, names)
    if is_small:
        table = table[["form", "cluster", "document"]]
    x, y = result.arrays["places"][found.layer - 1][:, table.index].astype(float)
    drawn = table[["cluster", "document"]].assign(
        x=x, y=y, use=table.index + 1, legend=table["cluster"].map(labels), line=table["form"]
    )
    if "context" in table:
        places = table[["context", "start", "end"]].to_numpy()
        drawn["line"] = [text[max(0, start - _REACH) : end + _REACH] for text, start, end in places]
    shares = result.arrays["explained"][result.words.index(found.word), found.layer - 1]
    titles = [f"Axis {at + 1} ({share:.0%} of variance)" for at, share in enumerate(shares)]
    size = (small.WIDTH, small.HEIGHT) if is_small else (_WIDTH, _HEIGHT)
    frame = maps.Frame.around(drawn[["x", "y"]].to_numpy(), *size)
    base = Chart(drawn).encode(**frame.position(*titles))
    colour = _colour(labels)
    shapes = palette.scale(list(labels.values()), palette.SHAPES)
    dots = base.mark_point(
        filled=True, size=20 if is_small else 55, opacity=0.8, cursor="pointer"
    ).encode(
        color=colour,
        shape=alt.Shape("legend:N", scale=shapes, legend=colour["legend"]),
        tooltip=["line:N", "cluster:O", "document:N"],
    )
    ring = base.transform_filter(alt.datum.use == (use or 0)).mark_point(
        size=200, stroke=palette.INK
    )
    title = f"Uses of “{maps.shorten(found.word, 150)}” in layer {found.layer}"
    chart = layered(frame.cross(), dots.add_params(pick("use")), ring)
    sized = chart.properties(
        width=frame.width, height=frame.height, title="" if is_small else title
    )
    caption = (
        f"{len(table):,} uses of “{found.word}”, on the first two principal components of their "
        f"vectors in layer {found.layer}. Colour and shape: {len(labels)} clusters by Ward's "
        f"method, with silhouette {found.silhouette:.2f}; single Gaussian clouds give up to "
        f"{found.clouds.max():.2f}."
    )
    placed = table.assign(**{"axis 1": x, "axis 2": y})
    return Figure("uses-map", "Map of the uses", sized, placed, caption)


def _with_layer(base: Any, score: alt.Y, layer: int) -> list[Any]:
    """A line through the layers, whose points can be clicked, with a ring on the chosen one."""
    line = base.mark_line(color=palette.ACCENT).encode(y=score)
    points = base.mark_point(
        filled=True, size=60, opacity=1, color=palette.ACCENT, cursor="pointer"
    )
    ring = base.transform_filter(alt.datum.layer == layer).mark_point(size=200, stroke=palette.INK)
    return [line, points.encode(y=score).add_params(pick("layer")), ring.encode(y=score)]


def separation(result: SensesResult, found: Clustering, is_suggested: bool) -> Figure:
    """Each layer's silhouette: at its own suggested number of clusters, or at the user's number."""
    at = result.words.index(found.word)
    scores, clouds = result.arrays["silhouettes"][at], result.arrays["clouds"][at]
    counts = result.arrays["suggested"][at] if is_suggested else [found.count] * len(scores)
    cuts = [COUNTS.index(count) for count in counts]
    table = pd.DataFrame(
        {
            "layer": result.layers,
            "clusters": [COUNTS[cut] for cut in cuts],
            "silhouette": scores[range(len(scores)), cuts],
            "cloud_low": clouds.min(axis=1),
            "cloud_high": clouds.max(axis=1),
        }
    )
    numbers = [alt.Tooltip(f"{name}:Q", format=".3f") for name in ("silhouette", "cloud_high")]
    x = alt.X("layer:Q", **layer_axis(result.layers, _SIDE_WIDTH))
    base = Chart(table).encode(x=x, tooltip=["layer:Q", "clusters:Q", *numbers])
    band = base.mark_area(color=palette.NEUTRAL, opacity=0.3).encode(
        y=alt.Y("cloud_low:Q", title="Silhouette"), y2="cloud_high:Q"
    )
    score = alt.Y("silhouette:Q", title="Silhouette").axis(tickCount=5)
    cut = "the suggested clusters" if is_suggested else f"{found.count} clusters"
    title = alt.Title("Separation by layer", subtitle=f"With {cut}. Grey: {CLOUDS} single clouds")
    chart = layered(band, *_with_layer(base, score, found.layer))
    sized = chart.properties(width=_SIDE_WIDTH, height=_HEIGHT, title=title)
    caption = (
        f"Silhouette of the uses of “{found.word}” in each layer, with {cut}. Grey: the range of "
        f"the best silhouette in {CLOUDS} Gaussian clouds with the same covariance. Ring: layer "
        f"{found.layer}."
    )
    return Figure("separation", "Separation by layer", sized, table, caption)


def spread(found: Clustering, own: Spread, names: Names) -> Figure:
    labels, table = _legend(found, names), own.table
    totals = (
        table.iloc[:: len(labels)]["value"],
        table["uses"].to_numpy().reshape(-1, len(labels)).sum(axis=1),
    )
    listed = [f"{maps.shorten(value, 130)} ({uses})" for value, uses in zip(*totals, strict=True)]
    rows, y = named_rows(listed, f"{maps.shorten(own.variable, 100)} (uses)", 200)
    drawn = table.assign(
        row=pd.Series(rows).repeat(len(labels)).to_numpy(), legend=table["cluster"].map(labels)
    )
    chart = (
        Chart(drawn)
        .mark_bar()
        .encode(
            x=alt.X("share:Q", title="Share of the uses")
            .axis(format=".0%", tickCount=5)
            .scale(domain=[0, 1]),
            y=y,
            color=_colour(labels),
            order="cluster:Q",
            tooltip=["value:N", "cluster:O", "uses:Q", alt.Tooltip("share:Q", format=".0%")],
        )
        .properties(
            width=_WIDTH,
            height=alt.Step(24),
            title=f"Clusters by {maps.shorten(own.variable, 200)}",
        )
    )
    named = table.assign(name=table["cluster"].map(found.names(names)))
    caption = (
        f"Each cluster's share of the sampled uses of “{found.word}” in layer {found.layer}, by "
        f"{own.variable}. The last bar, of all those uses, is the baseline."
    )
    return Figure("spread", "Spread of the clusters", chart, named, caption)


def against_tags(table: pd.DataFrame, layer: int) -> Figure:
    """`table` is from `agreement.by_layer`."""
    title, x = (
        "Adjusted Rand index",
        alt.X("layer:Q", **layer_axis(table["layer"].tolist(), _WIDTH)),
    )
    base = Chart(table).encode(x=x, tooltip=["layer:Q", alt.Tooltip("agreement:Q", format=".2f")])
    band = base.mark_area(color=palette.ACCENT, opacity=0.15).encode(
        y=alt.Y("low:Q", title=title), y2="high:Q"
    )
    long = table.rename(columns=BASELINES).melt("layer", list(BASELINES.values()), "baseline")
    dashes = alt.Scale(domain=list(BASELINES.values()), range=[[2, 3], [7, 4]])
    baselines = (
        Chart(long)
        .mark_line(color=palette.NEUTRAL)
        .encode(
            x=x,
            y="value:Q",
            strokeDash=alt.StrokeDash("baseline:N", scale=dashes, legend=legend_below()),
        )
    )
    chart = layered(band, baselines, *_with_layer(base, alt.Y("agreement:Q", title=title), layer))
    heading = alt.Title(
        "Clusters against tagged senses", subtitle="Mean over the nouns. Band: 95% interval"
    )
    sized = chart.properties(width=_WIDTH, height=240, title=heading)
    caption = (
        "Adjusted Rand index between the clusters and the tagged senses in each layer: the mean "
        "over the nouns, with its 95% interval. The baselines are shuffled tags (dotted) and a "
        "grouping by word form (dashed)."
    )
    return Figure("against-tags", "Clusters against tagged senses", sized, table, caption)
