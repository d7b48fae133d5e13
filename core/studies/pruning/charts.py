"""The figures of the smaller models: quality against speed, and which layers go."""

import altair as alt
import pandas as pd

from ...figures import grids, maps, marks, palette, small
from ...figures.encodings import DASHED, DOTTED, SOLID, between, line_styles, tooltips, when
from ...figures.figure import Figure
from ...measures.groups import name_layers
from . import sentences
from .result import BASELINES, RULES, PruningResult

_WIDTH, _HEIGHT, _GRID_WIDTH = 560, 270, 330
_LABEL_GAP = 0.06  # As a share of the axis of speed.
_COUNT = alt.Tooltip("count:Q", title="layers dropped")
_OURS, _PLAIN, _FIRST, _STOCK = "Repaired", "Not repaired", "First layers only", "Off the shelf"
_SERIES = {"small": _OURS, "unrepaired": _PLAIN, "first layers": _FIRST, "stock": _STOCK}
_STYLES = {
    _OURS: (palette.ACCENT, SOLID),
    _PLAIN: (palette.NEUTRAL, DASHED),
    _FIRST: (palette.NEUTRAL, DOTTED),
    _STOCK: (palette.HIGHLIGHT, SOLID),
}
_SPEEDS = ["speed_up", "speed_low", "speed_high"]


def _points(result: PruningResult) -> pd.DataFrame:
    """A row for each model. Every series but that of the stock models starts at the original."""
    data, stock, parts = result.judged_on, result.against(), []
    for variant, series in _SERIES.items():
        own = result.scored(data, variant).drop(columns=["variant", "data"])
        if variant == "stock":
            own = own.join(stock[_SPEEDS]).assign(label=stock["name"], count=0)
        elif len(own) and (variant != "small" or (result.sizes["repair"] != "none").any()):
            whole = result.scored(data, "whole")[own.columns]
            own = pd.concat([whole, own]).join(result.sizes[_SPEEDS]).reset_index()
            is_distilled = (result.sizes["repair"] == "distilled") & (variant == "small")
            own["label"] = (result.depth - own["count"]).astype(str) + is_distilled.map(
                {True: ", distilled", False: ""}
            )
        else:
            continue
        parts.append(own.assign(series=series))
    return pd.concat([part for part in parts if len(part)], ignore_index=True)


def _kept_title(result: PruningResult) -> str:
    name = result.metric(result.judged_on).name
    if name == "perplexity":
        return "Original's perplexity ÷ this one's"
    return name.capitalize() if name.startswith("agreement") else "Share of the original's score"


def _labelled(sizes: pd.DataFrame, count: int, span: float) -> pd.DataFrame:
    """The chosen size, the original, and as many others as have room for their labels."""
    kept: dict[int, float] = {}
    for at in sorted(sizes.index, key=lambda at: (sizes["count"][at] not in (0, count), -at)):
        speed = sizes["speed_up"][at]
        if sizes["count"][at] == count or all(
            abs(speed - other) >= _LABEL_GAP * span for other in kept.values()
        ):
            kept[at] = speed
    return sizes.loc[list(kept)]


def quality_against_speed(result: PruningResult, count: int, keep: float | None) -> Figure:
    """The axis suits the first series. A baseline that is far worse leaves the bottom."""
    table = _points(result)
    first = table["series"].iloc[0]
    shown = table[table["series"].isin([first, _STOCK])]
    top = max(1.0, shown["kept_high"].max())
    least = min(shown["kept_low"].min(), keep or 1, 0.99)
    bottom = max(min(table["kept"].min(), least), least - 2 * (top - least), 0) - 0.02 * (
        top - least
    )
    fastest = table[_SPEEDS].astype(float).max().max()
    x = alt.X(
        "speed_up:Q",
        title=f"Times as fast as the original ({result.manifest['device'].upper()})",
    )
    x = x.scale(between(1 - 0.04 * abs(fastest - 1), fastest + 0.08 * abs(fastest - 1))).axis(
        labelExpr="datum.label + '×'", tickCount=7
    )
    y = alt.Y("kept:Q", title=_kept_title(result)).axis(format=".0%", tickCount=6)
    y = y.scale(between(bottom, top + 0.12 * (top - bottom)))
    styles = {name: style for name, style in _STYLES.items() if name in set(table["series"])}
    colour, dash = line_styles(styles, columns=4)
    base = alt.Chart(table).encode(x, y, colour)
    leading = base.transform_filter((alt.datum.series == first) | (alt.datum.series == _STOCK))
    tooltip = tooltips(
        "series:N",
        alt.Tooltip("label:N", title="layers or name"),
        speed_up=".2f",
        score=",.4r",
        kept=".1%",
    )
    lines = base.transform_filter(alt.datum.series != _STOCK).mark_line(clip=True)
    layers = [
        lines.encode(dash, alt.Order("count:Q")),
        leading.mark_rule(clip=True, opacity=0.6).encode(
            alt.Y("kept_low:Q"), alt.Y2("kept_high:Q")
        ),
        leading.mark_rule(clip=True, opacity=0.6).encode(
            alt.X("speed_low:Q"), alt.X2("speed_high:Q")
        ),
        marks.dots(leading, 60),
        alt.Chart(_labelled(table[table["series"] == first], count, fastest - 1))
        .mark_text(dy=-17, fontSize=12)
        .encode(x, y, alt.Text("label:N")),
        base.transform_filter(alt.datum.series == _STOCK)
        .mark_text(dy=15, fontSize=12)
        .encode(alt.Text("label:N"), alt.ColorValue(palette.INK)),
        marks.ring(
            base.transform_filter((alt.datum.series == first) & (alt.datum.count == count)), 260
        ),
        marks.clickable(
            base.mark_circle(size=220, opacity=0, clip=True, cursor="pointer").encode(tooltip),
            "count",
        ),
    ]
    level = ""
    if keep:
        line = alt.Chart(pd.DataFrame({"kept": [keep]})).encode(y)
        layers.insert(0, line.mark_rule(color=palette.CATEGORIES[2], strokeWidth=1.5))
        level = f" Green line: the {keep:.0%} to keep."
    name = sentences.measure_name(result, result.judged_on)
    subtitle = f"Numbers: layers kept. Bars: 95% intervals.{level}"
    chart = marks.plot(
        layers, _WIDTH, _HEIGHT, maps.shorten(name[0].upper() + name[1:], _WIDTH - 90), subtitle
    )
    caption = (
        f"The {name}, relative to the original's, against measured speed. Numbers: layers kept. "
        "Bars: 95% intervals, over rows and over rounds of timing. Grey: the same layers with no "
        "repair, and the first layers only. A line that leaves the bottom is far worse than the "
        f"rest. Ring: {sentences.layers_kept(result, count)} kept.{level}"
    )
    return Figure("quality-against-speed", "Quality against speed", chart, table, caption)


def for_home(result: PruningResult) -> Figure:
    table = (
        _points(result)
        .query("series in [@_OURS, @_PLAIN]")[["series", "speed_up", "kept"]]
        .round(3)
    )
    x = alt.X("speed_up:Q", title="Times as fast").scale(zero=False, nice=False).axis(tickCount=4)
    y = alt.Y("kept:Q", title="Quality kept").scale(zero=False).axis(format=".0%", tickCount=3)
    chart = small.lines(table, x, y, list(table["series"].unique()))
    caption = (
        f"The {sentences.measure_name(result, result.judged_on)}, relative to the original's, "
        "against measured speed."
    )
    return Figure("quality-kept", "Quality against speed", chart, table, caption)


def against_rules(result: PruningResult) -> Figure:
    """For a language model. A line far worse than random leaves the top."""
    names = {"unrepaired": "Chosen by measurement", **RULES, **BASELINES}
    dashes = [SOLID] * (1 + len(RULES)) + [DASHED, DOTTED]
    colours = [palette.INK, *palette.CATEGORIES[: len(RULES)], palette.NEUTRAL, palette.NEUTRAL]
    table = result.curve()[list(names)].reindex(range(result.most + 1))
    table.loc[0] = result.whole("held-out")
    table = (
        table.rename(columns=names)
        .reset_index()
        .melt("count", var_name="series", value_name="perplexity")
    )
    chosen, random = (
        table["perplexity"][table["series"] == names[key]].max() for key in ("unrepaired", "random")
    )
    domain = [0.95 * table["perplexity"].min(), 1.25 * max(chosen, min(random, 20 * chosen))]
    x = alt.X("count:Q", title="Layers dropped").axis(format="d", tickMinStep=1, grid=False)
    y = alt.Y("perplexity:Q", title="Perplexity (log scale)").scale(
        type="log", domain=domain, nice=False
    )
    styles = line_styles(
        dict(zip(names.values(), zip(colours, dashes, strict=True), strict=True)), columns=2
    )
    lines = alt.Chart(table).mark_line(clip=True, point=True)
    lines = lines.encode(x, y, *styles, tooltips(_COUNT, "series:N", perplexity=",.4r"))
    chart = marks.plot(
        [lines], 480, 260, "Ways of choosing the layers", "On held-out text, with no repair"
    )
    caption = (
        "Held-out perplexity against the number of layers dropped, with no repair: for the chosen "
        "layers, for three similarity rules, for random inner layers (dashed), and for the deepest "
        "but the last (dotted)."
    )
    curve = result.curve().assign(dropped=lambda own: own["dropped"].map(name_layers))
    curve.loc[0] = pd.Series(
        dict.fromkeys(["perplexity", "low", "high", "greedy", *names], result.whole("held-out"))
        | {"dropped": "", "method": "", "parameters": result.sizes["parameters"][0], "speed_up": 1}
    )
    curve = curve.sort_index().reset_index()
    return Figure("perplexity", "Perplexity against layers dropped", chart, curve, caption)


def dropped_layers(result: PruningResult, count: int) -> Figure:
    """A row for each number dropped, with its layers filled in."""
    chosen = result.curve()["dropped"]
    table = pd.DataFrame(
        {"count": number, "layer": layer, "dropped": layer in layers}
        for number, layers in chosen.items()
        for layer in range(1, result.depth + 1)
    )
    width, height = min(_GRID_WIDTH, 34 * result.depth), min(_HEIGHT, 30 * result.most)
    cells = alt.Chart(table).encode(
        grids.numbered(alt.X, "layer", "Layer", grids.up_to(result.depth), gap=0.12),
        grids.numbered(alt.Y, "count", "Layers dropped", grids.up_to(result.most), gap=0.12),
        alt.FillValue(**when(alt.datum.dropped, palette.CATEGORIES[5], f"{palette.NEUTRAL}66")),
        alt.OpacityValue(**when(alt.datum.count == count, 1, 0.4)),
        tooltips(_COUNT, "layer:Q", "dropped:N"),
    )
    cells = marks.clickable(cells.mark_rect(cursor="pointer", cornerRadius=2), "count")
    subtitle = "Orange: dropped. Dark row: your choice"
    chart = marks.plot([cells], width, height, "Which layers go", subtitle)
    chosen_row = f" Strong colour: {count} dropped." if count else ""
    caption = (
        "The best set of layers found for each number dropped, by loss on the calibration text. "
        f"Orange: dropped. Grey: kept.{chosen_row}"
    )
    return Figure("dropped-layers", "Layers dropped", chart, table, caption)
