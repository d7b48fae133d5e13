"""The four charts of Li and Luo: BLEU against depth."""

from typing import Any

import altair as alt
import pandas as pd

from ....figures import palette, widths
from ....figures.chart import Chart, in_panels, layered
from ....figures.encodings import legend_of_panels
from ....figures.figure import Figure
from ...result import cached_per_result
from ..analysis import verdicts
from ..analysis.choosing import baselines, drawn
from ..analysis.noise import DESIGN
from ..cells import EXPERIMENTS, NORMS
from ..result import DepthResult

_WIDTH, _HEIGHT = 226, 330
_VARIED = {1: "Layers on each side", 2: "Encoder layers", 3: "Decoder layers", 4: "Decoder layers"}
SIGNS = {"pending": "○", "diverged": "×", "failed": "!"}
DESIGN_TOOLTIP: list[Any] = [
    "pair:N",
    "encoder:Q",
    "decoder:Q",
    "norm:N",
    alt.Tooltip("bleu:Q", title="test BLEU", format=".2f"),
    alt.Tooltip("low:Q", title="95% from", format=".2f"),
    alt.Tooltip("high:Q", title="95% to", format=".2f"),
    alt.Tooltip("dev_bleu:Q", title="dev BLEU", format=".2f"),
    alt.Tooltip("chrf:Q", title="chrF", format=".2f"),
    alt.Tooltip("parameters:Q", format=",d"),
    alt.Tooltip("speed:Q", title="tokens per second", format=",.0f"),
    alt.Tooltip("training_seconds:Q", title="seconds of training", format=",.0f"),
    "seeds:Q",
    alt.Tooltip("failed:Q", title="seeds that failed to train"),
]


def norm_shape() -> alt.Shape:
    legend = legend_of_panels(labelExpr="datum.label + '-norm'", symbolFillColor=palette.NEUTRAL)
    return alt.Shape("norm:N", scale=palette.scale(NORMS, ["circle", "triangle-up"]), legend=legend)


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
        title = alt.Title(f"{experiment}. {name}", subtitle=f"Li and Luo's finding: {verdict}")
        panels.append(_panel(result, experiment).properties(title=title))
    caption = (
        "Test BLEU against depth in the four experiments of Li and Luo: equal depths; the encoder "
        "varied, with 6 decoder layers; the decoder varied, with 6 encoder layers; and with 3. "
        "Points: means over seeds, in post-norm (circles) and pre-norm (triangles). Bars: 95% "
        "intervals over test sentences. Ticks: single seeds. Ring and dotted line: the 6+6 "
        "post-norm baseline, if trained. At the foot: failed to train (!), diverged (×) or "
        "pending (○)."
    )
    chart = in_panels(*panels, spacing={"column": 10, "row": 24})
    return Figure("sweeps", "Depth sweeps", chart, result.cells(), caption)


@cached_per_result
def _bleu_scale(result: DepthResult) -> alt.Scale:
    scores = result.scores
    designs = drawn(scores.designs)
    seeds = [scores.of(design)["bleu"] for _, design in designs.iterrows()]
    ends = pd.concat([designs["low"], designs["high"], *seeds])
    low, high = (float(ends.min()), float(ends.max())) if len(ends) else (0.0, 1.0)
    room = 0.06 * max(high - low, 1)
    return alt.Scale(domain=[low - room, high + room / 2], nice=False, zero=False)


@cached_per_result
def _panel(result: DepthResult, experiment: int) -> Any:
    layers = list(range(6 if experiment == 4 else 1, 13))
    across = alt.Scale(domain=[layers[0] - 0.5, 12.5], nice=False, zero=False)
    axis = alt.Axis(values=layers, grid=False, labelOverlap=False, title=_VARIED[experiment])
    x = alt.X("layers:Q", scale=across, axis=axis)
    title = "Test BLEU" if experiment == 1 or widths.is_narrow() else None
    y = alt.Y("bleu:Q", scale=_bleu_scale(result), title=title)
    pairs = legend_of_panels(symbolOpacity=1)
    colour = alt.Color("pair:N", scale=palette.scale(list(result.pairs)), legend=pairs)
    dash = alt.StrokeDashValue([1, 0], condition={"test": "datum.norm == 'pre'", "value": [5, 3]})

    scores = result.scores
    designs = _in_experiment(drawn(scores.designs), experiment)
    cells = _in_experiment(result.table, experiment)
    base = Chart(designs).encode(x, y, colour)
    seeds = cells[cells["status"] == "done"].merge(designs[designs["seeds"] > 1][DESIGN])
    marks = [
        Chart(baselines(scores.designs)).mark_rule(strokeDash=[1, 3]).encode(y, colour),
        base.mark_rule(opacity=0.35, strokeWidth=3).encode(
            y=alt.Y("low:Q", title=title), y2="high:Q"
        ),
        base.mark_line(strokeWidth=1.5).encode(strokeDash=dash, detail="norm:N"),
        Chart(seeds).mark_tick(size=13, thickness=1, orient="horizontal").encode(x, y, colour),
        Chart(baselines(designs)).mark_point(size=190, stroke=palette.INK).encode(x, y),
        base.mark_point(filled=True, size=48, opacity=1).encode(
            shape=norm_shape(), tooltip=DESIGN_TOOLTIP
        ),
    ]
    left_out = cells[cells["status"].isin(SIGNS)]
    signs = left_out.assign(sign=left_out["status"].map(SIGNS))
    bleu = alt.Tooltip("bleu:Q", title="test BLEU", format=".2f")
    marks.append(
        Chart(signs)
        .mark_text(fontSize=14, fontWeight="bold")
        .encode(x, colour, y=alt.YValue(_HEIGHT - 8), text="sign:N")
        .encode(tooltip=["pair:N", "encoder:Q", "decoder:Q", "norm:N", "status:N", bleu])
    )
    return layered(*marks).properties(width=_WIDTH, height=_HEIGHT)
