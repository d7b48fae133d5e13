"""The dendrogram of the layers, the mean vectors behind it, and the three trees compared."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..measures import groups
from ..measures.stack import Cut, LayerStack
from . import captions, grids, marks, palette
from .encodings import (
    DASHED,
    OWN_COLOUR,
    OWN_INK,
    between,
    group_colours,
    layer_axis,
    layer_table,
    tooltips,
)
from .figure import Figure

_WIDTH, _BOX_WIDTH, _HEIGHT, _ROW_HEIGHT = 560, 330, 390, 26
_HEIGHT_TITLES = {
    "adjacent": "Mean of 1 − unbiased CKA",
    "ward": "Ward distance",
    "average": "Mean cosine distance",
}
_BOX = {
    "high": "upper whisker",
    "q3": "upper quartile",
    "median": "median",
    "q1": "lower quartile",
    "low": "lower whisker",
}
_METHODS = {
    "adjacent": "adjacent layers, by average linkage on 1 − unbiased CKA",
    "ward": "the layers' mean vectors, by Ward's method on Euclidean distance",
    "average": "the layers' mean vectors, by average linkage on cosine distance",
}


def dendrogram(stack: LayerStack, cut: Cut, height: float) -> Figure:
    branches, nodes = _layout(stack, cut)
    count, top = len(stack.layers), float(branches["height"].iloc[-1]) * 1.1 or 1.0
    no_labels = alt.Axis(labels=False, grid=False, title="Layer", titlePadding=32)
    x = alt.X("x:Q", scale=between(-0.6, count - 0.4), axis=no_labels)
    y = alt.Y("y:Q", scale=between(0, top), title=_HEIGHT_TITLES[cut.linkage])
    lines = alt.Chart(branches).mark_rule(strokeWidth=2.5, strokeCap="square")
    cut_line = alt.Chart(pd.DataFrame({"y": [height]})).mark_rule(
        strokeDash=DASHED, strokeWidth=1.5
    )

    leaves = layer_table(cut).assign(x=[nodes[(n,)] for n in stack.layers], y=0.0)
    leaves["ink"] = leaves["colour"].map(palette.text_on)
    leaf = alt.Chart(leaves).encode(x, y, tooltips("layer:Q", "group:N"))
    diameter = f"min(24, width / {count} - 2)"
    numbers = leaf.mark_text(fontSize=alt.expr(f"0.55 * {diameter}"), fontWeight="bold")

    middles, found = leaves.groupby("group")["x"].mean(), stack.stability(cut)
    stability = pd.DataFrame({"group": cut.names, "stability": found or np.nan, "y": 0.0}).dropna()
    stability["x"] = stability["group"].map(middles)
    # Formatted here, since Vega rounds 62.5% up and the sentence above the chart rounds it down.
    stability["share"] = [f"{share:.0%}" for share in stability["stability"]]
    closest = min(np.diff(np.sort(middles)), default=count) / count
    shares = alt.Chart(stability).mark_text(
        dy=23, fontSize=alt.expr(f"min(12, {0.4 * closest} * width)")
    )
    layers = [
        lines.encode(
            x, y, alt.X2("x2:Q"), alt.Y2("y2:Q"), OWN_COLOUR, tooltips("layers:N", "height:Q")
        ),
        cut_line.encode(y, alt.Tooltip("y:Q", title="cut at")),
        marks.dots(leaf, alt.expr(f"pow({diameter}, 2)")).encode(OWN_COLOUR),
        numbers.encode(alt.Text("layer:Q"), OWN_INK),
        shares.encode(x, y, alt.Text("share:N"), tooltips("group:N")),
    ]
    subtitle = f"Under each group: how often it is found again when the {stack.unit} are resampled"
    of = "adjacent layers, by CKA" if cut.linkage == "adjacent" else "the layers' mean vectors"
    chart = marks.plot(layers, _WIDTH, _HEIGHT, f"Dendrogram of {of}", subtitle if found else "")
    caption = f"Dendrogram of {_METHODS[cut.linkage]}. The dashed line cuts it at {height:.3g}, "
    caption += f"into the groups {captions.listed(cut)}."
    if found:
        caption += f" Percentages: the share of resamples of the {stack.unit} that give the group."
    table = _table(branches, cut, found)
    return Figure(f"dendrogram-{cut.linkage}", "Dendrogram", chart, table, caption)


def tree_tables(stack: LayerStack, linkage: str, prefix: str = "") -> dict[str, pd.DataFrame]:
    """A tree's joins, and the groups of its suggested cut."""
    cut = stack.cut(linkage)
    branches, _ = _layout(stack, cut)
    whole = _table(branches, cut, stack.stability(cut))
    return {
        f"{prefix}dendrogram-{linkage}": whole[whole["layers"].isin(branches["layers"])],
        f"{prefix}groups-{linkage}": whole[whole["is_group"]].drop(columns="is_group"),
    }


def _table(branches: pd.DataFrame, cut: Cut, stability: Sequence[float] | None) -> pd.DataFrame:
    """A row for each join, then for each layer that is a group by itself."""
    heights = dict(zip(branches["layers"].tolist(), branches["height"].tolist(), strict=True))
    shares = dict(zip(cut.names, stability or [np.nan] * len(cut.names), strict=True))
    rows = [
        (name, heights.get(name, 0.0), name in shares, shares.get(name, np.nan))
        for name in heights | shares
    ]
    return pd.DataFrame(rows, columns=["layers", "height", "is_group", "stability"])


def _layout(stack: LayerStack, cut: Cut) -> tuple[pd.DataFrame, dict[tuple[int, ...], float]]:
    """The tree's straight lines, and each node's place along the leaves."""
    merges, colours, group_of = stack.dendrograms[cut.linkage], group_colours(cut), cut.name_of
    order = groups.leaf_order(merges)
    members: list[tuple[int, ...]] = [(layer,) for layer in stack.layers]
    xs, ys = [float(order.index(at)) for at in range(len(order))], [0.0] * len(order)

    def colour(layers: tuple[int, ...]) -> str:
        return colours[layers[0]] if len({group_of[n] for n in layers}) == 1 else palette.NEUTRAL

    lines = []
    for first, second, height, _ in merges.tolist():
        left, right = int(first), int(second)
        joined = tuple(sorted(members[left] + members[right]))
        about = (groups.name_layers(joined), height)
        lines.append((xs[left], height, xs[right], height, colour(joined), *about))
        lines += [(xs[n], ys[n], xs[n], height, colour(members[n]), *about) for n in (left, right)]
        members.append(joined)
        xs.append((xs[left] + xs[right]) / 2)
        ys.append(height)
    columns = ["x", "y", "x2", "y2", "colour", "layers", "height"]
    return pd.DataFrame(lines, columns=columns), dict(zip(members, xs, strict=True))


def box_plots(stack: LayerStack, cut: Cut) -> Figure:
    means = stack.dendrograms["means"].astype(float)
    q1, median, q3 = np.percentile(means, [25, 50, 75], axis=1)
    reach = 1.5 * (q3 - q1)
    inside = (means >= (q1 - reach)[:, None]) & (means <= (q3 + reach)[:, None])
    table = layer_table(cut).assign(
        low=np.where(inside, means, np.inf).min(axis=1),
        q1=q1,
        median=median,
        q3=q3,
        high=np.where(inside, means, -np.inf).max(axis=1),
        outliers=(~inside).sum(axis=1),
    )
    numbers = (alt.Tooltip(f"{name}:Q", title=title, format=".4f") for name, title in _BOX.items())
    tooltip = tooltips("layer:Q", "group:N", alt.Tooltip("outliers:Q", title="hidden"), *numbers)
    base = alt.Chart(table).encode(layer_axis(stack.layers), tooltip)
    size = min(26, 0.7 * _BOX_WIDTH / len(table))
    y = alt.Y("low:Q", title="Value in the mean vector", scale=alt.Scale(zero=False))
    medians = base.mark_tick(size=size, color="white", thickness=2, orient="horizontal", opacity=1)
    layers = [
        base.mark_rule(strokeWidth=1.5).encode(y, alt.Y2("high:Q"), OWN_COLOUR),
        base.mark_bar(size=size).encode(alt.Y("q1:Q"), alt.Y2("q3:Q"), OWN_COLOUR),
        medians.encode(alt.Y("median:Q")),
    ]
    subtitle = f"The {means.shape[1]:,} values of each; outliers hidden"
    chart = marks.plot(layers, _BOX_WIDTH, _HEIGHT, "The mean vectors", subtitle)
    caption = (
        f"The {means.shape[1]:,} values of each layer's mean vector. Boxes: quartiles and median. "
        "Whiskers reach up to 1.5 times the interquartile range, and values beyond them are "
        f"hidden. Colours: {captions.groups_of(cut)}."
    )
    return Figure("box-plots", "Box plots", chart, table.drop(columns="colour"), caption)


def trees_compared(stack: LayerStack, cut: Cut) -> Figure:
    """Cut every tree into as many groups as `cut` has."""
    tables, count = [], len(cut.groups)
    for linkage, name in groups.LINKAGES.items():
        own = stack.cut(linkage, count)
        agreement = groups.adjusted_rand(own.groups, cut.groups)
        table = layer_table(own).assign(tree=name, adjusted_rand=agreement)
        tables.append(table.assign(number=table["group"].map(own.names.index) + 1))
    table = pd.concat(tables, ignore_index=True)
    base = alt.Chart(table.assign(ink=table["colour"].map(palette.text_on))).encode(
        grids.numbered(alt.X, "layer", "Layer", stack.layers),
        alt.Y("tree:N", sort=list(groups.LINKAGES.values()), title="Tree"),
        tooltips(
            "tree:N",
            "layer:Q",
            "group:N",
            alt.Tooltip("adjusted_rand:Q", title="adjusted Rand index", format=".2f"),
        ),
    )
    numbers = base.mark_text(fontSize=alt.expr("min(11, bandwidth('x') - 2)"))
    layers = [
        base.mark_rect(stroke="white").encode(OWN_COLOUR),
        numbers.encode(alt.Text("number:Q"), OWN_INK),
    ]
    subtitle = f"Each layer's group, when each tree is cut into {count}"
    chart = marks.plot(layers, _WIDTH, 3 * _ROW_HEIGHT, "Do the three trees agree?", subtitle)
    indices = ", ".join(f"{own['adjusted_rand'][0]:.2f}" for own in tables)
    caption = (
        f"Each layer's group, by number and colour, when each of three trees is cut into {count}. "
        f"The adjusted Rand index with {captions.TREES[cut.linkage]} is, from the top: {indices}."
    )
    data = table[["tree", "layer", "group", "adjusted_rand"]]
    return Figure("trees-compared", "Trees compared", chart, data, caption)
