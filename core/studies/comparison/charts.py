"""One model's layers against another's."""

from itertools import product

import altair as alt
import pandas as pd

from ...figures import grids, marks, palette
from ...figures.captions import decimals_for
from ...figures.encodings import DASHED, SOLID, colour_by, layer_axis, line_styles, tooltips, when
from ...figures.figure import Figure
from ...measures.similarity import FULL_NAMES
from .result import ALIKE, MEASURES, ComparisonResult

_WIDTH, _HEIGHT = 528, 396


def cross_heatmap(
    result: ComparisonResult, first: int, second: int, measure: str, layer: int
) -> Figure:
    """The first model's layers run down. Each one's best match is outlined, `layer`'s boldly."""
    values = result.block(first, second, measure)
    cells = list(product(result.layers(first), result.layers(second)))
    table = pd.DataFrame(cells, columns=["layer", "match"]).assign(
        value=values.ravel(), chance=result.block(first, second, f"{measure}_chance").ravel()
    )
    position = (
        grids.numbered(alt.X, "match", f"Layer of {result.names[second]}", result.layers(second)),
        grids.numbered(alt.Y, "layer", f"Layer of {result.names[first]}", result.layers(first)),
    )
    tooltip = tooltips(
        "layer:Q",
        alt.Tooltip("match:Q", title="against layer"),
        alt.Tooltip("value:Q", title=MEASURES[measure], format=".6f"),
        chance=".6f",
    )
    form, best = f".{decimals_for(values)}f", result.matches(first, second, measure)
    shades, numbers = grids.shaded(table, [*position, tooltip], "value", form, _HEIGHT)
    trace = alt.Chart(best).mark_line(color=palette.HIGHLIGHT, strokeWidth=1.5, opacity=0.45)
    layers = [
        marks.clickable(shades, "layer"),
        trace.encode(*position, alt.Order("layer:Q")),
        grids.outlined(best, position),
        grids.outlined(best[best["layer"] == layer], position, 4),
        numbers,
    ]
    width, subtitle = min(_WIDTH, 44 * values.shape[1]), "Outlined: each row's best match"
    chart = marks.plot(layers, width, _HEIGHT, MEASURES[measure], subtitle)
    name = f"{measure}-{first + 1}-against-{second + 1}"
    chance = table["chance"].mean()
    caption = (
        f"{FULL_NAMES[measure]} between each layer of {result.names[first]} (rows) and of "
        f"{result.names[second]} (columns). Outlined: each row's best match, boldly for layer "
        f"{layer}. With the {result.unit}s shuffled, chance gives {chance:.2f} on average."
    )
    return Figure(name, "Heatmap", chart, table.rename(columns={"value": measure}), caption)


def layer_by_layer(result: ComparisonResult, first: int, second: int) -> Figure:
    """For two models of one architecture."""
    own = result.changes(first, second)
    names = {"cka": f"Whole {result.unit}s"}
    if token := own["token"].iloc[0]:
        names["head_cka"] = f"The {token} token, which the classifier reads"
    table = own.rename(columns=names).melt("layer", list(names.values()), "series", "cka")
    styles = {
        name: (colour, SOLID)
        for name, colour in zip(names.values(), palette.CATEGORIES, strict=False)
    }
    y = alt.Y("cka:Q", title="Unbiased CKA").scale(domain=[min(0, table["cka"].min()), 1])
    colour, dash = line_styles(styles, labelLimit=300)
    base = alt.Chart(table).encode(layer_axis(result.layers(first)), y, colour)
    level = alt.Chart(pd.DataFrame({"cka": [ALIKE]})).mark_rule(strokeDash=DASHED, opacity=0.5)
    tooltip = tooltips(
        alt.Tooltip("series:N", title="line"),
        "layer:Q",
        alt.Tooltip("cka:Q", title=MEASURES["unbiased"], format=".3f"),
    )
    dots = marks.dots(base, 70, cursor="pointer").encode(tooltip)
    layers = [level.encode(y), base.mark_line().encode(dash), marks.clickable(dots, "layer")]
    key = f"1 is unchanged, and 0 unrelated. Dashed: {ALIKE}"
    chart = marks.plot(
        layers, 400, _HEIGHT - 80, "How alike the two models are, layer by layer", key
    )
    caption = (
        f"Unbiased CKA between each layer of {result.names[first]} and the same layer of "
        f"{result.names[second]}. {key}."
    )
    return Figure(
        f"changes-{first + 1}-against-{second + 1}", "Layer by layer", chart, table, caption
    )


def best_matches(result: ComparisonResult, first: int, second: int, measure: str) -> Figure:
    """How well each other model matches each layer of the first; `second` is drawn the heaviest."""
    others = [at for at in range(len(result.models)) if at != first]
    names = [result.names[at] for at in others]
    table = pd.concat(
        result.matches(first, at, measure).assign(model=result.names[at]) for at in others
    )
    untrained = [result.names[at] for at in others if result.is_untrained(at)]
    every = palette.repeated((*palette.CATEGORIES, *palette.GROUPS), len(result.models))
    colours = [palette.NEUTRAL if result.is_untrained(at) else every[at] for at in others]
    base = alt.Chart(table.assign(is_untrained=table["model"].isin(untrained))).encode(
        layer_axis(result.layers(first), title=f"Layer of {result.names[first]}"),
        alt.Y("value:Q", title=MEASURES[measure], scale=alt.Scale(zero=False)),
        colour_by("model", names, colours, direction="vertical", labelLimit=310, rowPadding=1),
        tooltips(
            "model:N",
            "layer:Q",
            alt.Tooltip("match:Q", title="closest layer"),
            alt.Tooltip("value:Q", title=MEASURES[measure], format=".6f"),
        ),
    )
    lines = base.mark_line().encode(
        alt.StrokeWidthValue(**when(alt.datum.model == result.names[second], 3.5, 1.3)),
        alt.StrokeDashValue(**when(alt.datum.is_untrained, DASHED, SOLID)),
    )
    titles = "The best match in each model", "Dashed: random weights" if untrained else ""
    height = max(200, _HEIGHT - 16 * len(others))
    chart = marks.plot([lines, marks.dots(base, 16)], 310, height, *titles)
    baseline = " Dashed baseline: random weights." if untrained else ""
    caption = (
        f"{FULL_NAMES[measure]} between each layer of {result.names[first]} and the most similar "
        f"layer of each other model. Heavy line: {result.names[second]}.{baseline}"
    )
    return Figure(f"{measure}-best-matches", "Best matches", chart, table, caption)
