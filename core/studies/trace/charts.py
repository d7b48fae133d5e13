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
from .sentences import on_nearest_words, percent, place
from .settings import LENSES

WIDE, NARROW, PHONE = 880, 430, 310
_CELL, _HEIGHT, _WIDTH, _LOW = 51, 288, 400, 170
_CONSTANT = "Average output"
_SHADES = ("#F3F7FB", "#D0E2F1", "#9CC3E0", "#3A7CB8", "#0B2F5E")
_SHADE_FROM = (0.05, 0.15, 0.4, 0.75)
_COLUMNS = {
    "decoder": "Under each token: the next token, as each layer predicts it",
    "masked": "Under each token: what each layer predicts when it is hidden",
    "classifier": "Under each token: each layer's label for the text so far",
    "token classifier": "Under each token: each layer's label for it",
    "embedder": "Under each token: the word nearest to the text so far",
}


def _measure(result: TraceResult) -> str:
    return "Share" if result.is_embedder else "Probability"


def _tooltips(result: TraceResult, *fields: str) -> list[alt.Tooltip]:
    value = alt.Tooltip("probability:Q", title=_measure(result), format=".3~p")
    return [*(alt.Tooltip(one, title=one[:-2].capitalize()) for one in fields), value]


def _token_axis(result: TraceResult, positions: list[int], pixels: float, **axis: Any) -> alt.X:
    """The column `column` starts with a token's position, since words repeat."""
    labels = alt.Axis(
        title=None, labelExpr="slice(datum.label, 2)", labelOpacity=1, labelOverlap=False, **axis
    )
    domain = list(_columns(result, positions, pixels).values())
    return alt.X("column:N", sort=None, axis=labels, scale=alt.Scale(domain=domain))


def _columns(result: TraceResult, positions: list[int], pixels: float) -> dict[int, str]:
    return {at: f"{at:02}{maps.shorten(result.tokens['label'][at], pixels)}" for at in positions}


def _ends_of(name: str, letters: int) -> str:
    """A smaller model's name often differs from the original's only at its end."""
    return name if len(name) <= letters else f"{name[: letters // 2]}…{name[1 - letters // 2 :]}"


def grid(result: TraceResult, lens: str, position: int, layer: int, width: int) -> Figure:
    """A long text is drawn in parts, and this is the chosen token's."""
    every, top = result.positions, result.likeliest(lens, 1)
    parts = np.array_split(every, ceil(len(every) / (width // _CELL)))
    shown = next(part.tolist() for part in parts if position in part)
    cell, row = min(110, width / len(shown)), max(13, min(36, _HEIGHT / result.depth))
    size = min(13, row - 3, cell / 5)
    table = top[["layer", "position", "label", "probability"]].rename(
        columns={"label": "prediction"}
    )
    reliable = pd.concat({at: result.is_reliable(lens, at) for at in result.tokens.index})
    table = table.join(reliable.rename("reliable"), ["position", "layer"])
    settles = {at: result.settles(lens, at) for at in result.tokens.index}
    table["settles"] = table["layer"] == table["position"].map(settles)
    cells = table[table["position"].isin(shown)]
    fills = np.take(_SHADES, np.searchsorted(_SHADE_FROM, cells["probability"]))
    shade = "Darker: stands out more" if result.is_embedder else "Darker: likelier"
    if "classifier" in result.kind:
        labels = top["id"][top["position"].isin(shown)]
        fills, shade = np.take(palette.GROUPS, labels, mode="wrap"), "A colour for each label"
        size = max(9, min(size, cell / top["label"].map(partial(maps.text_width, size=1)).max()))
    cells = cells.assign(
        column=cells["position"].map(_columns(result, shown, cell + 4)),
        answer=cells["prediction"],
        text=[maps.shorten(one, cell, size) for one in cells["prediction"]],
        colour=np.where(cells["reliable"], fills, f"{palette.NEUTRAL}33"),
        ink=np.where(cells["reliable"], list(map(palette.text_on, fills)), palette.NEUTRAL),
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
        alt.Y("layer:O", title="Layer"),
    )
    tiles = base.mark_rect(stroke=palette.PAPER, cursor="pointer").encode(
        OWN_FILL, tooltip=_tooltips(result, "layer:Q", "answer:N")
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
    key = f"{shade}. Orange: unchanged from here on"
    if not cells["reliable"].all():
        key += ". Grey: unreliable"
    lines, part = [_COLUMNS[result.kind], key], ""
    if len(parts) > 1:
        part = (
            f", tokens {every.index(shown[0]) + 1} to {every.index(shown[-1]) + 1} of {len(every)}"
        )
        lines.append(f"{part[2:].capitalize()}. For the rest, choose a token below")
    title = _ends_of(result.model_name, width // 9)
    chart = marks.plot(layers, cell * len(shown), row * result.depth, title, lines)
    caption = (
        f"Each layer's answer, by the {LENSES[lens].lower()}{part}. {_COLUMNS[result.kind]}. {key}."
    )
    caption = " ".join([caption, *on_nearest_words(result)])
    return Figure("predictions", "Each layer's answer", chart, table, caption)


def likeliest(result: TraceResult, lens: str, position: int, layer: int) -> Figure:
    top = result.likeliest(lens)
    table = top[(top["position"] == position) & (top["layer"] == layer)]
    table = table[["id", "label", "probability", "baseline"]]
    rows, y = named_rows(table["label"], None, 80)
    colour = palette.ACCENT if result.is_reliable(lens, position)[layer] else palette.NEUTRAL
    highest = 1.4 * table[["probability", "baseline"]].to_numpy().max()
    x = alt.X("probability:Q", title=_measure(result)).scale(domain=[0, highest], nice=False)
    base = alt.Chart(table.assign(row=rows, text=table["probability"].map(percent))).encode(
        x.axis(format=".2~p", tickCount=2),
        y,
        tooltip=_tooltips(result, "label:N"),
    )
    layers = [
        marks.clickable(base.mark_bar(color=colour, cursor="pointer"), "id"),
        base.mark_text(align="left", dx=4).encode(TEXT),
        base.mark_tick(color=palette.INK, thickness=2, opacity=1).encode(alt.X("baseline:Q")),
    ]
    name = "Nearest words" if result.is_embedder else "Likeliest answers"
    key = f"Tick: its average {_measure(result).lower()}, over other text"
    caption = (
        f"{place(result, position)}: the {name.lower()} in layer {layer}, by the "
        f"{LENSES[lens].lower()}. {key}."
    )
    chart = marks.plot(layers, _WIDTH - 60, _LOW, f"{name} in layer {layer}", key)
    return Figure("likeliest", name, chart, table, caption)


def course(result: TraceResult, lens: str, position: int, word: int) -> Figure:
    own = result.course(lens, position, word)
    table = own[["probability", "rank", "baseline"]].assign(
        reliable=result.is_reliable(lens, position)
    )
    colours = np.where(table["reliable"], palette.ACCENT, palette.NEUTRAL)
    ranks = [f"{rank:,}" if rank < 1000 else f"{rank / 1000:.0f}k" for rank in table["rank"]]
    step = 1 + result.depth // 17
    ranks = ["" if (result.depth - at) % step else text for at, text in enumerate(ranks, 1)]
    highest = 1.15 * table[["probability", "baseline"]].to_numpy().max()
    base = alt.Chart(table.assign(colour=colours, text=ranks).reset_index()).encode(
        layer_axis(list(table.index)),
        alt.Y("probability:Q", title=_measure(result))
        .scale(domain=[0, highest], nice=False)
        .axis(format=".2~p"),
    )
    layers = [
        base.mark_line(color=palette.NEUTRAL, strokeDash=DASHED).encode(alt.Y("baseline:Q")),
        base.mark_line(color=palette.ACCENT, strokeWidth=1.5),
        marks.dots(base, 55).encode(OWN_COLOUR, tooltip=_tooltips(result, "layer:Q", "rank:Q")),
        base.mark_text(dy=-11, fontSize=11).encode(TEXT),
    ]
    label, key = own["label"].iloc[0], "Numbers: its rank. Dashed: its average, over other text"
    chart = marks.plot(layers, _WIDTH, _LOW, f"“{label}” through the layers", key)
    caption = (
        f"{place(result, position)}: the {_measure(result).lower()} of “{label}” in each layer, "
        f"by the {LENSES[lens].lower()}. {key}. Grey: an unreliable reading."
    )
    return Figure("word", "A word through the layers", chart, table.reset_index(), caption)


def skipping(result: TraceResult, position: int, word: int) -> Figure:
    own, top = result.course("skipped", position, word), result.likeliest("skipped", 1)
    table = own[["probability", "rank"]].assign(
        whole=result.course("logit", position, word)["probability"].iloc[-1],
        prediction=top[top["position"] == position].set_index("layer")["label"],
    )
    base = alt.Chart((table := table.reset_index()).assign(answer=table["prediction"])).encode(
        layer_axis(list(own.index), title="Layer that is skipped"),
        alt.Y("probability:Q", title=_measure(result)).axis(format=".2~p"),
    )
    bars = base.mark_bar(color=palette.ACCENT, size=0.7 * _WIDTH / max(8, result.depth))
    layers = [
        bars.encode(tooltip=_tooltips(result, "layer:Q", "rank:Q", "answer:N")),
        alt.Chart(table[:1]).mark_rule(strokeDash=DASHED).encode(alt.Y("whole:Q")),
    ]
    label, key = own["label"].iloc[0], "At the model's output. Dashed: with no layer skipped"
    chart = marks.plot(layers, _WIDTH, _LOW, f"“{label}” when a layer is skipped", key)
    caption = (
        f"{place(result, position)}: the {_measure(result).lower()} of “{label}” at the model's "
        "output, when one layer is left out for every token. Dashed baseline: no layer skipped."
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
    titles = (
        "How far each lens is from the model's output",
        "On other text. Reliable below the dashed line",
    )
    caption = (
        "The KL divergence from the model's own output to each lens's, on "
        f"{result.facts['predictions']['scored']:,} held-out cases. Dashed baseline: the "
        "model's average output, which ignores the text."
    )
    chart = marks.plot([lines], _WIDTH, _LOW, *titles)
    return Figure("reliability", "Reliability of the lenses", chart, table, caption)


def for_home(result: TraceResult) -> Figure:
    position = result.main_position
    own = result.course("fitted", position, result.answer(position)["id"])
    names = {"probability": f"“{own['label'].iloc[0]}”", "baseline": _CONSTANT}
    table = own[list(names)].rename(columns=names).reset_index()
    table = table.melt("layer", var_name="series", value_name="probability").round(4)
    y = alt.Y("probability:Q", title=_measure(result)).axis(format=".0%", tickCount=3)
    chart = small.lines(table, layer_axis(list(own.index)), y, list(names.values()))
    caption = (
        f"The {_measure(result).lower()} of the model's answer in each layer, by the fitted lens."
    )
    return Figure("answer-by-layer", "An answer through the layers", chart, table, caption)
