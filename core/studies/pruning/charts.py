"""The figures of the smaller model: perplexity against layers dropped, and which layers go."""

from typing import Any

import altair as alt
import pandas as pd

from ...figures import grids, palette, small
from ...figures.chart import Chart, layered
from ...figures.encodings import legend_below
from ...figures.figure import Figure, pick
from ...measures.groups import name_layers
from . import sentences
from .result import BASELINES, RULES, PruningResult

_WIDTH, _HEIGHT, _GRID_WIDTH = 480, 300, 430
_COUNT = alt.Tooltip("count:Q", title="layers dropped")
_BEST = "Best found"
_SOLID, _DASHED, _DOTTED = [1, 0], [6, 3], [2, 3]
_STYLES = {
    _BEST: (palette.INK, _SOLID),
    **{name: (palette.CATEGORIES[at], _SOLID) for at, name in enumerate(RULES.values())},
    BASELINES["random"]: (palette.NEUTRAL, _DASHED),
    BASELINES["deepest"]: (palette.NEUTRAL, _DOTTED),
}


def curve_table(result: PruningResult) -> pd.DataFrame:
    """The curve as plain cells, from no layer dropped."""
    curve = result.curve()
    whole = dict.fromkeys(curve.columns, result.perplexity) | {"dropped": "", "method": ""}
    whole |= {"parameters": result.facts["parameters"][0], "speed_up": 1.0}
    table = curve.assign(dropped=curve["dropped"].map(name_layers)).reset_index()
    return pd.concat([pd.DataFrame([{"count": 0, **whole}]), table], ignore_index=True)


def perplexity_curve(result: PruningResult, count: int, limit: float | None) -> Figure:
    """`limit` is a perplexity to stay under. A line far worse than random leaves the top."""
    table = curve_table(result)
    names = {"perplexity": _BEST, **RULES, **BASELINES}
    lines = table.melt("count", list(names), "series", "value")
    lines["series"] = lines["series"].map(names)
    top = max(table["high"].max(), table["random"].clip(upper=20 * table["high"].max()).max())
    domain = [0.95 * min(table["low"].min(), lines["value"].min()), 1.25 * max(top, limit or 0)]
    x = alt.X(
        "count:Q", title="Layers dropped", scale=alt.Scale(domain=[0, result.most], nice=False)
    )
    x = x.axis(format="d", tickMinStep=1, grid=False)
    title = f"Held-out {sentences.measure_name(result)} (log scale)"
    y = alt.Y("value:Q", title=title, scale=alt.Scale(type="log", domain=domain, nice=False))
    colours, dashes = zip(*_STYLES.values(), strict=True)
    legend = legend_below(columns=2, symbolType="stroke", symbolSize=400, labelLimit=200)
    width = alt.when(alt.datum.series == _BEST).then(alt.value(2.5)).otherwise(alt.value(1.5))
    tooltip: list[Any] = [
        _COUNT,
        "series:N",
        alt.Tooltip("value:Q", title="perplexity", format=",.4r"),
    ]
    base, best = Chart(lines).encode(x, y), Chart(table).encode(x)
    marks = [
        base.mark_line(clip=True).encode(
            alt.Color("series:N", scale=palette.scale(list(_STYLES), colours), legend=legend),
            alt.StrokeDash(
                "series:N", scale=alt.Scale(domain=list(_STYLES), range=list(dashes)), legend=legend
            ),
            strokeWidth=width,
        ),
        best.mark_area(color=palette.INK, opacity=0.15).encode(y="low:Q", y2="high:Q"),
        best.mark_circle(size=45, color=palette.INK, opacity=1).encode(y="perplexity:Q"),
        best.transform_filter(alt.datum.count == count)
        .mark_point(size=230, stroke=palette.INK, strokeWidth=2, opacity=1)
        .encode(y="perplexity:Q"),
        base.mark_circle(size=200, opacity=0, clip=True, cursor="pointer")
        .encode(tooltip=tooltip)
        .add_params(pick("count")),
    ]
    if limit:
        budget = Chart(pd.DataFrame({"value": [limit]})).encode(y="value:Q")
        marks.append(budget.mark_rule(color=palette.CATEGORIES[3], strokeWidth=2))
    subtitle = "Band: 95% interval of the rise" + (". Level line: the budget" if limit else "")
    heading = alt.Title("What dropping layers costs", subtitle=subtitle)
    chart = layered(*marks).properties(width=_WIDTH, height=_HEIGHT, title=heading)
    level = f" Level line: a budget of {limit:,.1f}." if limit else ""
    caption = (
        f"Held-out {sentences.measure_name(result)} against the number of layers dropped, with no "
        "further training. Heavy line: the best set found on the calibration text, with the 95% "
        "interval of its rise. Coloured lines: three similarity rules. The baselines are random "
        f"inner layers (dashed) and the deepest but the last (dotted). Ring: {count} "
        f"dropped.{level}"
    )
    return Figure("perplexity", "Perplexity against layers dropped", chart, table, caption)


def against_random(result: PruningResult) -> Figure:
    names = {"perplexity": _BEST, "random": BASELINES["random"]}
    table = curve_table(result).rename(columns=names).round(1)
    table = table.melt("count", list(names.values()), "series", "perplexity")
    x = alt.X("count:Q", title="Layers dropped").axis(format="d", tickMinStep=1, grid=False)
    y = alt.Y("perplexity:Q", title="Perplexity (log scale)").scale(type="log", nice=False)
    chart = small.lines(table, x, y.axis(tickCount=3), list(names.values()))
    caption = (
        f"Held-out {sentences.measure_name(result)} against the number of layers dropped: the best "
        "set found, and the median of random sets (dashed)."
    )
    return Figure("against-random", "Perplexity against layers dropped", chart, table, caption)


def dropped_layers(result: PruningResult, count: int) -> Figure:
    """A row for each number dropped, with its layers filled in."""
    chosen = result.curve()["dropped"]
    table = pd.DataFrame(
        {"count": number, "layer": layer, "dropped": layer in layers}
        for number, layers in chosen.items()
        for layer in range(1, result.depth + 1)
    )
    width, height = min(_GRID_WIDTH, 34 * result.depth), min(_HEIGHT, 34 * result.most)
    strong = alt.when(alt.datum.count == count).then(alt.value(1)).otherwise(alt.value(0.4))
    fill = alt.when(alt.datum.dropped).then(alt.value(palette.CATEGORIES[5]))
    cells = (
        Chart(table)
        .mark_rect(cursor="pointer", cornerRadius=2)
        .encode(
            alt.X(**_spaced(grids.numbered_axis("layer", "Layer", result.depth, width))),
            alt.Y(**_spaced(grids.numbered_axis("count", "Layers dropped", result.most, height))),
            fill=fill.otherwise(alt.value(f"{palette.NEUTRAL}66")),
            opacity=strong,
            tooltip=[_COUNT, "layer:Q", "dropped:N"],
        )
    )
    title = alt.Title("Which layers go", subtitle="Orange: dropped. Strong: your budget")
    chart = cells.add_params(pick("count")).properties(width=width, height=height, title=title)
    chosen_row = f" Strong colour: {count} dropped." if count else ""
    caption = (
        "The best set of layers found for each number dropped, by loss on the calibration text. "
        f"Orange: dropped. Grey: kept.{chosen_row}"
    )
    return Figure("dropped-layers", "Layers dropped", chart, table, caption)


def _spaced(axis: dict[str, Any]) -> dict[str, Any]:
    return {**axis, "scale": alt.Scale(domain=axis["scale"].domain, paddingInner=0.12)}
