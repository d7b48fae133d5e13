"""One model's layers against another's."""

from itertools import product

import altair as alt
import pandas as pd

from ...figures import grids, palette, widths
from ...figures.captions import decimals_for
from ...figures.chart import Chart, layered
from ...figures.encodings import legend_below
from ...figures.figure import Figure, pick
from ...measures.similarity import FULL_NAMES
from .result import MEASURES, ComparisonResult

_WIDTH, _HEIGHT = 528, 396
_TRACE = palette.CATEGORIES[1]


def cross_heatmap(
    result: ComparisonResult, first: int, second: int, measure: str, layer: int
) -> Figure:
    """The first model's layers run down. Each one's best match is outlined, `layer`'s boldly."""
    values = result.block(first, second, measure)
    cells = list(product(result.layers(first), result.layers(second)))
    table = pd.DataFrame(cells, columns=["layer", "match"]).assign(
        value=values.ravel(), chance=result.block(first, second, f"{measure}_chance").ravel()
    )
    rows, columns = values.shape
    width = min(widths.fitted(_WIDTH), 44 * columns)
    position = (
        alt.X(**grids.numbered_axis("match", f"Layer of {result.names[second]}", columns, width)),
        alt.Y(**grids.numbered_axis("layer", f"Layer of {result.names[first]}", rows, _HEIGHT)),
    )
    tooltip = [
        "layer:Q",
        alt.Tooltip("match:Q", title="against layer"),
        alt.Tooltip("value:Q", title=MEASURES[measure], format=".6f"),
        alt.Tooltip("chance:Q", format=".6f"),
    ]
    form = f".{decimals_for(values)}f"
    shades, *numbers = grids.shaded(
        table, position, "value", form, tooltip, width / columns, _HEIGHT
    )
    best = Chart(result.matches(first, second, measure)).encode(*position)
    bold = alt.when(alt.datum.layer == layer).then(alt.value(4)).otherwise(alt.value(1.5))
    chart = layered(
        shades.add_params(pick("layer")),
        best.mark_line(color=_TRACE, strokeWidth=1.5, opacity=0.45).encode(order="layer:Q"),
        best.mark_rect(filled=False, stroke=_TRACE).encode(strokeWidth=bold),
        *numbers,
    )
    title = alt.Title(MEASURES[measure], subtitle="Outlined: each row's best match")
    sized = chart.properties(width=width, height=_HEIGHT, title=title)
    name = f"{measure}-{first + 1}-against-{second + 1}"
    chance = table["chance"].mean()
    caption = (
        f"{FULL_NAMES[measure]} between each layer of {result.names[first]} (rows) and of "
        f"{result.names[second]} (columns). Outlined: each row's best match, boldly for layer "
        f"{layer}. With the {result.unit}s shuffled, chance gives {chance:.2f} on average."
    )
    return Figure(name, "Heatmap", sized, table.rename(columns={"value": measure}), caption)


def best_matches(result: ComparisonResult, first: int, second: int, measure: str) -> Figure:
    """How well each other model matches each layer of the first; `second` is drawn the heaviest."""
    others = [at for at in range(len(result.models)) if at != first]
    table = pd.concat(
        result.matches(first, at, measure).assign(model=result.names[at]) for at in others
    )
    untrained = [result.names[at] for at in others if result.is_untrained(at)]
    colours = palette.repeated((*palette.CATEGORIES, *palette.GROUPS), len(result.models))
    scale = palette.scale(
        [result.names[at] for at in others],
        [palette.NEUTRAL if result.is_untrained(at) else colours[at] for at in others],
    )
    heavy = alt.datum.model == result.names[second]
    dashed = alt.FieldOneOfPredicate(field="model", oneOf=untrained or [""])
    legend = legend_below(direction="vertical", labelLimit=310, rowPadding=1, symbolStrokeWidth=0)
    base = Chart(table).encode(
        alt.X(
            **grids.numbered_axis(
                "layer", f"Layer of {result.names[first]}", result.depths[first], 310
            )
        ),
        alt.Y("value:Q", title=MEASURES[measure], scale=alt.Scale(zero=False)),
        color=alt.Color("model:N", scale=scale, legend=legend),
        tooltip=["model:N", "layer:Q", "match:Q", alt.Tooltip("value:Q", format=".6f")],
    )
    lines = base.mark_line().encode(
        strokeWidth=alt.when(heavy).then(alt.value(3.5)).otherwise(alt.value(1.3)),
        strokeDash=alt.when(dashed).then(alt.value([5, 3])).otherwise(alt.value([1, 0])),
    )
    title = alt.Title(
        "The best match in each model", subtitle="Dashed: random weights" if untrained else ""
    )
    chart = layered(lines, base.mark_circle(size=16, opacity=1)).properties(
        width=310, height=max(200, _HEIGHT - 16 * len(others)), title=title
    )
    baseline = " Dashed baseline: random weights." if untrained else ""
    caption = (
        f"{FULL_NAMES[measure]} between each layer of {result.names[first]} and the most similar "
        f"layer of each other model. Heavy line: {result.names[second]}.{baseline}"
    )
    return Figure(f"{measure}-best-matches", "Best matches", chart, table, caption)
