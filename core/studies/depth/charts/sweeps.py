"""The four charts of Li and Luo: BLEU against depth."""

from typing import Any

import altair as alt
import pandas as pd

from ....figures import marks, palette
from ....figures.encodings import (
    DASHED,
    SOLID,
    TEXT,
    between,
    colour_by,
    layer_axis,
    legend_below,
    tooltips,
    when,
)
from ....figures.figure import Figure
from ...result import cached_per_result
from ..analysis import verdicts
from ..analysis.choosing import baselines, drawn
from ..analysis.noise import DESIGN
from ..cells import EXPERIMENTS, NORMS
from ..result import DepthResult

_WIDTH, _HEIGHT = 212, 330
_VARIED = {1: "Layers on each side", 2: "Encoder layers", 3: "Decoder layers", 4: "Decoder layers"}
SIGNS = {"pending": "○", "diverged": "×", "failed": "!"}
DESIGN_TOOLTIP = tooltips(
    *("pair:N", "encoder:Q", "decoder:Q", "norm:N", "seeds:Q"),
    alt.Tooltip("bleu:Q", title="test BLEU", format=".2f"),
    alt.Tooltip("low:Q", title="95% from", format=".2f"),
    alt.Tooltip("high:Q", title="95% to", format=".2f"),
    alt.Tooltip("dev_bleu:Q", title="dev BLEU", format=".2f"),
    alt.Tooltip("chrf:Q", title="chrF", format=".2f"),
    alt.Tooltip("speed:Q", title="tokens per second", format=",.0f"),
    alt.Tooltip("training_seconds:Q", title="seconds of training", format=",.0f"),
    alt.Tooltip("failed:Q", title="seeds that failed to train"),
    parameters=",d",
)
NORM_SHAPE = alt.Shape(
    "norm:N",
    scale=palette.scale(NORMS, ["circle", "triangle-up"]),
    legend=legend_below(labelExpr="datum.label + '-norm'", symbolFillColor=palette.NEUTRAL),
)


def _in_experiment(table: pd.DataFrame, experiment: int) -> pd.DataFrame:
    """Select an experiment's rows, adding the `layers` that vary. The fourth starts from 3+6."""
    depths = EXPERIMENTS[experiment][1] + ([(3, 6)] if experiment == 4 else [])
    chosen = table.merge(pd.DataFrame(depths, columns=["encoder", "decoder"]))
    return chosen.assign(layers=chosen["encoder" if experiment == 2 else "decoder"])


def depth_sweeps(result: DepthResult, judged: pd.DataFrame) -> Figure:
    """`judged` is from `verdicts.verdicts`."""
    panels = []
    for experiment, (name, _) in EXPERIMENTS.items():
        verdict = verdicts.overall(judged["verdict"][judged["experiment"] == experiment].tolist())
        titles = f"{experiment}. {name}", f"Li and Luo's finding: {verdict}"
        panels.append(marks.plot(_panel(result, experiment), _WIDTH, _HEIGHT, *titles))
    caption = (
        "Test BLEU against depth in the four experiments of Li and Luo: equal depths; the encoder "
        "varied, with 6 decoder layers; the decoder varied, with 6 encoder layers; and with 3. "
        "Points: means over seeds, in post-norm (circles) and pre-norm (triangles). Bars: 95% "
        "intervals over test sentences. Ticks: single seeds. Ring and dotted line: the 6+6 "
        "post-norm baseline, if trained. At the foot: failed to train (!), diverged (×) or "
        "pending (○)."
    )
    chart = alt.concat(*panels, columns=len(panels), spacing={"column": 10, "row": 24})
    return Figure("sweeps", "Depth sweeps", chart, result.cells(), caption)


@cached_per_result
def _bleu_scale(result: DepthResult) -> alt.Scale:
    scores = result.scores
    designs = drawn(scores.designs)
    seeds = [scores.of(design)["bleu"] for _, design in designs.iterrows()]
    ends = pd.concat([designs["low"], designs["high"], *seeds])
    low, high = (float(ends.min()), float(ends.max())) if len(ends) else (0.0, 1.0)
    room = 0.06 * max(high - low, 1)
    return between(low - room, high + room / 2)


@cached_per_result
def _panel(result: DepthResult, experiment: int) -> list[Any]:
    x = layer_axis(range(6 if experiment == 4 else 1, 13), "layers", _VARIED[experiment])
    y = alt.Y("bleu:Q", scale=_bleu_scale(result), title="Test BLEU")
    colour = colour_by("pair", list(result.pairs))
    dash = alt.StrokeDashValue(**when(alt.datum.norm == "pre", DASHED, SOLID))

    designs = _in_experiment(drawn(result.scores.designs), experiment)
    cells = _in_experiment(result.table, experiment)
    base = alt.Chart(designs).encode(x, y, colour)
    seeds = cells[cells["status"] == "done"].merge(designs[designs["seeds"] > 1][DESIGN])
    left_out = cells.assign(text=cells["status"].map(SIGNS)).dropna(subset="text")
    tooltip = tooltips("pair:N", "encoder:Q", "decoder:Q", "norm:N", "status:N", bleu=".2f")
    signs = alt.Chart(left_out).mark_text(fontSize=14, fontWeight="bold")
    return [
        alt.Chart(baselines(result.scores.designs)).mark_rule(strokeDash=[1, 3]).encode(y, colour),
        base.mark_rule(opacity=0.35, strokeWidth=3).encode(alt.Y("low:Q"), alt.Y2("high:Q")),
        base.mark_line(strokeWidth=1.5).encode(dash, alt.Detail("norm:N")),
        alt.Chart(seeds).mark_tick(size=13, thickness=1, orient="horizontal").encode(x, y, colour),
        marks.ring(alt.Chart(baselines(designs))).encode(x, y),
        base.mark_point(filled=True, size=48, opacity=1).encode(NORM_SHAPE, DESIGN_TOOLTIP),
        signs.encode(x, alt.YValue(_HEIGHT - 8), colour, TEXT, tooltip),
    ]
