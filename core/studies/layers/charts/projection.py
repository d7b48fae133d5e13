"""Principal components: the words and the correlation circle, of one layer or of every one."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....arrays import Floats
from ....figures import captions, grids, maps, marks, palette
from ....figures.encodings import OWN_COLOUR, between, colour_by, layer_table, tooltips
from ....figures.figure import Figure
from ....measures.pca import top_dimensions
from ....measures.stack import Cut
from ...items.charts import item_tooltips, label_styles, sample, word_table
from ...result import cached_per_result
from ..result import LayersResult

Axes = tuple[int, int]
_WIDTH, _HEIGHT = 520, 385
_MAX_POINTS, _MAX_NAMES = 4000, 45
_PANEL = 160
_MAX_PANEL_POINTS = 8500  # In all panels. Drawing more would strain the hosted copy's memory.
_COS2 = alt.Tooltip("cos2:Q", title="cos²")
_STATUS = {"stays": palette.NEUTRAL, "enters": palette.CATEGORIES[5]}


def _points(result: LayersResult, part: str, layer: int, axes: Axes) -> Floats:
    return result.projections[part][result.layers.index(layer)][:, list(axes)].astype(float)


def _scaling(result: LayersResult) -> str:
    return "standardised" if result.settings.standardise else "centred"


def _components(axes: Axes) -> str:
    return f"principal components {axes[0] + 1} and {axes[1] + 1}"


def _word_points(result: LayersResult, layers: Sequence[int], axes: Axes) -> pd.DataFrame:
    """Every word in each layer in turn. The index is the word's position in `words`."""
    x, y = np.vstack([_points(result, "coordinates", layer, axes) for layer in layers]).T
    count = len(result.words)
    words = word_table(result).iloc[np.tile(np.arange(count), len(layers))]
    return words.assign(layer=np.repeat(layers, count), x=x, y=y)


def _with_axis_names(table: pd.DataFrame, axes: Axes) -> pd.DataFrame:
    return table.rename(columns={"x": f"axis_{axes[0] + 1}", "y": f"axis_{axes[1] + 1}"})


def word_map(
    result: LayersResult, layer: int, axes: Axes, cut: Cut, followed: int | None
) -> Figure:
    table = _word_points(result, [layer], axes)
    frame = maps.Frame.around(table[["x", "y"]].to_numpy(), _WIDTH, _HEIGHT)
    chosen, drawn = table[table["row"] == followed], table.iloc[sample(len(table), _MAX_POINTS)]
    named = pd.concat([chosen, _spread_out(drawn[drawn["row"] != followed], frame)])
    texts = [maps.shorten(word, 110) for word in named["word"]]
    zoom = maps.zoom_needed(named[["x", "y"]].to_numpy() / frame.unit, texts)
    named = named.assign(text=texts, zoom=zoom, followed=named["row"] == followed)
    explained = result.projections["explained"][result.layers.index(layer)]
    points = frame.points(drawn, maps.axis_titles(explained, axes), 42)
    exact = [alt.Tooltip(f"{n}:Q", title=f"axis {a + 1}") for n, a in zip("xy", axes, strict=True)]
    layers = [
        marks.clickable(points.encode(*label_styles(result), item_tooltips(result, *exact)), "row"),
        marks.ring(maps.layer(chosen)),
        *frame.names(named[zoom <= 1].head(_MAX_NAMES), item_tooltips(result)),
    ]
    unit = result.unit.capitalize()
    sampled = f" (a random {len(drawn):,} of {len(table):,})" if len(drawn) < len(table) else ""
    title = f"{unit}s in layer {layer}, of group {{{cut.name_of[layer]}}}{sampled}"
    ringed = "".join(f" Ring: “{word}”." for word in chosen["word"])
    caption = (
        f"{unit}s{sampled} on {_components(axes)} of layer {layer}'s {_scaling(result)} vectors, "
        "with equal scales. Colour and shape: the label. The outermost in each part of the map "
        f"are named.{ringed}"
    )
    data = _with_axis_names(table, axes)
    return Figure(f"pca-words-{layer}", f"{unit} map", frame.plot(layers, title), data, caption)


def _spread_out(words: pd.DataFrame, frame: maps.Frame) -> pd.DataFrame:
    """Choose words to name: the outermost in each patch of the map, the outer patches first."""
    patches = (words[["x", "y"]] // (frame.unit * np.array([80, 48]))).add_prefix("patch_")
    ranked = words.join(patches).assign(distance=np.hypot(words["x"], words["y"]))
    return ranked.sort_values("distance", ascending=False).drop_duplicates(list(patches.columns))


def _dimension_points(result: LayersResult, layer: int, axes: Axes) -> pd.DataFrame:
    at, correlations = result.layers.index(layer), result.projections["correlations"]
    top = top_dimensions(correlations[at], axes)
    before = top_dimensions(correlations[max(at - 1, 0)], axes)
    x, y = _points(result, "correlations", layer, axes)[top].T
    status = ["stays" if dimension in before else "enters" for dimension in top]
    columns = {"dimension": top, "x": x, "y": y, "cos2": x**2 + y**2, "status": status}
    return pd.DataFrame({"layer": layer, **columns})


def _spokes(base: Any) -> Any:
    """A line from the origin to each of the `_dimension_points`."""
    names = "datum.label == 'enters' ? 'new in the top 20' : 'already in the top 20'"
    colour = colour_by("status", list(_STATUS), list(_STATUS.values()), labelExpr=names)
    place = alt.Tooltip("x:Q", title="across"), alt.Tooltip("y:Q", title="up")
    tooltip = tooltips("dimension:Q", "layer:Q", *place, _COS2, "status:N")
    return base.mark_rule(strokeWidth=1.3).encode(alt.X2Datum(0), alt.Y2Datum(0), colour, tooltip)


def _unit_circle(base: Any) -> Any:
    """`base` plots the `x` and `y` of one row."""
    size = alt.expr("pow(scale('x', 1) - scale('x', -1), 2)")
    circle = base.mark_point(size=size, stroke=palette.INK, strokeWidth=1, opacity=0.35, aria=False)
    return circle.transform_calculate(x="0", y="0")


def correlation_circle(result: LayersResult, layer: int, axes: Axes) -> Figure:
    table = _dimension_points(result, layer, axes)
    frame = maps.Frame((0, 0), 2.2 / _HEIGHT, _HEIGHT, _HEIGHT)
    position = frame.position(*(f"Correlation with axis {axis + 1}" for axis in axes))
    tips = table[["x", "y"]].to_numpy()
    placed = frame.place(tips, table["dimension"].astype(str).tolist(), reach=60)
    layers = [
        _unit_circle(maps.layer(table.head(1))),
        _spokes(alt.Chart(table).encode(*position)),
        maps.layer(placed).mark_rule(opacity=0.2).encode(alt.X2("to_x:Q"), alt.Y2("to_y:Q")),
        *maps.with_halo(placed),
    ]
    chart = frame.plot(layers, f"The {len(table)} dimensions best shown on these axes")
    caption = (
        f"Correlation circle of layer {layer}: the correlations with {_components(axes)} of the "
        f"{len(table)} dimensions that they show best (highest cos²). Orange: not among those of "
        "the previous layer."
    )
    data = _with_axis_names(table, axes)
    return Figure(f"pca-circle-{layer}", "Correlation circle", chart, data, caption)


def _in_unit_square(words: pd.DataFrame) -> pd.DataFrame:
    points = words[["x", "y"]].to_numpy()
    frame = maps.Frame.around(points, 2, 2)
    x, y = ((points - frame.centre) / frame.unit).T.round(3)
    return words.assign(x=x, y=y)


def small_multiples(
    result: LayersResult, axes: Axes, cut: Cut, followed: int | None, circles: bool
) -> Figure:
    """Every layer's word map or correlation circle. Each word map has a scale of its own."""
    subtitle = f"Axis {axes[0] + 1} across, axis {axes[1] + 1} up, with their shares of variance"
    if circles:
        drawn = table = _every_circle(result, axes)
        about = "Lines: the correlations of the 20 dimensions best shown; orange if new among them."
    else:
        table, count = _word_points(result, result.layers, axes), len(result.words)
        kept = sample(count, _MAX_PANEL_POINTS // len(result.layers))
        drawn = pd.concat(_in_unit_square(words) for _, words in table.groupby("layer"))
        drawn = drawn[drawn.index.isin(kept) | (drawn["row"] == followed)]
        subtitle += f"; a random {len(kept):,} {result.unit}s" if len(kept) < count else ""
        about = (
            f"Each point is a {result.unit}, coloured by its label. Each panel has its own scale."
        )
    shares = zip(result.layers, result.projections["explained"][:, list(axes)], strict=True)
    panels = layer_table(cut).assign(
        text=[f"Layer {n}  ·  {a:.0%}, {b:.0%}" for n, (a, b) in shares]
    )
    every = alt.Chart(drawn.assign(is_first=~drawn["layer"].duplicated()).merge(panels))
    scale = between(-1.08, 1.08)
    base = every.encode(alt.X("x:Q", scale=scale, axis=None), alt.Y("y:Q", scale=scale, axis=None))
    border = every.transform_filter(alt.datum.is_first).mark_rect(filled=False)
    layers = [border.encode(alt.Stroke("colour:N", scale=None))]
    if circles:
        layers += [_unit_circle(base.transform_filter(alt.datum.is_first)), _spokes(base)]
    else:
        # With `opacity`, each point would be an object of its own in a PDF.
        dots = marks.dots(base, 9, fillOpacity=0.65, cursor="pointer")
        dots = dots.encode(label_styles(result)[0], item_tooltips(result, "layer:Q"))
        chosen = base.transform_filter(alt.datum.row == followed)
        layers += [marks.clickable(dots, "row"), marks.ring(chosen, 70)]
    name, shown = ("circles", "circles") if circles else ("words", f"{result.unit}s")
    chart = alt.layer(*layers, width=_PANEL, height=_PANEL).facet(
        alt.Facet("text:N", title=None, sort=alt.EncodingSortField("layer", "min")),
        columns=6,
        spacing=6,
        title=alt.Title(f"Every layer's {shown}", subtitle=subtitle),
    )
    caption = (
        f"Principal component analysis of every layer's {_scaling(result)} vectors. {subtitle}. "
        f"{about} Frames: {captions.groups_of(cut)}."
    )
    return Figure(f"pca-{name}", "Small multiples", chart, _with_axis_names(table, axes), caption)


def _every_circle(result: LayersResult, axes: Axes) -> pd.DataFrame:
    return pd.concat([_dimension_points(result, layer, axes) for layer in result.layers])


@cached_per_result
def top_dimensions_by_layer(result: LayersResult, axes: Axes, cut: Cut) -> Figure:
    """For each layer, which dimensions are in its top 20."""
    table = _every_circle(result, axes).merge(layer_table(cut))
    spans = table.groupby("dimension")["layer"].agg(["min", "max"]).sort_values(["min", "max"])
    names = alt.Axis(
        labelFontSize=9, labelOverlap=True, title="Dimension, in order of first appearance"
    )
    cells = alt.Chart(table).mark_rect()
    cells = cells.encode(
        alt.X("dimension:N", sort=spans.index.tolist(), axis=names),
        grids.numbered(alt.Y, "layer", "Layer", result.layers, gap=0.16),
        OWN_COLOUR,
        tooltips("dimension:Q", "layer:Q", _COS2, "status:N"),
    )
    chart = marks.plot(
        [cells], 900, 13 * len(result.layers), "The top 20 dimensions of every layer"
    )
    data = table[["layer", "dimension", "cos2", "status"]]
    caption = (
        f"The dimensions that {_components(axes)} show best (highest cos²), up to 20 in each "
        f"layer, in order of first appearance. Colours: {captions.groups_of(cut)}."
    )
    return Figure("pca-top-dimensions", "Top dimensions by layer", chart, data, caption)
