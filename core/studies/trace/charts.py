"""The figures of a trace: the grid of predictions, and those of one token."""

from functools import partial
from math import ceil
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...figures import grids, maps, marks, palette, small
from ...figures.encodings import (
    DASHED,
    DOTTED,
    OWN_COLOUR,
    OWN_FILL,
    OWN_INK,
    SOLID,
    TEXT,
    layer_axis,
    line_styles,
    named_rows,
    tooltips,
)
from ...figures.figure import Figure
from .result import TraceResult
from .sentences import percent, place
from .settings import LENSES

WIDE, NARROW, PHONE = 720, 420, 310
_CELL, _HEIGHT, _WIDTH, _LOW = 51, 324, 400, 170
_CONSTANT = "Blind guess"
_SHADES = ("#F3F7FB", "#D0E2F1", "#9CC3E0", "#3A7CB8", "#0B2F5E")
_SHADE_FROM = (0.05, 0.15, 0.4, 0.75)
_COLUMNS = {
    "decoder": "Each column predicts the next token",
    "masked": "Each column predicts its token, when that is hidden",
    "classifier": "Each column labels the text up to its token",
    "token classifier": "Each column labels its token",
}


def _token_axis(result: TraceResult, positions: list[int], pixels: float, **axis: Any) -> alt.X:
    """The column `column` starts with a token's position, since words repeat."""
    labels = alt.Axis(
        title=None, labelExpr="slice(datum.label, 2)", labelOpacity=1, labelOverlap=False, **axis
    )
    domain = list(_columns(result, positions, pixels).values())
    return alt.X("column:N", sort=None, axis=labels, scale=alt.Scale(domain=domain))


def _columns(result: TraceResult, positions: list[int], pixels: float) -> dict[int, str]:
    return {at: f"{at:02}{maps.shorten(result.tokens['label'][at], pixels)}" for at in positions}


def grid(result: TraceResult, lens: str, position: int, layer: int, width: int) -> Figure:
    """A long text is drawn in parts, and this is the chosen token's."""
    every, top = result.positions, result.likeliest(lens, 1)
    parts = np.array_split(every, ceil(len(every) / (width // _CELL)))
    shown = next(part.tolist() for part in parts if position in part)
    cell, row = min(110, width / len(shown)), max(13, min(36, _HEIGHT / result.depth))
    size, shares = min(13, row - 3, cell / 5), result.reliability(lens)["share"]
    table = top[["layer", "position", "label", "probability"]].rename(
        columns={"label": "prediction"}
    )
    faithful = pd.concat({at: result.is_reliable(lens, at) for at in result.tokens.index})
    table = table.join(faithful.rename("faithful"), ["position", "layer"])
    settles = {at: result.settles(lens, at) for at in result.tokens.index}
    table["settles"] = table["layer"] == table["position"].map(settles)
    rows = {at: f"{at}  ({max(0, share):.0%})" for at, share in shares.items()}
    cells = table[table["position"].isin(shown)]
    fills = np.take(_SHADES, np.searchsorted(_SHADE_FROM, cells["probability"]))
    shade = "Darker: likelier"
    if "classifier" in result.kind:
        labels = top["id"][top["position"].isin(shown)]
        fills, shade = np.take(palette.GROUPS, labels, mode="wrap"), "A colour for each label"
        size = max(9, min(size, cell / top["label"].map(partial(maps.text_width, size=1)).max()))
    cells = cells.assign(
        column=cells["position"].map(_columns(result, shown, cell + 4)),
        row=cells["layer"].map(rows),
        text=[maps.shorten(one, cell, size) for one in cells["prediction"]],
        colour=np.where(cells["faithful"], fills, f"{palette.NEUTRAL}33"),
        ink=np.where(cells["faithful"], list(map(palette.text_on, fills)), palette.NEUTRAL),
    )
    base = alt.Chart(cells).encode(
        _token_axis(
            result,
            shown,
            cell + 4,
            orient="top",
            labelAngle=0,
            labelFontSize=12,
            labelFontWeight="bold",
        ),
        alt.Y("row:N", title="Layer (and how faithful its lens is)", sort=None).scale(
            domain=list(rows.values())
        ),
    )
    tiles = base.mark_rect(stroke=palette.PAPER, cursor="pointer").encode(
        OWN_FILL, tooltips("layer:Q", "prediction:N", probability=".1%")
    )
    is_chosen = (alt.datum.position == position) & (alt.datum.layer == layer)
    outline: dict[str, Any] = {"filled": False, "aria": False}
    layers = [
        marks.clickable(tiles, "position", "layer"),
        base.mark_text(fontSize=size, aria=False).encode(TEXT, OWN_INK),
        base.transform_filter(alt.datum.settles).mark_rect(
            stroke=palette.HIGHLIGHT, strokeWidth=2.5, **outline
        ),
        base.transform_filter(is_chosen).mark_rect(
            stroke=palette.CATEGORIES[3], strokeWidth=2.5, strokeDash=[4, 2], **outline
        ),
    ]
    key = f"{shade}. Orange: the answer settles. Grey: unreliable"
    lines, part = [_COLUMNS[result.kind], key], ""
    if len(parts) > 1:
        part = (
            f", tokens {every.index(shown[0]) + 1} to {every.index(shown[-1]) + 1} of {len(every)}"
        )
        lines[0] += ". For the rest, choose a token below"
    title = maps.shorten(f"{result.model_name}{part}", width - 40)
    chart = marks.plot(layers, cell * len(shown), row * result.depth, title, lines)
    caption = (
        f"The likeliest prediction of each layer, by the {LENSES[lens].lower()}{part}. "
        f"{_COLUMNS[result.kind]}. {key}, since the lens is no closer to the model's output than a "
        "blind guess, or was not tested there. Beside each layer: the share of that guess's KL "
        "divergence that its lens removes."
    )
    return Figure("predictions", "Predictions", chart, table, caption)


def likeliest(result: TraceResult, lens: str, position: int, layer: int) -> Figure:
    top = result.likeliest(lens)
    table = top[(top["position"] == position) & (top["layer"] == layer)]
    table = table[["id", "label", "probability", "baseline"]]
    rows, y = named_rows(table["label"], None, 80)
    colour = palette.ACCENT if result.is_reliable(lens, position)[layer] else palette.NEUTRAL
    highest = 1.4 * table[["probability", "baseline"]].to_numpy().max()
    x = alt.X("probability:Q", title="Probability").scale(domain=[0, highest], nice=False)
    base = alt.Chart(table.assign(row=rows, text=table["probability"].map(percent))).encode(
        x.axis(format=".2~p", tickCount=2),
        y,
        tooltips("label:N", probability=".2%", baseline=".2%"),
    )
    layers = [
        marks.clickable(base.mark_bar(color=colour, cursor="pointer"), "id"),
        base.mark_text(align="left", dx=4).encode(TEXT),
        base.mark_tick(color=palette.INK, thickness=2, opacity=1).encode(alt.X("baseline:Q")),
    ]
    titles = f"Likeliest in layer {layer}", [place(result, position), "Tick: a blind guess"]
    caption = (
        f"{place(result, position)}: the likeliest predictions of layer {layer}, by the "
        f"{LENSES[lens].lower()}. Tick: a blind guess, which is the model's mean output."
    )
    chart = marks.plot(layers, 130, 30 * len(rows), *titles)
    return Figure("likeliest", "Likeliest predictions", chart, table, caption)


def course(result: TraceResult, lens: str, position: int, word: int) -> Figure:
    own = result.course(lens, position, word)
    table = own[["probability", "rank", "baseline"]].assign(
        faithful=result.is_reliable(lens, position)
    )
    colours = np.where(table["faithful"], palette.ACCENT, palette.NEUTRAL)
    ranks = [f"{rank:,}" if rank < 1000 else f"{rank / 1000:.0f}k" for rank in table["rank"]]
    step = 1 + result.depth // 17
    ranks = ["" if (result.depth - at) % step else text for at, text in enumerate(ranks, 1)]
    highest = 1.15 * table[["probability", "baseline"]].to_numpy().max()
    base = alt.Chart(table.assign(colour=colours, text=ranks).reset_index()).encode(
        layer_axis(list(table.index)),
        alt.Y("probability:Q", title="Probability")
        .scale(domain=[0, highest], nice=False)
        .axis(format=".2~p"),
    )
    layers = [
        base.mark_line(color=palette.NEUTRAL, strokeDash=DASHED).encode(alt.Y("baseline:Q")),
        base.mark_line(color=palette.ACCENT, strokeWidth=1.5),
        marks.dots(base, 55).encode(OWN_COLOUR, tooltips("layer:Q", "rank:Q", probability=".3%")),
        base.mark_text(dy=-11, fontSize=11).encode(TEXT),
    ]
    label, key = own["label"].iloc[0], "Numbers: its rank. Dashed: a blind guess"
    chart = marks.plot(layers, _WIDTH, _LOW, f"“{label}” through the layers", key)
    caption = (
        f"{place(result, position)}: the probability of “{label}” in each layer, by the "
        f"{LENSES[lens].lower()}. {key}. Grey: an unreliable reading."
    )
    return Figure("word", "A word through the layers", chart, table.reset_index(), caption)


def skipping(result: TraceResult, position: int, word: int) -> Figure:
    own, top = result.course("skipped", position, word), result.likeliest("skipped", 1)
    table = own[["probability", "rank"]].assign(
        whole=result.course("logit", position, word)["probability"].iloc[-1],
        prediction=top[top["position"] == position].set_index("layer")["label"],
    )
    base = alt.Chart(table := table.reset_index()).encode(
        layer_axis(list(own.index), title="Layer that is skipped"),
        alt.Y("probability:Q", title="Probability").axis(format=".2~p"),
    )
    bars = base.mark_bar(color=palette.ACCENT, size=0.7 * _WIDTH / max(8, result.depth))
    layers = [
        bars.encode(tooltips("layer:Q", "prediction:N", "rank:Q", probability=".3%")),
        alt.Chart(table[:1]).mark_rule(strokeDash=DASHED).encode(alt.Y("whole:Q")),
    ]
    label, key = own["label"].iloc[0], "The model's own output. Dashed: with every layer"
    chart = marks.plot(layers, _WIDTH, _LOW, f"“{label}” when a layer is skipped", key)
    caption = (
        f"{place(result, position)}: the probability that the model gives “{label}” when one layer "
        "is left out for every token. Dashed baseline: the whole model."
    )
    return Figure("skipping", "Skipping a layer", chart, table, caption)


def attention(result: TraceResult, position: int, layer: int) -> Figure | None:
    if result.attention is None:
        return None
    weights = result.attention[position, layer - 1].astype(float)
    seen = np.flatnonzero(result.attention[position].any(axis=(0, 1))).tolist()
    table = pd.DataFrame(
        [
            (head, at, result.tokens["label"][at], own[at])
            for head, own in enumerate(weights, 1)
            for at in seen
        ],
        columns=["head", "position", "token", "attention"],
    )
    cells = table.assign(column=table["position"].map(_columns(result, seen, 70)))
    shades = alt.Scale(domain=[0, 0.25, 0.6, 1], range=list(palette.SEQUENTIAL))
    tiles = (
        alt.Chart(cells)
        .mark_rect()
        .encode(
            _token_axis(
                result,
                seen,
                70,
                labelAngle=-50 if len(seen) < 16 else -90,
                labelFontSize=min(12, (_WIDTH - 40) // len(seen)),
            ),
            grids.numbered(alt.Y, "head", "Head", grids.up_to(len(weights))),
            alt.Fill("attention:Q", scale=shades, title=None).legend(
                format=".0%", gradientThickness=9, gradientLength=_LOW
            ),
            tooltips("head:Q", "token:N", attention=".0%"),
        )
    )
    even = f"Spread equally, each token would get {1 / len(seen):.0%}"
    chart = marks.plot(
        [tiles],
        max(240, min(_WIDTH - 40, 40 * len(seen))),
        _LOW,
        f"Where the heads of layer {layer} attend",
        even,
    )
    caption = f"{place(result, position)}: each head's attention in layer {layer}. {even}."
    return Figure("attention", "Attention", chart, table, caption)


def reliability(result: TraceResult) -> Figure:
    parts = [result.reliability(lens).assign(series=name) for lens, name in LENSES.items()]
    constant = parts[0][["kl"]].assign(kl=result.facts["baseline_kl"], series=_CONSTANT)
    table = pd.concat([*parts, constant]).reset_index()[["series", "layer", "kl", "same_top"]]
    styles = [(palette.ACCENT, SOLID), (palette.HIGHLIGHT, DOTTED), (palette.NEUTRAL, DASHED)]
    lines = (
        alt.Chart(table)
        .mark_line(point=True)
        .encode(
            layer_axis(list(constant.index)),
            alt.Y("kl:Q", title="KL divergence, nats"),
            *line_styles(dict(zip([*LENSES.values(), _CONSTANT], styles, strict=True))),
            tooltips("series:N", "layer:Q", kl=".3f", same_top=".0%"),
        )
    )
    titles = "How far each lens is from the model's output", "On other text. Lower is better"
    caption = (
        "The KL divergence from the model's own output to each lens's, on "
        f"{result.facts['predictions']['scored']:,} held-out predictions. Dashed baseline: the "
        "best constant guess, which is blind to the text."
    )
    chart = marks.plot([lines], _WIDTH, _LOW, *titles)
    return Figure("faithfulness", "Faithfulness", chart, table, caption)


def for_home(result: TraceResult) -> Figure:
    position = result.main_position
    own = result.course("fitted", position, result.answer(position)["id"])
    names = {"probability": f"“{own['label'].iloc[0]}”", "baseline": _CONSTANT}
    table = own[list(names)].rename(columns=names).reset_index()
    table = table.melt("layer", var_name="series", value_name="probability").round(4)
    y = alt.Y("probability:Q", title="Probability").axis(format=".0%", tickCount=3)
    chart = small.lines(table, layer_axis(list(own.index)), y, list(names.values()))
    caption = "The probability of the model's answer in each layer, by the fitted lens."
    return Figure("answer-by-layer", "An answer through the layers", chart, table, caption)
