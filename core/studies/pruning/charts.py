"""The figures of the smaller model: perplexity against layers dropped, and which layers go."""

import altair as alt
import pandas as pd

from ...figures import grids, marks, palette, small
from ...figures.encodings import DASHED, DOTTED, SOLID, between, line_styles, tooltips, when
from ...figures.figure import Figure
from ...measures.groups import name_layers
from . import sentences
from .result import BASELINES, RULES, PruningResult

_WIDTH, _HEIGHT, _GRID_WIDTH = 480, 300, 430
_COUNT = alt.Tooltip("count:Q", title="layers dropped")
_DROPPED = alt.X("count:Q", title="Layers dropped").axis(format="d", tickMinStep=1, grid=False)
_BEST = "Best found"
_STYLES = {
    _BEST: (palette.INK, SOLID),
    **{name: (palette.CATEGORIES[at], SOLID) for at, name in enumerate(RULES.values())},
    BASELINES["random"]: (palette.NEUTRAL, DASHED),
    BASELINES["deepest"]: (palette.NEUTRAL, DOTTED),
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
    x, title = _DROPPED.scale(between(0, result.most)), f"Held-out {sentences.measure_name(result)}"
    y = alt.Y("value:Q", title=f"{title} (log scale)").scale(type="log", domain=domain, nice=False)
    width = alt.StrokeWidthValue(**when(alt.datum.series == _BEST, 2.5, 1.5))
    tooltip = tooltips(
        _COUNT, "series:N", alt.Tooltip("value:Q", title="perplexity", format=",.4r")
    )
    base, best = alt.Chart(lines).encode(x, y), alt.Chart(table).encode(x, alt.Y("perplexity:Q"))
    unseen = base.mark_circle(size=200, opacity=0, clip=True, cursor="pointer")
    layers = [
        base.mark_line(clip=True).encode(*line_styles(_STYLES, columns=2), width),
        marks.band(best, color=palette.INK),
        marks.dots(best, 45, color=palette.INK),
        marks.ring(best.transform_filter(alt.datum.count == count)),
        marks.clickable(unseen.encode(tooltip), "count"),
    ]
    if limit:
        budget = alt.Chart(pd.DataFrame({"value": [limit]})).encode(y)
        layers.append(budget.mark_rule(color=palette.CATEGORIES[3], strokeWidth=2))
    subtitle = "Band: 95% interval of the rise" + (". Level line: the budget" if limit else "")
    chart = marks.plot(layers, _WIDTH, _HEIGHT, "What dropping layers costs", subtitle)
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
    y = alt.Y("perplexity:Q", title="Perplexity (log scale)").scale(type="log", nice=False)
    chart = small.lines(table, _DROPPED, y.axis(tickCount=3), list(names.values()))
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
    cells = alt.Chart(table).encode(
        grids.numbered(alt.X, "layer", "Layer", grids.up_to(result.depth), gap=0.12),
        grids.numbered(alt.Y, "count", "Layers dropped", grids.up_to(result.most), gap=0.12),
        alt.FillValue(**when(alt.datum.dropped, palette.CATEGORIES[5], f"{palette.NEUTRAL}66")),
        alt.OpacityValue(**when(alt.datum.count == count, 1, 0.4)),
        tooltips(_COUNT, "layer:Q", "dropped:N"),
    )
    cells = marks.clickable(cells.mark_rect(cursor="pointer", cornerRadius=2), "count")
    subtitle = "Orange: dropped. Strong: your budget"
    chart = marks.plot([cells], width, height, "Which layers go", subtitle)
    chosen_row = f" Strong colour: {count} dropped." if count else ""
    caption = (
        "The best set of layers found for each number dropped, by loss on the calibration text. "
        f"Orange: dropped. Grey: kept.{chosen_row}"
    )
    return Figure("dropped-layers", "Layers dropped", chart, table, caption)
