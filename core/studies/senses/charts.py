"""The charts of a word's uses: their map, their separation by layer, and their spread."""

from typing import Any

import altair as alt
import pandas as pd

from ...figures import maps, marks, palette, small
from ...figures.encodings import (
    DASHED,
    DOTTED,
    between,
    dash_by,
    layer_axis,
    named_rows,
    point_styles,
    tooltips,
)
from ...figures.figure import Figure
from ...measures.uses import CLOUDS, COUNTS
from .agreement import BASELINES
from .result import Clustering, Names, SensesResult
from .spread import Spread

_WIDTH, _HEIGHT, _SIDE_WIDTH = 430, 330, 330
_REACH = 45


def _legend(found: Clustering, names: Names) -> dict[int, str]:
    named = found.names(names).items()
    return {n: f"{n}: {maps.shorten(name, 120)}" if name else f"Cluster {n}" for n, name in named}


def _styles(labels: dict[int, str]) -> list[Any]:
    return point_styles("legend", palette.label_colours(list(labels.values()), False), columns=3)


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
    size = (small.WIDTH, small.HEIGHT) if is_small else (_WIDTH, _HEIGHT)
    frame = maps.Frame.around(drawn[["x", "y"]].to_numpy(), *size)
    dots = frame.points(drawn, maps.axis_titles(shares, (0, 1)), 20 if is_small else 55)
    dots = dots.encode(*_styles(labels), tooltips("line:N", "cluster:O", "document:N"))
    layers = [marks.clickable(dots, "use"), marks.ring(maps.layer(drawn[drawn["use"] == use]))]
    title = f"Uses of “{maps.shorten(found.word, 150)}” in layer {found.layer}"
    chart = frame.plot(layers, "" if is_small else title)
    caption = (
        f"{len(table):,} uses of “{found.word}”, on the first two principal components of their "
        f"vectors in layer {found.layer}. Colour and shape: {len(labels)} clusters by Ward's "
        f"method, with silhouette {found.silhouette:.2f}; single Gaussian clouds give up to "
        f"{found.clouds.max():.2f}."
    )
    placed = table.assign(**{"axis 1": x, "axis 2": y})
    return Figure("uses-map", "Map of the uses", chart, placed, caption)


def _with_layer(base: Any, layer: int) -> list[Any]:
    """A line through the layers, whose points can be clicked, with a ring on the chosen one."""
    return [
        base.mark_line(color=palette.ACCENT),
        marks.clickable(marks.dots(base, 60, color=palette.ACCENT, cursor="pointer"), "layer"),
        marks.ring(base.transform_filter(alt.datum.layer == layer)),
    ]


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
    base = alt.Chart(table).encode(
        layer_axis(result.layers),
        alt.Y("silhouette:Q", title="Silhouette").axis(tickCount=5),
        tooltips(
            "layer:Q",
            "clusters:Q",
            alt.Tooltip("cloud_high:Q", title="random points", format=".3f"),
            silhouette=".3f",
        ),
    )
    band = marks.band(base, "cloud_low", "cloud_high", color=palette.NEUTRAL, opacity=0.3)
    cut = "the suggested clusters" if is_suggested else f"{found.count} clusters"
    titles = "Separation by layer", f"With {cut}. Grey: random points"
    chart = marks.plot([band, *_with_layer(base, found.layer)], _SIDE_WIDTH, _HEIGHT, *titles)
    caption = (
        f"Silhouette of the uses of “{found.word}” in each layer, with {cut}. Grey: the range of "
        f"the best silhouette in {CLOUDS} Gaussian clouds with the same covariance. Ring: layer "
        f"{found.layer}."
    )
    return Figure("separation", "Separation by layer", chart, table, caption)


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
    bars = alt.Chart(drawn).encode(
        alt.X("share:Q", title="Share of the uses", scale=between(0, 1)).axis(format=".0%"),
        y,
        _styles(labels)[0],
        alt.Order("cluster:Q"),
        tooltips(alt.Tooltip("value:N", title="in"), "cluster:O", "uses:Q", share=".0%"),
    )
    title = f"Clusters by {maps.shorten(own.variable, 200)}"
    chart = marks.plot([bars.mark_bar()], _SIDE_WIDTH, alt.Step(24), title)
    named = table.assign(name=table["cluster"].map(found.names(names)))
    caption = (
        f"Each cluster's share of the sampled uses of “{found.word}” in layer {found.layer}, by "
        f"{own.variable}. The last bar, of all those uses, is the baseline."
    )
    return Figure("spread", "Spread of the clusters", chart, named, caption)


def against_tags(table: pd.DataFrame, layer: int) -> Figure:
    """`table` is from `agreement.by_layer`."""
    x, y = layer_axis(table["layer"].tolist()), alt.Y("agreement:Q", title="Adjusted Rand index")
    base = alt.Chart(table).encode(x, y, tooltips("layer:Q", agreement=".2f"))
    dashes = dict(zip(BASELINES.values(), (DOTTED, DASHED), strict=True))
    long = table.rename(columns=BASELINES).melt("layer", list(dashes), "baseline")
    baselines = alt.Chart(long).encode(x, alt.Y("value:Q"), dash_by("baseline", dashes))
    layers = [
        marks.band(base, color=palette.ACCENT),
        baselines.mark_line(color=palette.NEUTRAL),
        *_with_layer(base, layer),
    ]
    titles = "Clusters against tagged senses", "Mean over the nouns. Band: 95% interval"
    chart = marks.plot(layers, _WIDTH, 240, *titles)
    caption = (
        "Adjusted Rand index between the clusters and the tagged senses in each layer: the mean "
        "over the nouns, with its 95% interval. The baselines are shuffled tags (dotted) and a "
        "grouping by word form (dashed)."
    )
    return Figure("against-tags", "Clusters against tagged senses", chart, table, caption)
