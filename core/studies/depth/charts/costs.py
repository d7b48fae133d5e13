"""The grid of depths, and what each design costs."""

import altair as alt
import numpy as np
import pandas as pd

from ....figures import grids, maps, marks, palette
from ....figures.encodings import TEXT, tooltips, when
from ....figures.figure import Figure
from ..analysis.choosing import criterion, drawn, pareto_front
from ..headings import HEADINGS
from .sweeps import DESIGN_TOOLTIP, NORM_SHAPE, SIGNS

_NAMES = {"bleu": "BLEU", "chrf": "chrF"}
_SIDE, _WIDTH = 350, 245
_NEAR_THE_BEST = 0.75
"""Scales end at this share of the best score, or one poor model would squeeze all the rest."""
_COSTS = {"parameters": "Parameters", "speed": "Decoding speed, tokens per second"}


def scores_to_show(designs: pd.DataFrame) -> dict[str, str]:
    """The labels of the dev and test scores by which these designs are chosen."""
    score = criterion(designs)
    return {name: HEADINGS[name] for name in (f"dev_{score}", score)}


def grid(
    cells: pd.DataFrame, designs: pd.DataFrame, score: str, best: pd.DataFrame, side: int = _SIDE
) -> Figure:
    """`cells` and `designs` are of one pair and norm; `best` is the design to outline, if any."""
    asked = cells.drop_duplicates(["encoder", "decoder"])[["encoder", "decoder", "status"]]
    table = asked.merge(designs, how="left")
    scored = drawn(table.dropna(subset=score))
    worst, high = palette.limits(scored[score], least_range=0.1)
    limits = max(worst, min(high - 0.1, _NEAR_THE_BEST * high)), high
    encoders, decoders = (grids.up_to(table[stack].max()) for stack in ("encoder", "decoder"))
    position = (
        grids.numbered(alt.X, "encoder", "Encoder layers", encoders),
        grids.numbered(alt.Y, "decoder", "Decoder layers", decoders[::-1]),
    )
    title, is_small = f"{HEADINGS[score]}, {cells['norm'].iloc[0]}-norm", side < _SIDE
    legend = {"title": title, "titleOrient": "right"} if is_small else {"orient": "bottom"}
    shades, numbers = grids.shaded(
        scored, [*position, DESIGN_TOOLTIP], score, ".1f", side, limits, **legend
    )
    left_out = table.assign(text=table["status"].map(SIGNS)).drop(scored.index)
    missing = alt.Chart(left_out).encode(*position, tooltips("status:N"))
    best = best[best.index.isin(designs.index)]
    layers = [
        missing.mark_rect(color=palette.NEUTRAL, opacity=0.15),
        missing.mark_text().encode(TEXT),
        shades,
        numbers,
        grids.outlined(best, position, 3),
    ]
    chart = marks.plot(layers, side, side, "" if is_small else title)
    outlined = " Outlined: the best on dev within the budget." if len(best) else ""
    caption = (
        f"{title}, by encoder and decoder depth, as the mean over seeds.{outlined} Blank: not in "
        "the sweep. Grey: failed to train (!), diverged (×) or pending (○), and left out of the "
        "colour scale."
    )
    return Figure("grid", "Grid", chart, table, caption)


def against_cost(designs: pd.DataFrame, fitting: pd.DataFrame, cost: str, score: str) -> Figure:
    """`fitting` are those within the budget, the best first."""
    front = pareto_front(designs, cost)
    table = designs.assign(
        within_budget=designs.index.isin(fitting.index), on_front=designs.index.isin(front.index)
    )
    designs = drawn(designs)
    floor = _NEAR_THE_BEST * designs[score].max()
    shown = designs.assign(**{score: designs[score].clip(lower=floor)})
    named = shown.loc[list(dict.fromkeys([*fitting.index[:1], *front.index[::-1]]))]
    texts = [f"{e}+{d}" for e, d in named[["encoder", "decoder"]].to_numpy()]
    spans = np.ptp(shown[[cost, score]].to_numpy(float), axis=0).clip(1e-9)
    pixels = named[[cost, score]].to_numpy(float) / spans * (_WIDTH - 40, _SIDE - 40)
    named = named.assign(x=named[cost], y=named[score], text=texts)[
        maps.zoom_needed(pixels, texts) <= 1
    ]
    across = alt.Scale(zero=False, nice=False, padding=20)
    up = alt.Scale(
        domain=[shown[score].min(), shown[score].max()], nice=False, padding=20, clamp=True
    )
    x = alt.X(f"{cost}:Q", scale=across, title=_COSTS[cost]).axis(format="~s", tickCount=5)
    y = alt.Y(f"{score}:Q", scale=up, title=HEADINGS[score])
    colour = alt.ColorValue(**when(alt.datum.within_budget, palette.ACCENT, f"{palette.NEUTRAL}66"))
    points = alt.Chart(table.loc[designs.index]).mark_point(filled=True, size=50, opacity=0.9)
    layers = [
        alt.Chart(front).mark_line(color=palette.INK, strokeWidth=1, opacity=0.6).encode(x, y),
        points.encode(x, y, colour, NORM_SHAPE, DESIGN_TOOLTIP),
        marks.ring(alt.Chart(fitting.head(1))).encode(x, y, alt.StrokeValue(palette.HIGHLIGHT)),
        *maps.with_halo(named, dy=-13),
    ]
    clipped = "A point on the lower edge is off the scale." if designs[score].min() < floor else ""
    title = f"Against {'size' if cost == 'parameters' else cost}"
    chart = marks.plot(layers, _WIDTH, _SIDE, title, clipped)
    name = _NAMES[score.removeprefix("dev_")]
    caption = (
        f"{HEADINGS[score]} against {_COSTS[cost].lower()}. Each point is a configuration, named "
        "by its encoder + decoder layers; models that failed to train are left out. Line: the "
        f"Pareto front, chosen on dev. Blue: the {len(fitting)} within the budget. Ring: the best "
        f"of those on dev. {clipped}"
    ).strip()
    return Figure(f"bleu-against-{cost}", f"{name} against {cost}", chart, table, caption)
