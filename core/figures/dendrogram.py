"""The dendrogram of the layers with its cut, and box plots of the mean vectors behind it."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..measures import groups
from ..measures.stack import Cut, LayerStack
from . import captions, palette, widths
from .chart import Chart, layered
from .encodings import group_colours, layer_axis, layer_table, own_colour
from .figure import Figure

_WIDTH, _BOX_WIDTH, _HEIGHT = 560, 330, 390
_HEIGHT_TITLES = {
    "adjacent": "Mean of 1 − unbiased CKA",
    "ward": "Ward distance",
    "average": "Mean cosine distance",
}
_METHODS = {
    "adjacent": "adjacent layers, by average linkage on 1 − unbiased CKA",
    "ward": "the layers' mean vectors, by Ward's method on Euclidean distance",
    "average": "the layers' mean vectors, by average linkage on cosine distance",
}


def dendrogram(stack: LayerStack, cut: Cut, height: float) -> Figure:
    merges = stack.dendrograms[cut.linkage]
    branches, nodes = _layout(stack, cut)
    count, width = len(stack.layers), widths.fitted(_WIDTH)
    top = float(merges[-1, 2]) * 1.1 or 1.0
    x_scale = alt.Scale(domain=[-0.6, count - 0.4], nice=False, zero=False)
    no_labels = alt.Axis(labels=False, grid=False, title="Layer", titlePadding=32)
    x = alt.X("x:Q", scale=x_scale, axis=no_labels)
    y_scale = alt.Scale(domain=[0, top], nice=False)
    y = alt.Y("y:Q", scale=y_scale, title=_HEIGHT_TITLES[cut.linkage])
    lines = Chart(branches).mark_rule(strokeWidth=2.5, strokeCap="square")
    lines = lines.encode(
        x, y, x2="x2:Q", y2="y2:Q", color=own_colour(), tooltip=["layers:N", "height:Q"]
    )

    leaves = layer_table(cut).assign(x=[nodes[(n,)] for n in stack.layers], y=0.0)
    leaves["ink"] = leaves["colour"].map(palette.text_on)
    diameter = min(24, width / count - 2)
    leaf = Chart(leaves).encode(x, y, tooltip=["layer:Q", "group:N"])
    discs = leaf.mark_circle(size=diameter**2, opacity=1).encode(color=own_colour())
    numbers = leaf.mark_text(fontSize=diameter * 0.55, fontWeight="bold")

    middles, found = leaves.groupby("group")["x"].mean(), stack.stability(cut)
    stability = pd.DataFrame({"group": cut.names, "stability": found or np.nan, "y": 0.0}).dropna()
    closest = min(np.diff(np.sort(middles)), default=count)
    size = min(12, 0.4 * closest * width / count)
    stability["x"] = stability["group"].map(middles)
    # Formatted here, since Vega rounds 62.5% up and the sentence above the chart rounds it down.
    stability["share"] = [f"{share:.0%}" for share in stability["stability"]]
    shares = Chart(stability).mark_text(dy=23, fontSize=size)
    cut_line = Chart(pd.DataFrame({"y": [height]})).mark_rule(strokeDash=[5, 4], strokeWidth=1.5)
    chart = layered(
        lines,
        cut_line.encode(y, tooltip=alt.Tooltip("y:Q", title="cut at")),
        discs,
        numbers.encode(text="layer:Q", color=own_colour("ink")),
        shares.encode(x, y, text="share:N", tooltip="group:N"),
    )
    subtitle = f"Under each group: how often it is found again when the {stack.unit} are resampled"
    of = "adjacent layers, by CKA" if cut.linkage == "adjacent" else "the layers' mean vectors"
    title = alt.Title(f"Dendrogram of {of}", subtitle=widths.wrapped(subtitle) if found else "")
    table = _table(branches, cut, found)
    sized = chart.properties(width=width, height=_HEIGHT, title=title)
    caption = f"Dendrogram of {_METHODS[cut.linkage]}. The dashed line cuts it at {height:.3g}, "
    caption += f"into the groups {captions.listed(cut)}."
    if found:
        caption += f" Percentages: the share of resamples of the {stack.unit} that give the group."
    return Figure(f"dendrogram-{cut.linkage}", "Dendrogram", sized, table, caption)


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
    numbers = [alt.Tooltip(f"{n}:Q", format=".4f") for n in ("high", "q3", "median", "q1", "low")]
    base = Chart(table).encode(
        x=alt.X("layer:Q", **layer_axis(stack.layers, _BOX_WIDTH)),
        tooltip=["layer:Q", "group:N", *numbers, alt.Tooltip("outliers:Q", title="hidden")],
    )
    size = min(26, 0.7 * _BOX_WIDTH / len(table))
    y = alt.Y("low:Q", title="Value in the mean vector", scale=alt.Scale(zero=False))
    chart = layered(
        base.mark_rule(strokeWidth=1.5).encode(y, y2="high:Q", color=own_colour()),
        base.mark_bar(size=size).encode(y="q1:Q", y2="q3:Q", color=own_colour()),
        base.mark_tick(
            size=size, color="white", thickness=2, orient="horizontal", opacity=1
        ).encode(y="median:Q"),
    )
    subtitle = f"The {means.shape[1]:,} values of each; outliers hidden"
    title = alt.Title("The mean vectors", subtitle=subtitle)
    sized = chart.properties(width=_BOX_WIDTH, height=_HEIGHT, title=title)
    caption = (
        f"The {means.shape[1]:,} values of each layer's mean vector. Boxes: quartiles and median. "
        "Whiskers reach up to 1.5 times the interquartile range, and values beyond them are "
        f"hidden. Colours: {captions.groups_of(cut)}."
    )
    return Figure("box-plots", "Box plots", sized, table.drop(columns="colour"), caption)
