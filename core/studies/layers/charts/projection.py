"""Principal components: the words, the correlation circle, and the top dimensions."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....arrays import Floats
from ....figures import captions, maps, palette, widths
from ....figures.chart import Chart, layered
from ....figures.encodings import layer_axis, layer_table, legend_below, own_colour
from ....figures.figure import Figure, pick
from ....measures.pca import top_dimensions
from ....measures.stack import Cut
from ...items.charts import LABEL_TOOLTIP, item_tooltip, label_channels, sample, word_table
from ...result import cached_per_result
from ..result import LayersResult

Axes = tuple[int, int]
_WIDTH, _HEIGHT = 520, 385
_MAX_POINTS = 4000
_STATUS = {"stays": palette.NEUTRAL, "enters": palette.CATEGORIES[5]}


def _points(result: LayersResult, part: str, layer: int, axes: Axes) -> Floats:
    return result.projections[part][result.layers.index(layer)][:, list(axes)].astype(float)


def _axis_titles(result: LayersResult, layer: int, axes: Axes) -> list[str]:
    explained = result.projections["explained"][result.layers.index(layer)]
    return [f"Axis {axis + 1} ({explained[axis]:.1%} of variance)" for axis in axes]


def scaling(result: LayersResult) -> str:
    return "standardised" if result.settings.standardise else "centred"


def _components(axes: Axes) -> str:
    return f"principal components {axes[0] + 1} and {axes[1] + 1}"


def word_points(result: LayersResult, layers: Sequence[int], axes: Axes) -> pd.DataFrame:
    """Every word in each layer in turn. The index is the word's position in `words`."""
    x, y = np.vstack([_points(result, "coordinates", layer, axes) for layer in layers]).T
    count = len(result.words)
    words = word_table(result).iloc[np.tile(np.arange(count), len(layers))]
    return words.assign(layer=np.repeat(layers, count), x=x, y=y)


def with_axis_names(table: pd.DataFrame, axes: Axes) -> pd.DataFrame:
    return table.rename(columns={"x": f"axis_{axes[0] + 1}", "y": f"axis_{axes[1] + 1}"})


def word_map(
    result: LayersResult, layer: int, axes: Axes, cut: Cut, followed: int | None
) -> Figure:
    table = word_points(result, [layer], axes)
    frame = maps.Frame.around(table[["x", "y"]].to_numpy(), widths.fitted(_WIDTH), _HEIGHT)
    chosen = table[table["row"] == followed]
    drawn = table.iloc[sample(len(table), _MAX_POINTS)]
    named = pd.concat([chosen, _spread_out(drawn[drawn["row"] != followed], frame)])
    texts = [maps.shorten(word, 110) for word in named["word"]]
    placed = frame.place(named[["x", "y"]].to_numpy(), texts, 45)
    placed[["row", "word", "label"]] = named[["row", "word", "label"]].to_numpy()[placed["at"]]
    position = frame.position(*_axis_titles(result, layer, axes))
    exact = [alt.Tooltip(f"{n}:Q", title=f"axis {a + 1}") for n, a in zip("xy", axes, strict=True)]
    points = Chart(drawn).mark_point(filled=True, size=42, opacity=0.65, cursor="pointer")
    points = points.encode(
        **position,
        **label_channels(result),
        tooltip=[item_tooltip(result), LABEL_TOOLTIP, "row:Q", *exact],
    )
    ring = Chart(chosen).mark_point(size=170, stroke=palette.INK, strokeWidth=2, opacity=1)
    # Only a mark with a tooltip takes clicks.
    names = Chart(placed.astype({"row": int})).encode(
        x="x:Q", y="y:Q", text="text:N", tooltip=[item_tooltip(result), LABEL_TOOLTIP, "row:Q"]
    )
    chart = layered(
        frame.cross(),
        points.add_params(pick("row")),
        ring.encode(**position),
        *maps.with_halo(names, fontSize=maps.LABEL_SIZE, baseline="middle", cursor="pointer"),
    )
    unit = result.unit.capitalize()
    sampled = f" (a random {len(drawn):,} of {len(table):,})" if len(drawn) < len(table) else ""
    title = f"{unit}s in layer {layer}, of group {{{cut.name_of[layer]}}}{sampled}"
    sized = chart.properties(width=frame.width, height=_HEIGHT, title=title)
    ringed = "".join(f" Ring: “{word}”." for word in chosen["word"])
    caption = (
        f"{unit}s{sampled} on {_components(axes)} of layer {layer}'s {scaling(result)} vectors, "
        "with equal scales. Colour and shape: the label. The outermost in each part of the map "
        f"are named.{ringed}"
    )
    return Figure(f"pca-words-{layer}", f"{unit} map", sized, with_axis_names(table, axes), caption)


def _spread_out(words: pd.DataFrame, frame: maps.Frame) -> pd.DataFrame:
    """Choose words to name: the outermost in each patch of the map, the outer patches first."""
    patches = (words[["x", "y"]] // (frame.unit * np.array([80, 48]))).add_prefix("patch_")
    ranked = words.join(patches).assign(distance=np.hypot(words["x"], words["y"]))
    return ranked.sort_values("distance", ascending=False).drop_duplicates(list(patches.columns))


def dimension_points(result: LayersResult, layer: int, axes: Axes) -> pd.DataFrame:
    at, correlations = result.layers.index(layer), result.projections["correlations"]
    top = top_dimensions(correlations[at], axes)
    before = top_dimensions(correlations[max(at - 1, 0)], axes)
    x, y = _points(result, "correlations", layer, axes)[top].T
    status = ["stays" if dimension in before else "enters" for dimension in top]
    columns = {"dimension": top, "x": x, "y": y, "cos2": x**2 + y**2, "status": status}
    return pd.DataFrame({"layer": layer, **columns})


def _unit_circle() -> Any:
    angles = np.linspace(0, 2 * np.pi, 97)
    ring = pd.DataFrame({"x": np.cos(angles), "y": np.sin(angles), "angle": angles})
    line = Chart(ring).mark_line(color=palette.INK, opacity=0.35, strokeWidth=1)
    return line.encode(x="x:Q", y="y:Q", order="angle:Q")


def status_colour(shown: bool) -> alt.Color:
    names = "datum.label == 'enters' ? 'new in the top 20' : 'already in the top 20'"
    legend = legend_below(labelExpr=names)
    scale = palette.scale(list(_STATUS), list(_STATUS.values()))
    return alt.Color("status:N", scale=scale, legend=legend if shown else None)


def correlation_circle(result: LayersResult, layer: int, axes: Axes) -> Figure:
    table = dimension_points(result, layer, axes)
    frame = maps.Frame((0, 0), 2.2 / _HEIGHT, _HEIGHT, _HEIGHT)
    base = Chart(table).encode(
        **frame.position(*(f"Correlation with axis {axis + 1}" for axis in axes)),
        color=status_colour(layer != result.layers[0]),
        tooltip=["dimension:Q", "x:Q", "y:Q", "cos2:Q", "status:N"],
    )
    tips = table[["x", "y"]].to_numpy()
    placed = frame.place(tips, table["dimension"].astype(str).tolist(), len(table), reach=60)
    placed[["to_x", "to_y"]] = tips[placed["at"]]
    chart = layered(
        frame.cross(),
        _unit_circle(),
        base.mark_rule(opacity=0.55).encode(x2=alt.X2Datum(0), y2=alt.Y2Datum(0)),
        base.mark_circle(size=28, opacity=1),
        Chart(placed).mark_rule(opacity=0.2).encode(x="x:Q", y="y:Q", x2="to_x:Q", y2="to_y:Q"),
        maps.label_marks(placed),
    )
    title = f"The {len(table)} dimensions best shown on these axes"
    sized = chart.properties(width=_HEIGHT, height=_HEIGHT, title=title)
    caption = (
        f"Correlation circle of layer {layer}: the correlations with {_components(axes)} of the "
        f"{len(table)} dimensions that they show best (highest cos²). Orange: not among those of "
        "the previous layer."
    )
    return Figure(
        f"pca-circle-{layer}", "Correlation circle", sized, with_axis_names(table, axes), caption
    )


@cached_per_result
def top_dimensions_by_layer(result: LayersResult, axes: Axes, cut: Cut) -> Figure:
    """For each layer, which dimensions are in its top 20."""
    table = pd.concat([dimension_points(result, layer, axes) for layer in result.layers])
    table = table.merge(layer_table(cut))
    spans = table.groupby("dimension")["layer"].agg(["min", "max"]).sort_values(["min", "max"])
    width, height = widths.fitted(900), 13 * len(result.layers)
    down = layer_axis(result.layers, height * 2, reverse=True)
    names = alt.Axis(labels=len(spans) <= width / 10, labelFontSize=9, labelOverlap=False)
    chart = (
        Chart(table.assign(top=table["layer"] - 0.42, bottom=table["layer"] + 0.42))
        .mark_rect()
        .encode(
            x=alt.X(
                "dimension:N",
                sort=spans.index.tolist(),
                title="Dimension, in order of first appearance",
                axis=names,
            ),
            y=alt.Y("top:Q", **down),
            y2="bottom:Q",
            color=own_colour(),
            tooltip=["dimension:Q", "layer:Q", "cos2:Q", "status:N"],
        )
        .properties(width=width, height=height, title="The top 20 dimensions of every layer")
    )
    data = table[["layer", "dimension", "cos2", "status"]]
    caption = (
        f"The dimensions that {_components(axes)} show best (highest cos²), up to 20 in each "
        f"layer, in order of first appearance. Colours: {captions.groups_of(cut)}."
    )
    return Figure("pca-top-dimensions", "Top dimensions by layer", chart, data, caption)
