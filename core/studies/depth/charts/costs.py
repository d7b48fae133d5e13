"""The grid of depths, and what each design costs."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import maps, palette
from ....figures.chart import Chart, layered
from ....figures.encodings import legend_below
from ....figures.figure import Figure
from ..analysis.choosing import criterion, drawn, pareto_front
from .sweeps import DESIGN_TOOLTIP, SIGNS, norm_shape

_NAMES = {"bleu": "BLEU", "chrf": "chrF"}
_SCORES = {"dev_bleu": "Dev BLEU", "bleu": "Test BLEU", "dev_chrf": "Dev chrF", "chrf": "Test chrF"}
_SIDE, _WIDTH = 350, 245
_NEAR_THE_BEST = 0.75
"""Scales end at this share of the best score, or one poor model would squeeze all the rest."""
_COSTS = {"parameters": "Parameters", "speed": "Decoding speed, tokens per second"}


def scores_to_show(designs: pd.DataFrame) -> dict[str, str]:
    """The labels of the dev and test scores by which these designs are chosen."""
    score = criterion(designs)
    return {name: _SCORES[name] for name in (f"dev_{score}", score)}


def grid(
    cells: pd.DataFrame, designs: pd.DataFrame, score: str, best: pd.DataFrame, side: int = _SIDE
) -> Figure:
    """`cells` and `designs` are of one pair and norm; `best` is the design to outline, if any."""
    asked = cells.drop_duplicates(["encoder", "decoder"])[["encoder", "decoder", "status"]]
    table = asked.merge(designs, how="left")
    scored = drawn(table.dropna(subset=score))
    worst, high = (scored[score].min(), scored[score].max()) if len(scored) else (0.0, 1.0)
    low = min(high - 0.1, max(worst, _NEAR_THE_BEST * high))
    depths = [list(range(1, int(table[stack].max()) + 1)) for stack in ("encoder", "decoder")]
    position: dict[str, Any] = {
        "x": alt.X(
            "encoder:O",
            title="Encoder layers",
            scale=alt.Scale(domain=depths[0]),
            axis=alt.Axis(labelAngle=0, labelOverlap=side < _SIDE),
        ),
        "y": alt.Y(
            "decoder:O",
            title="Decoder layers",
            scale=alt.Scale(domain=depths[1][::-1]),
            axis=alt.Axis(labelOverlap=side < _SIDE),
        ),
    }
    shades = palette.shades(low, high)
    title, is_small = f"{_SCORES[score]}, {cells['norm'].iloc[0]}-norm", side < _SIDE
    legend = alt.Legend(title=title, titleOrient="right") if is_small else legend_below()
    legend.gradientLength, legend.gradientThickness = side, 8
    base = Chart(scored.assign(ink=palette.text_on_shades(scored[score], low, high)))
    base = base.encode(**position, tooltip=DESIGN_TOOLTIP)
    size = min(13, 0.36 * side / max(map(len, depths)))
    left_out = table.drop(scored.index)
    missing = Chart(left_out.assign(sign=left_out["status"].map(SIGNS)))
    missing = missing.encode(**position, tooltip="status:N")
    best = best[best.index.isin(designs.index)]
    chart = layered(
        missing.mark_rect(color=palette.NEUTRAL, opacity=0.15),
        missing.mark_text().encode(text="sign:N"),
        base.mark_rect().encode(fill=alt.Fill(f"{score}:Q", scale=shades, legend=legend)),
        base.mark_text(fontSize=max(size, 10), opacity=int(size > 6)).encode(
            text=alt.Text(f"{score}:Q", format=".1f" if size >= 10 else ".0f"),
            color=alt.Color("ink:N", scale=None),
        ),
        Chart(best)
        .mark_rect(filled=False, stroke=palette.CATEGORIES[1], strokeWidth=3)
        .encode(**position),
    )
    outlined = " Outlined: the best on dev within the budget." if len(best) else ""
    caption = (
        f"{title}, by encoder and decoder depth, as the mean over seeds.{outlined} Blank: not in "
        "the sweep. Grey: failed to train (!), diverged (×) or pending (○), and left out of the "
        "colour scale."
    )
    return Figure(
        "grid",
        "Grid",
        chart.properties(width=side, height=side, title="" if is_small else title),
        table,
        caption,
    )


def against_cost(designs: pd.DataFrame, fitting: pd.DataFrame, cost: str, score: str) -> Figure:
    """`fitting` are those within the budget, the best first."""
    front = pareto_front(designs, cost)
    table = designs.assign(
        within_budget=designs.index.isin(fitting.index), on_front=designs.index.isin(front.index)
    )
    designs = drawn(designs)
    # Labels are placed in a plot whose two axes both run from 0 to 1.
    floor = _NEAR_THE_BEST * designs[score].max()
    shown = designs[[cost, score]].assign(**{score: designs[score].clip(lower=floor)})
    lows, spans = shown.min(), np.ptp(shown.to_numpy(float), axis=0)
    spans = np.where(spans > 0, spans, 1) * 1.2
    lows = lows.to_numpy(float) - spans / 12
    frame = maps.Frame((_WIDTH / 2, _SIDE / 2), 1.0, _WIDTH, _SIDE)
    named = list(dict.fromkeys([*fitting.index[:1], *front.index[::-1]]))
    pixels = (shown - lows) / spans * [_WIDTH, _SIDE]
    marks = pixels.assign(radius=np.where(designs.index.isin(fitting.index[:1]), 9, 3))
    texts = [f"{e}+{d}" for e, d in designs.loc[named, ["encoder", "decoder"]].to_numpy()]
    placed = frame.place(pixels.loc[named].to_numpy(float), texts, 8, 6, marks.to_numpy(float))
    placed[["x", "y"]] = placed[["x", "y"]].to_numpy(float) / (_WIDTH, _SIDE) * spans + lows
    scales = [
        alt.Scale(domain=[a, a + b], nice=False, zero=False, clamp=True)
        for a, b in zip(lows, spans, strict=True)
    ]
    position = (
        alt.X(
            f"{cost}:Q",
            scale=scales[0],
            title=_COSTS[cost],
            axis=alt.Axis(format="~s", tickCount=5),
        ),
        alt.Y(f"{score}:Q", scale=scales[1], title=_SCORES[score]),
    )
    colours = table["within_budget"].map({True: palette.ACCENT, False: f"{palette.NEUTRAL}66"})
    is_clipped = designs[score].min() < lows[1]
    title = alt.Title(
        f"Against {'size' if cost == 'parameters' else cost}",
        subtitle="A point on the lower edge is off the scale" if is_clipped else "",
    )
    chart = layered(
        Chart(front).mark_line(color=palette.INK, strokeWidth=1, opacity=0.6).encode(*position),
        Chart(table.assign(colour=colours).loc[designs.index])
        .mark_point(filled=True, size=50, opacity=0.9)
        .encode(
            *position,
            color=alt.Color("colour:N", scale=None),
            shape=norm_shape(),
            tooltip=DESIGN_TOOLTIP,
        ),
        Chart(fitting.head(1))
        .mark_point(size=200, stroke=palette.CATEGORIES[1], strokeWidth=3, opacity=1)
        .encode(*position),
        maps.label_marks(placed),
    ).properties(width=_WIDTH, height=_SIDE, title=title)
    name = _NAMES[score.removeprefix("dev_")]
    clipped = " A point on the lower edge is off the scale." if is_clipped else ""
    caption = (
        f"{_SCORES[score]} against {_COSTS[cost].lower()}. Each point is a configuration, named by "
        "its encoder + decoder layers; models that failed to train are left out. Line: the Pareto "
        f"front, chosen on dev. Blue: the {len(fitting)} within the budget. Ring: the best of "
        f"those on dev.{clipped}"
    )
    return Figure(f"bleu-against-{cost}", f"{name} against {cost}", chart, table, caption)
